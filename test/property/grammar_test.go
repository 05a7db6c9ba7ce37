package property_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

// A grammar is a manifest in YAML with choices in it:
//
//	~key, ~~key           the field is present one time in 4, or in 16
//	!one [a, b, WRONG, c] a or b, which are valid or borderline; c only when a fault is wanted
//	!some [a, b]          a list of any of them
//	!json, !base64        the mapping as JSON text, plain or encoded
//	<<: x                 the fields of x
//	$id, $id/40           the example's own name, and that name padded to 40 characters
func loadGrammar(name string) (*yaml.Node, error) {
	var text []byte
	for _, file := range []string{"common", name} {
		part, err := os.ReadFile("testdata/" + file + ".yaml")
		if err != nil {
			return nil, err
		}
		text = append(text, part...)
	}
	var document struct {
		Manifest yaml.Node `yaml:"manifest"`
	}
	err := yaml.Unmarshal(text, &document)
	return &document.Manifest, err
}

// history is a manifest and, for some, what it is then changed to.
type history struct{ created, updated map[string]any }

// histories keeps to one or two faults in a manifest, so that a fault which gets through is not hidden by another.
func histories(grammar *yaml.Node, id string) *rapid.Generator[history] {
	return rapid.Custom(func(t *rapid.T) history {
		d := drawer{t}
		root := d.draw(grammar)
		if d.below(3) > 0 {
			for range 1 + d.below(4)/3 {
				d.spoil(root)
			}
		}
		h := history{created: root.value(id).(map[string]any)}
		if d.below(2) == 0 {
			spec := root.parts[slices.Index(root.keys, "spec")]
			for range 1 + d.below(4) {
				d.change(spec)
			}
			if d.below(3) == 0 {
				d.spoil(spec)
			}
			h.updated = root.value(id).(map[string]any)
		}
		return h
	})
}

// tree is a drawn value that remembers its grammar, so that any part can be drawn again.
type tree struct {
	grammar          *yaml.Node
	optional, absent bool
	keys             []string
	parts            []*tree
}

type drawer struct{ *rapid.T }

// below is uniform. rapid's own integers favour small values, which would starve later choices.
func (d drawer) below(n int) int {
	bits := 0
	for range 12 {
		bits *= 2
		if rapid.Bool().Draw(d.T, "bit") {
			bits++
		}
	}
	return bits % n
}

func choices(node *yaml.Node) (valid, wrong []*yaml.Node) {
	if node.Tag != "!one" {
		return nil, nil
	}
	if i := slices.IndexFunc(node.Content, func(n *yaml.Node) bool { return n.Value == "WRONG" }); i >= 0 {
		return node.Content[:i], node.Content[i+1:]
	}
	return node.Content, nil
}

func (d drawer) draw(node *yaml.Node) *tree {
	if node.Alias != nil {
		node = node.Alias
	}
	t := &tree{grammar: node}
	switch {
	case node.Tag == "!one":
		valid, _ := choices(node)
		t.parts = []*tree{d.draw(valid[d.below(len(valid))])}
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			part := d.draw(item)
			part.optional = node.Tag == "!some"
			part.absent = part.optional && d.below(len(node.Content)+1) > 1
			t.parts = append(t.parts, part)
		}
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			key, part := strings.TrimLeft(pair[0].Value, "~"), d.draw(pair[1])
			rarity := len(pair[0].Value) - len(key)
			part.optional, part.absent = rarity > 0, d.below(1<<(2*rarity)) > 0
			t.keys, t.parts = append(t.keys, key), append(t.parts, part)
		}
	}
	return t
}

// pick returns one of the suitable parts that are present, or that would be if they alone were added.
func (d drawer) pick(root *tree, suits func(*tree) bool) *tree {
	var found []*tree
	var walk func(*tree)
	walk = func(t *tree) {
		if suits(t) {
			found = append(found, t)
		}
		if !t.absent {
			for _, part := range t.parts {
				walk(part)
			}
		}
	}
	walk(root)
	return found[d.below(len(found))]
}

func (d drawer) change(root *tree) {
	t := d.pick(root, func(t *tree) bool { return t.optional || t.grammar.Tag == "!one" })
	t.parts, t.absent = d.draw(t.grammar).parts, t.optional && !t.absent && d.below(2) == 0
}

func (d drawer) spoil(root *tree) {
	t := d.pick(root, func(t *tree) bool {
		_, wrong := choices(t.grammar)
		return len(wrong) > 0
	})
	_, wrong := choices(t.grammar)
	t.parts, t.absent = []*tree{d.draw(wrong[d.below(len(wrong))])}, false
}

var placeholder = regexp.MustCompile(`\$id(?:/(\d+))?`)

func (t *tree) value(id string) any {
	switch {
	case t.grammar.Tag == "!one":
		return t.parts[0].value(id)
	case t.grammar.Kind == yaml.SequenceNode:
		items := []any{}
		for _, part := range t.parts {
			if !part.absent {
				items = append(items, part.value(id))
			}
		}
		return items
	case t.grammar.Kind == yaml.MappingNode:
		return t.mapping(id)
	case t.grammar.ShortTag() == "!!str":
		return placeholder.ReplaceAllStringFunc(t.grammar.Value, func(match string) string {
			length, _ := strconv.Atoi(strings.TrimPrefix(match, "$id/"))
			return id + strings.Repeat("n", max(0, length-len(id)))
		})
	}
	var scalar any
	if err := t.grammar.Decode(&scalar); err != nil {
		panic(err)
	}
	return scalar
}

func (t *tree) mapping(id string) any {
	fields := map[string]any{}
	for i, part := range t.parts {
		switch {
		case part.absent:
		case t.keys[i] == "<<":
			maps.Copy(fields, part.value(id).(map[string]any))
		default:
			fields[t.keys[i]] = part.value(id)
		}
	}
	switch t.grammar.Tag {
	case "!json":
		return string(encode(fields))
	case "!base64":
		return base64.StdEncoding.EncodeToString(encode(fields))
	}
	return fields
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Errorf("a grammar holds what JSON cannot: %w", err))
	}
	return text
}
