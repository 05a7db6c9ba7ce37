package finding

import (
	"reflect"
	"regexp"
	"slices"
	"unicode"
)

// maxCompared keeps the time linear in a long list of items without names.
const maxCompared = 256

// WaiveAlsoIn waives the errors that baseline has too.
func (l List) WaiveAlsoIn(baseline List, reason string) {
	for _, i := range l.ErrorsAlsoIn(baseline) {
		l[i].Waive(reason)
	}
}

// ErrorsAlsoIn returns the positions of the errors that baseline has too: with the same rule, message
// and value, at the same place or in a list item that has moved. An error of baseline counts once,
// so a second item with the same fault is a new one.
func (l List) ErrorsAlsoIn(baseline List) []int {
	var found []int
	paired, used := make([]bool, len(l)), make([]bool, len(baseline))
	// An item that has kept its name and its position is matched first, and one that has only kept its position last.
	for _, placeOf := range []func(Finding) string{
		func(f Finding) string { return f.Anchor + f.position() },
		func(f Finding) string { return f.Anchor },
		Finding.position,
	} {
		candidates := map[[3]string][]int{}
		for b, f := range baseline {
			if f.Severity == Error && !used[b] && placeOf(f) != "" {
				key := [3]string{f.Rule, placeOf(f), f.gist()}
				candidates[key] = append(candidates[key], b)
			}
		}
		for i, f := range l {
			if f.Severity != Error || paired[i] || len(candidates) == 0 {
				continue
			}
			key := [3]string{f.Rule, placeOf(f), f.gist()}
			open := candidates[key]
			sameValue := func(b int) bool { return reflect.DeepEqual(baseline[b].Value, f.Value) }
			if n := slices.IndexFunc(open[:min(len(open), maxCompared)], sameValue); n >= 0 {
				paired[i], used[open[n]] = true, true
				found = append(found, i)
				open[n] = open[0]
				candidates[key] = open[1:]
			}
		}
	}
	return found
}

func (f Finding) position() string { return f.Path.String() + " " + f.Key.String() }

// token is a quoted text, a word or a number.
var token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[A-Za-z_][\w.-]*|\d+`)

// gist is the message without the numbers that stand on their own, which may be positions and lines.
// The rest tells faults apart whose cause lies beside their field, such as the key that a Secret lacks.
func (f Finding) gist() string {
	return token.ReplaceAllStringFunc(f.Message, func(text string) string {
		if unicode.IsDigit(rune(text[0])) {
			return "#"
		}
		return text
	})
}

// IsSameFault compares two findings of one object. It ignores the hint, which may suggest what a change removes.
func (f Finding) IsSameFault(other Finding) bool {
	return f.Rule == other.Rule && slices.Equal(f.Path, other.Path) && f.Message == other.Message
}
