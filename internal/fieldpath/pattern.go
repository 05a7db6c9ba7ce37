package fieldpath

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pattern is a path whose steps are field names or wildcards.
type Pattern []string

// The wildcards.
const (
	AnyItem  = "[*]"
	AnyValue = "*"
	AnyDepth = "**"
)

// IsWildcard reports whether a step of a Pattern is no field name.
func IsWildcard(step string) bool { return step == AnyItem || step == AnyValue || step == AnyDepth }

var listIndex = regexp.MustCompile(`^\[\d*\]`)

// ParsePattern reads text such as spec.items[*].labels["example.com/a"].
func ParsePattern(text string) (Pattern, error) {
	pattern := make(Pattern, 0, strings.Count(text, ".")+1)
	for rest := "." + text; rest != ""; {
		step, after := cutPatternStep(rest)
		switch {
		case step != "":
			pattern, rest = append(pattern, step), after
		case listIndex.MatchString(rest):
			return nil, errors.New("a list's items are written [*]")
		case len(pattern) == 0:
			return nil, errors.New("it does not start with a field's name")
		default:
			return nil, fmt.Errorf("it cannot be read after %q", text[:len(text)-len(rest)])
		}
	}
	return slices.Clip(pattern), nil
}

// cutPatternStep returns the step that text starts with, or "". Needs bring too many for a regular expression.
func cutPatternStep(text string) (step, rest string) {
	for _, wildcard := range []string{"." + AnyDepth, "." + AnyValue, AnyItem} {
		if rest, found := strings.CutPrefix(text, wildcard); found {
			return strings.TrimPrefix(wildcard, "."), rest
		}
	}
	if name, isName := strings.CutPrefix(text, "."); isName {
		rest = strings.TrimLeftFunc(name, isOfPlainName)
		return name[:len(name)-len(rest)], rest
	}
	quoted, opens := strings.CutPrefix(text, `["`)
	step, rest, closes := strings.Cut(quoted, `"]`)
	if !opens || !closes || strings.ContainsAny(step, `"\*`) {
		return "", text
	}
	return step, rest
}

func isOfPlainName(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$-", r))
}

// Key differs for any two lists of patterns, and is never empty.
func Key(patterns ...Pattern) string {
	key := append(make([]byte, 0, 512), ';')
	for _, pattern := range patterns {
		for _, step := range pattern {
			key = append(append(strconv.AppendInt(key, int64(len(step)), 10), ':'), step...)
		}
		key = append(key, ';')
	}
	return string(key)
}

// String writes what ParsePattern reads.
func (p Pattern) String() string {
	var text strings.Builder
	for _, step := range p {
		switch {
		case step == AnyItem:
			text.WriteString(step)
		case IsWildcard(step) || plainKey.MatchString(step):
			text.WriteString("." + step)
		default:
			fmt.Fprintf(&text, "[%q]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// MarshalText implements encoding.TextMarshaler.
func (p Pattern) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePattern(string(text))
	if err != nil {
		return fmt.Errorf("%q is not a path: %w", text, err)
	}
	return nil
}

// Find returns the paths in tree that match.
func (p Pattern) Find(tree any) []Path { return p.find(nil, tree) }

func (p Pattern) find(at Path, node any) (found []Path) {
	if len(p) == 0 {
		return []Path{at}
	}
	step, rest := p[0], p[1:]
	if step == AnyDepth {
		found = rest.find(at, node)
		rest = p
	}
	switch node := node.(type) {
	case []any:
		for i := 0; i < len(node) && (step == AnyItem || step == AnyDepth); i++ {
			found = append(found, rest.find(at.At(i), node[i])...)
		}
	case map[string]any:
		for _, key := range keysFor(step, node) {
			found = append(found, rest.find(at.Child(key), node[key])...)
		}
	}
	return found
}

func keysFor(step string, fields map[string]any) []string {
	if step == AnyValue || step == AnyDepth {
		return slices.Sorted(maps.Keys(fields))
	}
	if _, found := fields[step]; found {
		return []string{step}
	}
	return nil
}

// Project returns an object with only the parts of object that patterns match. It shares them.
func Project(object map[string]any, patterns []Pattern) map[string]any {
	projected := map[string]any{}
	var paths []Path
	for _, pattern := range patterns {
		paths = append(paths, pattern.Find(object)...)
	}
	// The deepest come first, so that none is written into a part that is shared with object.
	slices.SortFunc(paths, func(a, b Path) int { return len(b) - len(a) })
	for _, path := range paths {
		graft(projected, object, path)
	}
	return projected
}

// graft returns into with the value that from has at path. A list keeps its length, so that positions hold.
func graft(into, from any, path Path) any {
	if len(path) == 0 {
		return from
	}
	step := path[0]
	part, _ := step.lookup(from)
	if source, isList := from.([]any); isList {
		items, _ := into.([]any)
		for len(items) < len(source) {
			items = append(items, map[string]any{})
		}
		items[step.Index] = graft(items[step.Index], part, path[1:])
		return items
	}
	fields, exists := into.(map[string]any)
	if !exists {
		fields = map[string]any{}
	}
	fields[step.Key] = graft(fields[step.Key], part, path[1:])
	return fields
}

// Selection is the places of a pattern at which some conditions hold. policies/upfront/declared reads the same in Rego.
type Selection struct {
	Steps []string    `json:"steps"`
	When  []Condition `json:"when"`
}

// Condition tests one field. It has one of Exists, In, NotIn, Matches and NotMatches.
type Condition struct {
	// The field lies at Steps below the root or, if Up is set, below that ancestor of the selected place.
	Up    *int     `json:"up,omitempty"`
	Steps []string `json:"steps"`

	Exists     *bool          `json:"exists,omitempty"`
	In         []string       `json:"in,omitempty"`
	NotIn      []string       `json:"notIn,omitempty"`
	Matches    *regexp.Regexp `json:"matches,omitempty"`
	NotMatches *regexp.Regexp `json:"notMatches,omitempty"`
}

// Find returns the selected paths in tree.
func (s Selection) Find(tree any) []Path {
	return slices.DeleteFunc(Pattern(s.Steps).Find(tree), func(place Path) bool {
		return slices.ContainsFunc(s.When, func(c Condition) bool { return !c.holds(tree, place) })
	})
}

func (c Condition) holds(tree any, place Path) bool {
	field := New(c.Steps...)
	if c.Up != nil {
		field = slices.Concat(place[:len(place)-*c.Up], field)
	}
	value, _ := field.Lookup(tree)
	isSet := value != nil && value != ""
	text, isText := value.(string)
	switch {
	case c.Exists != nil:
		return isSet == *c.Exists
	case c.Matches != nil:
		return isText && c.Matches.MatchString(text)
	case c.NotMatches != nil:
		return !isText || !c.NotMatches.MatchString(text)
	case c.In != nil:
		return isSet && slices.Contains(c.In, fmt.Sprint(value))
	}
	return !isSet || !slices.Contains(c.NotIn, fmt.Sprint(value))
}
