package schema

import (
	"fmt"
	"slices"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// Repair is what strict decoding has found in an object, and what was changed so that the rest can be judged.
// The API server stops at an unknown or a mistyped field, and hides every other fault.
type Repair struct {
	Findings finding.List

	root    shape
	content map[string]any
	// moves are the unknown fields that were put where their author meant them, in order.
	moves []move
	// gaps are the places whose value had to be made up or left out.
	gaps []fieldpath.Path
	// strange are the positions in Findings of the unknown fields that are like no known one.
	strange []int
}

type move struct {
	from, to fieldpath.Path
	// made is the first step of to that was not written.
	made fieldpath.Path
}

// mend calls scan, which returns the unknown fields, until none is left. A field that has moved may hold more.
func (r *Repair) mend(scan func() []fieldpath.Path) {
	for again := true; again; {
		before := len(r.moves)
		for _, path := range scan() {
			r.mendUnknown(path)
		}
		again = len(r.moves) > before
	}
}

// UnknownField is the message for one.
const UnknownField = "unknown field"

func (r *Repair) mendUnknown(path fieldpath.Path) {
	value, _ := path.Lookup(r.content)
	var to fieldpath.Path
	var hint string
	if len(r.Findings) < MaxFaults {
		to, hint = intended(r.root, r.content, path)
	}
	if to == nil && len(r.Findings) < MaxFaults {
		r.strange = append(r.strange, len(r.Findings))
	}
	r.report(schemaError(path, UnknownField, hint))
	r.set(path, nil)
	parent := path[:len(path)-1]
	if to != nil {
		r.moves = append(r.moves, move{path, to, to[:len(to.Existing(r.content))+1]})
		r.set(to, value)
	} else if left, _ := parent.Lookup(r.content); isEmptyObject(left) {
		r.gaps = append(r.gaps, parent)
	}
}

func isEmptyObject(value any) bool {
	object, isObject := value.(map[string]any)
	return isObject && len(object) == 0
}

func (r *Repair) report(f finding.Finding) {
	f.Path = r.authored(f.Path)
	if len(r.Findings) < MaxFaults {
		r.Findings = append(r.Findings, f)
	} else if len(r.Findings) == MaxFaults {
		r.Findings = append(r.Findings, TooManyFaults())
	}
}

// AllowNewFields makes a not-checked of each unknown field that is like no known one.
func (r *Repair) AllowNewFields(what, hint string) {
	for _, i := range r.strange {
		r.Findings[i] = finding.NotChecked(r.Findings[i].Path, what, hint)
	}
}

// TooManyFaults stands for the faults past MaxFaults.
func TooManyFaults() finding.Finding {
	message := fmt.Sprintf("the object has more than %d faults against its schema, and is judged no further", MaxFaults)
	return finding.NewError(finding.RuleDocumentLimit, fieldpath.New("spec"), message,
		"correct those that are listed, and others like them")
}

// set makes the objects on the way to path. A nil value removes a field, and keeps an item's place in its list.
func (r *Repair) set(path fieldpath.Path, value any) {
	last := path[len(path)-1]
	parent, found := path[:len(path)-1].Lookup(r.content)
	if !found && value != nil {
		r.set(path[:len(path)-1], map[string]any{last.Key: value})
	}
	switch parent := parent.(type) {
	case []any:
		parent[last.Index] = value
	case map[string]any:
		parent[last.Key] = value
		if value == nil {
			delete(parent, last.Key)
		}
	}
}

// authored returns the path at which the author has written what now stands at path.
func (r *Repair) authored(path fieldpath.Path) fieldpath.Path {
	for _, m := range slices.Backward(r.moves) {
		if path.HasPrefix(m.to) {
			path = slices.Concat(m.from, path[len(m.to):])
		}
	}
	return path
}

// Restore takes findings about the repaired object. It drops those that only follow
// from a repair, and places the others where the author has written their fields.
func (r *Repair) Restore(findings finding.List) finding.List {
	if len(r.Findings) > MaxFaults {
		return nil
	}
	findings = slices.DeleteFunc(findings, r.follows)
	for i, f := range findings {
		findings[i].Path = r.authored(f.Path)
	}
	return findings
}

func (r *Repair) follows(f finding.Finding) bool {
	inGap := func(gap fieldpath.Path) bool { return f.Path.HasPrefix(gap) || DependsOn(f, gap) }
	ofGuess := func(m move) bool {
		return f.Path.HasPrefix(m.made) && (!f.Path.HasPrefix(m.to) || len(f.Path) == len(m.to))
	}
	return slices.ContainsFunc(r.gaps, inGap) || slices.ContainsFunc(r.moves, ofGuess)
}

// DependsOn reports whether the API server's finding on another field may be due to a value that is not known.
func DependsOn(f finding.Finding, unknown fieldpath.Path) bool {
	isAbove, parent := unknown.HasPrefix(f.Path), unknown[:max(len(unknown)-1, 0)]
	switch {
	case f.Cause != "":
		// These are what a namespace rejects a pod for.
		return isAbove && slices.ContainsFunc(unknown, func(step fieldpath.Step) bool {
			return step.Key == "resources" || step.Key == "securityContext"
		})
	case f.Rule == finding.RuleImmutable:
		return isAbove
	case f.Rule != finding.RuleInvalid || slices.Contains(parent, fieldpath.Step{Key: "labels"}):
		return false
	case slices.Equal(unknown, parent.Child("type")):
		// It decides which of its siblings may be set.
		return f.Path.HasPrefix(parent)
	}
	// A rule on a choice, as of a probe's handler or a backend's port, is told just above it.
	return isAbove && len(unknown)-len(f.Path) <= 2
}
