package fieldpath

import (
	"fmt"
	"regexp"
	"slices"
)

// Selection is the places of a pattern at which some conditions hold. policies/upfront/declared reads the same in Rego.
type Selection struct {
	Steps []string    `json:"steps"`
	When  []Condition `json:"when"`
}

// Condition tests one field. It has one of Exists, In, NotIn and Matches.
type Condition struct {
	// The field lies at Steps below the root or, if Up is set, below that ancestor of the selected place.
	Up    *int     `json:"up,omitempty"`
	Steps []string `json:"steps"`

	Exists  *bool          `json:"exists,omitempty"`
	In      []string       `json:"in,omitempty"`
	NotIn   []string       `json:"notIn,omitempty"`
	Matches *regexp.Regexp `json:"matches,omitempty"`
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
	switch {
	case c.Exists != nil:
		return isSet == *c.Exists
	case c.Matches != nil:
		text, isText := value.(string)
		return isText && c.Matches.MatchString(text)
	case c.In != nil:
		return isSet && slices.Contains(c.In, fmt.Sprint(value))
	}
	return !isSet || !slices.Contains(c.NotIn, fmt.Sprint(value))
}
