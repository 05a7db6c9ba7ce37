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

// pathBytes is what Keys, and findings that name keys, can grow to.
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
