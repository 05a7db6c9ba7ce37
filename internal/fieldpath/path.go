// Package fieldpath addresses a value inside a JSON-like tree.
package fieldpath

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Step is a key of an object, or a position in a list.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Path is a sequence of steps. In JSON and Rego it is a list of strings and numbers.
type Path []Step

// New returns the path made of keys.
func New(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = Step{Key: key}
	}
	return path
}

// Child returns a copy of p that ends in key.
func (p Path) Child(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// At returns a copy of p that ends in a list position.
func (p Path) At(index int) Path { return append(slices.Clip(p), Step{Index: index, IsIndex: true}) }

// HasPrefix reports whether p is prefix or lies beneath it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

var plainKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// String writes the path as spec.ports[0].labels["example.com/a"].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex:
			fmt.Fprintf(&text, "[%d]", step.Index)
		case !plainKey.MatchString(step.Key):
			fmt.Fprintf(&text, "[%q]", step.Key)
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer writes the path as a JSON pointer.
func (p Path) Pointer() string {
	var text strings.Builder
	for _, step := range p {
		text.WriteByte('/')
		if step.IsIndex {
			text.WriteString(strconv.Itoa(step.Index))
		} else {
			text.WriteString(pointerEscapes.Replace(step.Key))
		}
	}
	return text.String()
}

// MarshalJSON writes a key as a string and a position as a number.
func (s Step) MarshalJSON() ([]byte, error) {
	if s.IsIndex {
		return json.Marshal(s.Index)
	}
	return json.Marshal(s.Key)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Step) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		if key := data[1 : len(data)-1]; bytes.IndexByte(key, '\\') < 0 && utf8.Valid(key) {
			s.Key = string(key)
			return nil
		}
		return json.Unmarshal(data, &s.Key)
	}
	index, err := strconv.Atoi(string(data))
	if err != nil || index < 0 {
		return fmt.Errorf("a path is made of strings and list positions, not %.20s", data)
	}
	*s = Step{Index: index, IsIndex: true}
	return nil
}
