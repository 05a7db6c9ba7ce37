package offline

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// maxPrinted keeps a print() in a long loop from filling memory.
const maxPrinted = 1000

// notes collects what a policy's author is told of one input.
type notes struct {
	input *entry
	// trace is nil unless the run is verbose.
	trace *pipeline.Trace

	mu      sync.Mutex
	printed []string
}

func (s *store) newNotes(input *entry) *notes {
	n := &notes{input: input}
	if s.Verbose {
		n.trace = &pipeline.Trace{}
		for _, policy := range s.Guards.Policies() {
			if name := policy.Object.Name; !input.hasGuard(name) {
				kind := input.object.GetAPIVersion() + " " + input.object.GetKind()
				n.trace.NoteUnder(name, "not matched: it does not judge "+kind)
			}
		}
	}
	return n
}

// print drops repeats, since a rule may be evaluated for the needs and again for the findings.
func (n *notes) print(place, text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	line := strings.TrimPrefix(place, guards.ModulePrefix) + ": " + text
	if len(n.printed) < maxPrinted && !slices.Contains(n.printed, line) {
		n.printed = append(n.printed, line)
	}
}

func (n *notes) lines() []string {
	details := n.printed
	if n.trace != nil {
		details = slices.Concat(n.trace.Lines(), details)
		if len(details) == 0 {
			details = []string{"no policy judges this kind"}
		}
	}
	if len(details) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("%v: %v", n.input.place(), n.input)}
	for _, detail := range details {
		lines = append(lines, "  "+detail)
	}
	return lines
}
