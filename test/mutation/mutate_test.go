package mutation_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/fieldpath"
)

// mutant is a valid object with one slip, which may or may not be a fault.
type mutant struct {
	content map[string]any
	// slip says what was done.
	slip string
}

// slips are those that people make. Each changes the value at a path, and reports whether it could.
var slips = map[string]func(r *rand.Rand, content map[string]any, path fieldpath.Path) bool{
	"drop": drop, "misspell": misspell, "retype": retype, "move": move, "change": change,
}

// allPaths are in order, so the same random numbers give the same mutant.
func allPaths(content map[string]any) []fieldpath.Path {
	return fieldpath.Pattern{fieldpath.AnyDepth}.Find(content)[1:]
}

func mutate(r *rand.Rand, seed map[string]any) mutant {
	paths := allPaths(seed)
	for {
		name, path := pick(r, slices.Sorted(maps.Keys(slips))), pick(r, paths)
		content := runtime.DeepCopyJSON(seed)
		if slips[name](r, content, path) {
			after, _ := path.Lookup(content)
			return mutant{content, fmt.Sprintf("%s %s (now %.60q)", name, path, fmt.Sprint(after))}
		}
	}
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func valueAt(content any, path fieldpath.Path) any {
	value, _ := path.Lookup(content)
	return value
}

func set(content map[string]any, path fieldpath.Path, value any) {
	last := path[len(path)-1]
	switch parent := valueAt(content, path[:len(path)-1]).(type) {
	case map[string]any:
		parent[last.Key] = value
	case []any:
		parent[last.Index] = value
	}
}

func drop(_ *rand.Rand, content map[string]any, path fieldpath.Path) bool {
	last, parentPath := path[len(path)-1], path[:len(path)-1]
	switch parent := valueAt(content, parentPath).(type) {
	case map[string]any:
		delete(parent, last.Key)
	case []any:
		set(content, parentPath, slices.Delete(parent, last.Index, last.Index+1))
	}
	return true
}

func typo(r *rand.Rand, word string) string {
	if word == "" {
		return "x"
	}
	letters := []rune(word)
	at := r.IntN(len(letters))
	before, letter, after := string(letters[:at]), string(letters[at]), string(letters[at+1:])
	return pick(r, []string{before + after, before + letter + letter + after, word + "s", strings.ToLower(word),
		strings.ToUpper(string(letters[0])) + string(letters[1:])})
}

func misspell(r *rand.Rand, content map[string]any, path fieldpath.Path) bool {
	last := path[len(path)-1]
	wrong := typo(r, last.Key)
	if last.IsIndex || wrong == last.Key {
		return false
	}
	set(content, path[:len(path)-1].Child(wrong), valueAt(content, path))
	return drop(r, content, path)
}

func retype(r *rand.Rand, content map[string]any, path fieldpath.Path) bool {
	value := valueAt(content, path)
	choices := []any{"three", int64(3), 1.5, true, []any{value}, map[string]any{"value": value}}
	if items, isList := value.([]any); isList && len(items) > 0 {
		choices = append(choices, items[0], items[0])
	} else if _, isObject := value.(map[string]any); !isObject {
		choices = append(choices, fmt.Sprint(value))
	}
	other := pick(r, choices)
	set(content, path, other)
	return fmt.Sprintf("%T", other) != fmt.Sprintf("%T", value)
}

// move indents a field one level less, or one more.
func move(r *rand.Rand, content map[string]any, path fieldpath.Path) bool {
	last, parent := path[len(path)-1], path[:len(path)-1]
	var targets []fieldpath.Path
	for up := len(parent) - 1; up >= 0 && len(targets) == 0; up-- {
		if !parent[up].IsIndex {
			targets = append(targets, parent[:up])
		}
	}
	siblings, _ := valueAt(content, parent).(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(siblings)) {
		if _, isObject := siblings[name].(map[string]any); isObject && name != last.Key {
			targets = append(targets, parent.Child(name))
		}
	}
	if last.IsIndex || len(targets) == 0 {
		return false
	}
	value := valueAt(content, path)
	drop(r, content, path)
	set(content, pick(r, targets).Child(last.Key), value)
	return true
}

func change(r *rand.Rand, content map[string]any, path fieldpath.Path) bool {
	var choices []any
	switch value := valueAt(content, path).(type) {
	case string:
		choices = []any{
			"", "a b", "Upper_Case", "1abc", "-1", "*", "10.0.0.256", "010.0.0.1", "/a/../b", "150%", "1GB", "Always", "None",
			strings.Repeat("a", 64), strings.Repeat("a", 300), " " + value, typo(r, value), typo(r, value), typo(r, value),
		}
	case int64:
		choices = []any{int64(0), int64(-1), value + 1, value * 100, int64(65536), int64(math.MaxInt32) + 1}
	case float64:
		choices = []any{-value, value * 1000}
	case bool:
		choices = []any{!value}
	case []any:
		choices = []any{[]any{}, slices.Concat(value, runtime.DeepCopyJSONValue(value).([]any))}
	default:
		choices = []any{map[string]any{}}
	}
	set(content, path, pick(r, choices))
	return true
}
