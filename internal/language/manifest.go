package language

import (
	"math"
	"regexp"
	"strings"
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
	return decodeYAML(text, func() *place {
		root, err := onlyYAMLDocument(text)
		if err != nil {
			return &place{}
		}
		return yamlPlaces(root, &place{at: Position{root.Line, root.Column}})
	})
}

var alias = regexp.MustCompile(`[-:\[,]\s*\*[\w-]`)

// checkAliases makes up for the decoder, which counts an alias of a long string as one value.
func checkAliases(text string) error {
	if !strings.Contains(text, "&") || !alias.MatchString(text) {
		return nil
	}
	root, err := onlyYAMLDocument(text)
	unbounded := budget{limits: limits{values: math.MaxInt, depth: 10_000}}
	size := yamlSize{budget: unbounded, maxBytes: max(4<<20, maxExpansion*len(text))}
	if err == nil {
		err = size.measure(root, 0)
	}
	if size.bytes > size.maxBytes {
		return err
	}
	// The decoder words any other fault, such as an anchor that contains itself.
	return nil
}
