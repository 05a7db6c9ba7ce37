package language

import "fmt"

// LimitError says that a document was not parsed because it is too large.
type LimitError struct {
	Limit int
	Unit  string
}

func (e *LimitError) Error() string { return fmt.Sprintf("has more than %d %s", e.Limit, e.Unit) }

type limits struct {
	bytes, values, depth int
	// paths bounds the full paths of all values together, since one long key is repeated in each path below it.
	paths int
}

var (
	// go-toml's time is quadratic in the keys of one table.
	tomlLimits = limits{bytes: 256 << 10, values: 2_000, depth: 100, paths: 512 << 10}
	// These carry whole CRDs.
	jsonLimits = limits{bytes: 1536 << 10, values: 100_000, depth: 100, paths: 16 << 20}
	// YAML must be parsed before it can be measured, and its parser is slow.
	yamlLimits = limits{bytes: 1536 << 10, values: 50_000, depth: 100, paths: 16 << 20}
)

// budget counts what a document uses of its limits.
type budget struct {
	limits limits
	values int
}

// spend accounts for one value that lies depth steps below the root.
func (b *budget) spend(depth int) error {
	b.values++
	switch {
	case b.values > b.limits.values:
		return &LimitError{b.limits.values, "keys and list items"}
	case depth > b.limits.depth:
		return &LimitError{b.limits.depth, "levels of nesting"}
	}
	return nil
}

// checkPaths bounds what Keys, and findings that name keys, can grow to.
func (l limits) checkPaths(value any) error {
	if pathBytes(value, 0) > l.paths {
		return &LimitError{l.paths, "bytes in the full paths of its keys"}
	}
	return nil
}

func pathBytes(value any, prefix int) int {
	total := prefix
	switch node := value.(type) {
	case map[string]any:
		for key, item := range node {
			total += pathBytes(item, prefix+len(key)+len("."))
		}
	case []any:
		for _, item := range node {
			total += pathBytes(item, prefix+len("[0]"))
		}
	}
	return total
}
