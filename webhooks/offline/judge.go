package offline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

type judgment struct {
	verdict Verdict
	err     error
	saw     assumptions
	notes   []string
}

func (s *store) judge(ctx context.Context, input *entry) judgment {
	if input.err != nil || input.passedOver() {
		return judgment{err: input.err, notes: s.newNotes(input).lines()}
	}
	if j, judged := s.judged[input.source]; judged {
		return j
	}
	notes := s.newNotes(input)
	view := &view{store: s, subject: input, trace: notes.trace}
	object, findings, err := view.apply(engine.WithPrinter(ctx, notes.print))
	if err != nil {
		return judgment{err: err, saw: view.saw, notes: notes.lines()}
	}
	verdict := Verdict{
		Place: input.source.Locate(nil, language.Position{}),
		Kind:  object.GetKind(), Namespace: object.GetNamespace(), Name: cmp.Or(object.GetName(), object.GetGenerateName()),
		guards: input.guards,
		stored: func() (*unstructured.Unstructured, error) { return view.admitted(ctx) },
	}
	for _, f := range findings.Sorted() {
		verdict.Findings = append(verdict.Findings, Finding{f, input.source.Locate(f.Path, language.Position{Line: f.Line, Column: f.Column})})
	}
	slices.SortStableFunc(verdict.Findings, func(a, b Finding) int { return cmp.Compare(a.At.Line, b.At.Line) })
	return judgment{verdict: verdict, saw: view.saw, notes: notes.lines()}
}

// apply takes the subject the way of a `kubectl apply`. It returns the object that admission saw.
func (v *view) apply(ctx context.Context) (*unstructured.Unstructured, finding.List, error) {
	input := v.subject
	if len(input.misnamed) > 0 {
		return input.object, slices.Clone(input.misnamed), nil
	}
	previous, twin := v.previous()
	request, err := v.request(ctx, previous)
	if err != nil {
		return nil, nil, err
	}
	dropped := slices.Concat(input.faults, decode(request.Object, input.guards))
	findings := slices.Concat(input.unconverted, dropped)
	if twin != nil {
		findings = append(findings, finding.NotChecked(fieldpath.New("metadata", "name"),
			"whether this may update the same object in "+twin.source.File(),
			"if both go to one cluster, pass that file alone as --old"))
	}
	request.Trace = v.trace
	found, err := (&pipeline.Pipeline{Facts: v}).Judge(ctx, request)
	// A mistyped name was dropped, and is not also missing.
	return request.Object, append(findings, slices.DeleteFunc(found, func(f finding.Finding) bool {
		return slices.ContainsFunc(dropped, func(fault finding.Finding) bool { return len(fault.Path) > 0 && f.Path.HasPrefix(fault.Path) })
	})...), err
}

// admitted returns the subject as admission would leave it. Few runs ask, so it is not kept.
func (v *view) admitted(ctx context.Context) (*unstructured.Unstructured, error) {
	previous, _ := v.previous()
	request, err := v.request(ctx, previous)
	if err != nil {
		return nil, err
	}
	decode(request.Object, v.subject.guards)
	return (&pipeline.Pipeline{Facts: v}).Defaulted(ctx, request)
}

func (v *view) request(ctx context.Context, previous *entry) (request pipeline.Request, err error) {
	request.Guards, request.Exceptions, request.Object = v.subject.guards, v.set.Exceptions(), v.subject.object.DeepCopy()
	if request.Writers = v.set.Writers; v.cluster != nil {
		request.User = v.cluster.user
	}
	switch {
	case previous != nil:
		request.OldObject, err = previous.stored()
	case v.cluster != nil:
		request.OldObject, err = v.cluster.stored(ctx, request.Object)
	}
	if err != nil {
		return request, fmt.Errorf("reading the stored object: %w", err)
	}
	if request.OldObject != nil && (previous == nil || previous.old) {
		err = mergeAsKubectl(request.Object, request.OldObject)
	}
	dropNulls(request.Object.Object)
	keepServerFields(request.Object, request.OldObject)
	return request, err
}

// decode prunes and defaults object by its CRD, and returns its unknown fields.
func decode(object *unstructured.Unstructured, guards []*pipeline.Guard) finding.List {
	for _, guard := range guards {
		if guard.CRD != nil {
			return guard.CRD.Schema().Decode(object)
		}
	}
	return nil
}
