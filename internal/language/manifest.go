package language

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"upfront.dev/upfront/internal/fieldpath"
)

// These can end a YAML document in a way that kubectl does not split at.
var hiddenBoundary = regexp.MustCompile(`\r---|\n\.\.\.|\x{feff}---`)

// ParseManifest is Parse for one document of the user's own file, in JSON or YAML.
// It bounds only what aliases expand to, since a List may hold a whole cluster.
func ParseManifest(format Format, text string) (*Document, error) {
	if format == JSON {
		return decodeJSON(text)
	}
	// The decoder would drop what follows such a boundary, unseen.
	if strings.ContainsAny(text, "\r\ufeff") || strings.Contains(text, "\n...") {
		if _, err := onlyYAMLDocument(text); err != nil && hiddenBoundary.MatchString(text) {
			return nil, err
		}
	}
	if err := checkAliases(text); err != nil {
		return nil, err
	}
	value, err := decodeYAML(text)
	if err != nil {
		return nil, err
	}
	return &Document{Value: value, places: sync.OnceValue(func() *place {
		places := &place{}
		if root, err := onlyYAMLDocument(text); err == nil {
			places.at = Position{root.Line, root.Column}
			yamlPlaces(root, places)
		}
		return places
	})}, nil
}

var alias = regexp.MustCompile(`[-:\[,]\s*\*[\w-]`)

// checkAliases makes up for the decoder, which counts an alias of a long string as one value.
func checkAliases(text string) error {
	if !strings.Contains(text, "&") || !alias.MatchString(text) {
		return nil
	}
	root, err := onlyYAMLDocument(text)
	if err == nil {
		const maxDepth = 10_000
		size := yamlSize{budget: &budget{limits: limits{values: math.MaxInt, depth: maxDepth}}, maxBytes: max(4<<20, maxExpansion*len(text))}
		if err := size.measure(root, 0); size.bytes > size.maxBytes {
			return err
		}
	}
	// The decoder words any other fault, such as an anchor that contains itself.
	return nil
}

// Block returns the line of the "|" that opens the value at key, or 0 if that is
// not a literal block. Only there do a string's lines match the text's.
func (d *Document) Block(key fieldpath.Path) int {
	p := d.places()
	for _, step := range key {
		if p = p.children[step]; p == nil {
			return 0
		}
	}
	return p.block
}
