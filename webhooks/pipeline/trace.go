package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
)

// Trace tells a policy's author what each guard did with one object. It has no value of a Secret or of a
// document. It is safe for concurrent use, and a nil one notes nothing.
type Trace struct {
	mu    sync.Mutex
	notes map[string][]string
}

// Note adds a line for a guard.
func (t *Trace) Note(guard *Guard, line string) {
	switch {
	case t == nil:
	case guard.Match.PodTemplate:
		t.NoteUnder(guard.Name+", for its pod", line)
	default:
		t.NoteUnder(guard.Name, line)
	}
}

// NoteUnder adds a line under a name.
func (t *Trace) NoteUnder(guard, line string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.notes == nil {
		t.notes = map[string][]string{}
	}
	t.notes[guard] = append(t.notes[guard], line)
}

// Lines returns the notes by guard, each as "GUARD: note".
func (t *Trace) Lines() (lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, guard := range slices.Sorted(maps.Keys(t.notes)) {
		for _, note := range t.notes[guard] {
			lines = append(lines, guard+": "+note)
		}
	}
	return lines
}

func (t *Trace) verdict(guard *Guard, findings finding.List, start time.Time) {
	if t == nil {
		return
	}
	for _, f := range findings {
		if f.Waiver != "" {
			t.Note(guard, fmt.Sprintf("waived: %s at %v, since %s", f.Rule, f.Path, f.Waiver))
		}
	}
	mode := cmp.Or(v1alpha1.Mode(guard.Mode.Action), v1alpha1.ModeEnforce)
	took := time.Since(start).Round(time.Microsecond)
	t.Note(guard, fmt.Sprintf("matched: mode %s, findings %d, time %v", mode, len(findings), took))
}

func (j *Judgment) traceFacts() {
	if j.Review.Trace == nil || j.isBaseline {
		return
	}
	for _, line := range j.gathered.Describe(strings.NewReplacer(secondPrefix, "declared/")) {
		j.Review.Trace.Note(j.Guard, line)
	}
}
