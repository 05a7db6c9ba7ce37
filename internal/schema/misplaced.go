package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/suggest"
)

// intended returns where the author may have meant to write the unknown field at path, or nil, and the hint for it.
func intended(root shape, content any, path fieldpath.Path) (fieldpath.Path, string) {
	parent, name := path[:len(path)-1], path[len(path)-1].Key
	value, _ := path.Lookup(content)
	takes := func(object fieldpath.Path, name string) bool {
		_, written := object.Child(name).Lookup(content)
		return !written && fits(shapeAt(root, object).field(name), value)
	}
	siblings := shapeAt(root, parent)
	if siblings == nil {
		return nil, "remove it"
	}
	near, isNear := suggest.Nearest(name, siblings.names())
	if isNear && takes(parent, near) {
		return parent.Child(near), suggest.DidYouMean(near)
	}
	atLevel := func(distance int) (fieldpath.Path, string) {
		for _, object := range levelsAround(root, content, parent, distance) {
			if !takes(object, name) {
				continue
			} else if len(object) == 0 {
				return object.Child(name), "move it to the top level"
			}
			return object.Child(name), fmt.Sprintf("move it under %s", object)
		}
		return nil, ""
	}
	if to, hint := atLevel(1); to != nil {
		return to, hint
	}
	for _, sibling := range siblings.names() {
		if (endsInWord(sibling, name) || endsInWord(name, sibling)) && takes(parent, sibling) {
			return parent.Child(sibling), suggest.DidYouMean(sibling)
		}
	}
	if to, hint := atLevel(reach(name)); to != nil {
		return to, hint
	} else if isNear {
		return nil, suggest.DidYouMean(near)
	}
	return nil, choicesIn(siblings, value)
}

// endsInWord is true of secretName and name.
func endsInWord(name, word string) bool {
	return word != "" && strings.HasSuffix(name, strings.ToUpper(word[:1])+word[1:])
}

// choicesIn is the hint for a field that is like no other. Only a small object's fields say more than its name.
func choicesIn(object shape, value any) string {
	const fewFields, fewBesideMaps = 4, 8
	names := object.names()
	// As for a label that stands beside matchLabels.
	holders := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		holder := object.field(name)
		return holder.typeName() != "object" || !isScalar(value) || !fits(holder.element(), value)
	})
	fields, _ := value.(map[string]any)
	isForeign := func(name string) bool { return !slices.Contains(names, name) }
	switch {
	case len(fields) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(fields)), isForeign):
		return "move its fields up one level"
	case len(holders) > 0 && len(names) <= fewBesideMaps:
		return "remove it, or move it under " + suggest.OneOf(holders)
	case len(names) > 0 && len(names) <= fewFields:
		return "remove it, or use " + suggest.OneOf(names)
	}
	return "remove it, or check its indentation"
}

// reach is how far from its place a field is looked for. A short word, such as port, would be found anywhere.
func reach(name string) int {
	if len(name) < len("replicas") && name == strings.ToLower(name) {
		return 3
	}
	return 4
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

// fits tells only objects, lists and scalars apart.
func fits(at shape, value any) bool {
	if at == nil {
		return false
	}
	_, isObject := value.(map[string]any)
	_, isList := value.([]any)
	want := at.typeName()
	return (want == "object") == isObject && (want == "array") == isList
}

// levelsAround returns the objects within a distance of start, nearest first. One that is not written counts double.
func levelsAround(root shape, content any, start fieldpath.Path, distance int) []fieldpath.Path {
	byDistance := make([][]fieldpath.Path, distance+3)
	byDistance[0] = []fieldpath.Path{start}
	seen := sets.New(start.String())
	for d := range distance {
		for _, at := range byDistance[d] {
			for _, next := range neighbours(root, content, at) {
				cost := 1
				if value, written := next.Lookup(content); !written {
					cost = 2
				} else if _, isObject := value.(map[string]any); !isObject {
					continue
				}
				if !seen.Has(next.String()) {
					seen.Insert(next.String())
					byDistance[d+cost] = append(byDistance[d+cost], next)
				}
			}
		}
	}
	return slices.Concat(byDistance[1 : distance+1]...)
}

// maxItemsTried keeps the search short in a long list.
const maxItemsTried = 8

// neighbours returns the object that holds the one at path, and those that it may hold.
func neighbours(root shape, content any, path fieldpath.Path) (found []fieldpath.Path) {
	if last := len(path) - 1; last >= 0 {
		for path[last].IsIndex && last > 0 {
			last--
		}
		found = append(found, path[:last])
	}
	at := shapeAt(root, path)
	for _, name := range at.names() {
		if name == "status" {
			continue
		}
		child := path.Child(name)
		value, _ := child.Lookup(content)
		items, _ := value.([]any)
		if field := at.field(name); len(field.names()) > 0 {
			found = append(found, child)
		} else if field.element() != nil {
			for i := range min(len(items), maxItemsTried) {
				found = append(found, child.At(i))
			}
		}
	}
	return found
}
