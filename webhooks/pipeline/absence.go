package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/webhooks/facts"
)

// placeAbsence gives the subject of a finding about an absent object the namespace that was searched, and names it.
func (j *Judgment) placeAbsence(ctx context.Context, f *finding.Finding) {
	if f.Absent == nil {
		return
	}
	if !j.Facts.IsNamespaced(ctx, absentKind(*f)) {
		f.Subject.Namespace = ""
		return
	}
	f.Subject.Namespace = cmp.Or(f.Subject.Namespace, j.Object.GetNamespace())
	if f.Subject.Namespace != "" && len(f.SubjectKeys) == 0 {
		f.Message += fmt.Sprintf(" in namespace %q", f.Subject.Namespace)
	}
}

func absentKind(f finding.Finding) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(f.Absent.APIVersion, f.Subject.Kind)
}

// These bound the reads that one request makes for its suggestions.
const (
	maxSuggested  = 5
	maxCandidates = 3
)

// Suggester finds what the author of a reference to an absent object may have meant.
type Suggester struct {
	facts.Directory

	// Namespace is that of the judged object.
	Namespace string
	// MayRead reports whether whoever will see the suggestion may know of an object.
	MayRead func(context.Context, facts.Location) bool
}

// Suggest gives such findings a private hint that is granted. A read that fails suggests nothing.
func (s Suggester) Suggest(ctx context.Context, findings finding.List) {
	// A finding about a key is about an object whose writer has been found.
	lacksObject := func(f finding.Finding) bool { return f.Absent != nil && !f.Absent.Expected && len(f.SubjectKeys) == 0 }
	var distinct finding.List
	for _, f := range findings {
		same := func(other finding.Finding) bool { return other.Subject == f.Subject }
		if lacksObject(f) && len(distinct) < maxSuggested && !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, f)
		}
	}
	suggestions, err := parallel.Map(ctx, distinct, func(ctx context.Context, f finding.Finding) (suggestion, error) {
		return s.search(ctx, f), nil
	})
	if err != nil {
		return
	}
	for i, f := range findings {
		at := slices.IndexFunc(distinct, func(other finding.Finding) bool { return other.Subject == f.Subject })
		if at < 0 || !lacksObject(f) {
			continue
		}
		if hint := suggestions[at].improve(f.Hint); hint != f.Hint {
			findings[i].Private = &finding.Private{Hint: hint, Granted: true}
		}
	}
}

// suggestion has a near name, and says where the same name is.
type suggestion struct {
	near      string
	namesakes []string
}

func (s suggestion) improve(hint string) string {
	if s.near != "" {
		hint = suggest.DidYouMean(s.near)
	}
	if len(s.namesakes) > 0 {
		hint += " (" + strings.Join(s.namesakes, ", and ") + ")"
	}
	return hint
}

func (s Suggester) search(ctx context.Context, f finding.Finding) (found suggestion) {
	kind, wanted := absentKind(f), f.Subject
	siblings, _ := s.Find(ctx, kind, wanted.Namespace, "")
	var names []string
	for _, sibling := range siblings {
		names = append(names, sibling.Name)
	}
	if near, isNear := suggest.Nearest(wanted.Name, names); isNear && near != wanted.Name {
		if s.MayRead(ctx, siblings[slices.Index(names, near)]) {
			found.near = near
		}
	}
	for _, other := range f.Absent.Instead {
		// A cluster-scoped kind may have been written for a namespaced one.
		if _, exists := s.readable(ctx, other.GroupVersionKind(), cmp.Or(wanted.Namespace, s.Namespace), wanted); exists {
			found.namesakes = append(found.namesakes, "there is one of kind "+other.Kind)
			break
		}
	}
	if at, exists := s.readable(ctx, kind, "", wanted); exists && at.Namespace != wanted.Namespace {
		found.namesakes = append(found.namesakes, fmt.Sprintf("there is one in namespace %q", at.Namespace))
	}
	return found
}

// readable returns the first object with the wanted name that may be told of.
func (s Suggester) readable(
	ctx context.Context, kind schema.GroupVersionKind, namespace string, wanted finding.Subject,
) (facts.Location, bool) {
	found, _ := s.Find(ctx, kind, namespace, wanted.Name)
	for _, at := range found[:min(len(found), maxCandidates)] {
		if s.MayRead(ctx, at) {
			return at, true
		}
	}
	return facts.Location{}, false
}
