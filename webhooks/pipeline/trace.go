package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"upfront.dev/upfront/internal/finding"
)

// Trace tells a policy's author what each guard did with one object. It has no value of a Secret or of a
// document. It is safe for concurrent use, and a nil one notes nothing.
type Trace struct {
	mu    sync.Mutex
	notes map[string][]string
}

// Note adds a line under the name of a guard.
func (t *Trace) Note(guard, line string) {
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

func (t *Trace) note(guard *Guard, format, detail string) {
	if t == nil {
		return
	}
	name := guard.Name
	if guard.OfPods {
		name += ", for its pod"
	}
	t.Note(name, fmt.Sprintf(format, detail))
}

func (t *Trace) now() (now time.Time) {
	if t != nil {
		now = time.Now()
	}
	return now
}

func (t *Trace) verdict(guard *Guard, findings finding.List, start time.Time) {
	if t == nil {
		return
	}
	for _, f := range findings {
		if _, reason, waived := strings.Cut(f.Message, waivedMark); waived {
			t.note(guard, "waived: %s", fmt.Sprintf("%s at %v, since %s", f.Rule, f.Path, strings.TrimSuffix(reason, ")")))
		}
	}
	action := map[Action]string{Enforce: "enforce", Warn: "warn", Audit: "audit"}[guard.Action]
	t.note(guard, "matched: %s", fmt.Sprintf("mode %s, findings %d, time %v", action, len(findings), time.Since(start).Round(time.Microsecond)))
}

func (j *judgment) traceFacts() {
	if j.review.Trace == nil || j.isBaseline {
		return
	}
	for _, line := range j.gathered.Describe() {
		j.review.Trace.note(j.guard, "%s", strings.Replace(line, secondPrefix, "declared/", 1))
	}
}
