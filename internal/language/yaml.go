package language

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	yamlnodes "go.yaml.in/yaml/v3"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/fieldpath"
)

// YAML is one document, with the values that kubectl would give it.
const YAML Format = "yaml"

var yamlLanguage = &Language{
	Format:     YAML,
	Title:      "YAML",
	Extensions: []string{"yaml", "yml"},
	limits:     yamlLimits,
	parse:      parseYAML,
	check:      checkYAML,
}

// YAML must be parsed before it can be measured, and its parser is slow.
var yamlLimits = limits{bytes: 1536 << 10, values: 50_000, depth: 100, paths: 16 << 20}

var (
	// emptyStart matches the empty documents with which Helm's output may begin.
	emptyStart = regexp.MustCompile(`\A(?:(?:---(?: +#[^\r\n]*)?| *#[^\r\n]*)? *\r?\n)+`)
	yaml12     = regexp.MustCompile(`(?m)^%YAML +1\.2`)
)

// checkYAML allows several documents, tags of their own, and values that JSON lacks. It expands no alias.
func checkYAML(text, _ string) error {
	if err := checkYAMLMarks(text); err != nil {
		return err
	}
	// The parser reads the syntax of YAML 1.2, but not its directive.
	decoder := yamlnodes.NewDecoder(strings.NewReader(yaml12.ReplaceAllString(text, "%YAML 1.1")))
	var err error
	for err == nil {
		err = decoder.Decode(&yamlnodes.Node{})
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	syntax := yamlError(err)
	// The parser names no line for a fault in the first.
	if syntax.Line == 0 && !strings.Contains(strings.TrimSpace(text), "\n") {
		syntax.Position = Position{Line: 1, Column: 1}
	}
	return syntax
}

func parseYAML(text, _ string) (*Document, error) {
	if err := checkYAMLMarks(text); err != nil {
		return nil, err
	}
	start := emptyStart.FindString(text)
	text = strings.Repeat("\n", strings.Count(start, "\n")) + text[len(start):]
	root, err := onlyYAMLDocument(text)
	if err != nil {
		return nil, err
	}
	// The walk follows aliases, so it bounds what decoding expands.
	maxBytes := min(yamlLimits.bytes, maxExpansion*max(len(text), 100))
	size := yamlSize{budget: budget{limits: yamlLimits}, maxBytes: maxBytes}
	if err := size.measure(root, 0); err != nil {
		return nil, err
	}
	return decodeYAML(text, func() *place { return yamlPlaces(root, &place{}) })
}

func decodeYAML(text string, places func() *place) (*Document, error) {
	data, err := yaml.YAMLToJSON([]byte(text))
	if _, unsupported := errors.AsType[*json.UnsupportedValueError](err); unsupported {
		return nil, &SyntaxError{Message: "holds .inf or .nan, which JSON lacks"}
	} else if err != nil {
		return nil, yamlError(err)
	}
	var value any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &value); err != nil {
		return nil, &SyntaxError{Message: "a number is out of range"}
	}
	return &Document{Value: value, places: sync.OnceValue(places)}, nil
}

func onlyYAMLDocument(text string) (*yamlnodes.Node, error) {
	decoder := yamlnodes.NewDecoder(strings.NewReader(text))
	only := &yamlnodes.Node{}
	for first := true; ; first = false {
		var document yamlnodes.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return only, nil
		} else if err != nil {
			return nil, yamlError(err)
		}
		content := document.Content[0]
		if first {
			only = content
		} else if content.Tag != "!!null" {
			return nil, &SyntaxError{Position{content.Line, content.Column}, "holds more than one document"}
		}
	}
}

var (
	yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	// Messages that repeat the input do so after one of these marks.
	yamlQuote = regexp.MustCompile("(?s)(: | `| ['\"][^'\"]{2}).*")
	// A password that starts with * reads as an alias.
	yamlAnchor = regexp.MustCompile(`anchor '.*' `)
)

func yamlError(err error) *SyntaxError {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	syntax := &SyntaxError{Message: yamlQuote.ReplaceAllString(yamlAnchor.ReplaceAllString(parts[2], "anchor "), "")}
	if line, err := strconv.Atoi(parts[1]); err == nil {
		syntax.Position = Position{Line: line, Column: 1}
	}
	return syntax
}

// checkYAMLMarks counts the punctuation that a value needs, even inside strings: to
// tell those apart takes the parser, which is too slow for a text full of values.
func checkYAMLMarks(text string) error {
	marks := 0
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{':
			marks++
		case '-', ':', '?':
			// Some of YAML's line breaks lie outside ASCII.
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= utf8.RuneSelf {
				marks++
			}
		}
	}
	if marks > yamlLimits.values {
		return &LimitError{yamlLimits.values, "keys, list items and commas"}
	}
	return nil
}

// maxExpansion keeps aliases in proportion to their text, so that many small documents cannot add up to a huge one.
const maxExpansion = 10

type yamlSize struct {
	budget          budget
	bytes, maxBytes int
}

func (s *yamlSize) measure(node *yamlnodes.Node, depth int) error {
	s.bytes += max(len(node.Value), 1)
	if s.bytes > s.maxBytes {
		return &LimitError{s.maxBytes, "bytes once aliases are expanded"}
	}
	if node.Alias != nil {
		return s.measure(node.Alias, depth)
	}
	for i, child := range node.Content {
		isKey := node.Kind == yamlnodes.MappingNode && i%2 == 0
		if !isKey || child.Kind != yamlnodes.ScalarNode {
			if err := s.budget.spend(depth + 1); err != nil {
				return err
			}
		}
		if err := s.measure(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// yamlPlaces adds to parent the places below node, and returns it.
func yamlPlaces(node *yamlnodes.Node, parent *place) *place {
	if node.Alias != nil {
		node = node.Alias
	}
	if node.Style&yamlnodes.LiteralStyle != 0 {
		parent.block = node.Line
	}
	if node.Kind == yamlnodes.SequenceNode {
		for _, item := range node.Content {
			yamlPlaces(item, parent.appendItem(Position{item.Line, item.Column}))
		}
		return parent
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Tag == "!!merge" {
			mergePlaces(node.Content[i+1], parent)
			continue
		}
		delete(parent.children, fieldpath.Step{Key: key.Value})
		yamlPlaces(node.Content[i+1], parent.child(fieldpath.Step{Key: key.Value}, Position{key.Line, key.Column}))
	}
	return parent
}

// mergePlaces follows the decoder: of several merged mappings the first wins.
func mergePlaces(merged *yamlnodes.Node, parent *place) {
	if merged.Kind != yamlnodes.SequenceNode {
		yamlPlaces(merged, parent)
		return
	}
	for _, mapping := range slices.Backward(merged.Content) {
		yamlPlaces(mapping, parent)
	}
}
