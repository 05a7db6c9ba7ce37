package offline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

type judgment struct {
	verdict     Verdict
	err         error
	assumptions []assumption
	notes       []string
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
		return judgment{err: err, assumptions: view.assumptions, notes: notes.lines()}
	}
	verdict := Verdict{
		Place: input.place(), Kind: object.GetKind(), Namespace: object.GetNamespace(),
		Name:     cmp.Or(object.GetName(), object.GetGenerateName()),
		guards:   input.guards,
		admitted: func() (*unstructured.Unstructured, error) { return view.admitted(ctx) },
	}
	for _, f := range findings.Sorted() {
		at := input.source.Locate(f.Path, language.Position{Line: f.Line, Column: f.Column})
		verdict.Findings = append(verdict.Findings, Finding{f, at})
	}
	slices.SortStableFunc(verdict.Findings, func(a, b Finding) int { return cmp.Compare(a.At.Line, b.At.Line) })
	return judgment{verdict: verdict, assumptions: view.assumptions, notes: notes.lines()}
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
	// Whatever it finds has been read with the user's own rights.
	mayRead := func(context.Context, facts.Location) bool { return true }
	pipeline.Suggester{Directory: v, Namespace: input.object.GetNamespace(), MayRead: mayRead}.Suggest(ctx, found)
	found = found.ForRequester()
	// A mistyped name was dropped, and is not also missing.
	for _, fault := range dropped {
		isInside := func(f finding.Finding) bool { return len(fault.Path) > 0 && f.Path.HasPrefix(fault.Path) }
		found = slices.DeleteFunc(found, isInside)
	}
	return request.Object, append(findings, found...), err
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
	object := v.subject.object.DeepCopy()
	request = pipeline.Request{Object: object, Guards: v.subject.guards, Exceptions: v.Guards.Exceptions()}
	request.Writers = v.Guards.Writers
	if v.Complete {
		request.Complete, request.MayWrite = true, v.mayWrite
	}
	if v.Cluster != nil {
		request.User = v.Cluster.user
	}
	switch {
	case previous != nil:
		request.OldObject, err = previous.defaulted()
	case v.Cluster != nil && object.GetName() != "":
		need := contract.ObjectNeed(object.GroupVersionKind(), object.GetNamespace(), object.GetName())
		request.OldObject, err = facts.Get(ctx, v.Cluster, need)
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

// mergeAsKubectl keeps in object the fields that others have set since kubectl last applied it.
// Without that record, as for a file from version control, object replaces the stored one.
func mergeAsKubectl(object, stored *unstructured.Unstructured) error {
	lastApplied := stored.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if lastApplied == "" {
		return nil
	}
	wanted, wantedErr := json.Marshal(object.Object)
	current, currentErr := json.Marshal(stored.Object)
	if err := errors.Join(wantedErr, currentErr); err != nil {
		return err
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(lastApplied), wanted, current)
	if err != nil {
		// The cause would quote both objects.
		return fmt.Errorf("the stored annotation %s does not hold an object", corev1.LastAppliedConfigAnnotation)
	}
	merged, err := jsonpatch.MergePatch(current, patch)
	if err != nil {
		return err
	}
	return object.UnmarshalJSON(merged)
}

// dropNulls removes the fields that are null, known or not, since kubectl apply never sends them.
func dropNulls(value any) {
	switch node := value.(type) {
	case map[string]any:
		for key, item := range node {
			dropNulls(item)
			if item == nil {
				delete(node, key)
			}
		}
	case []any:
		for _, item := range node {
			dropNulls(item)
		}
	}
}

// keepServerFields overrides what an author cannot set. stored is nil on a create.
func keepServerFields(object, stored *unstructured.Unstructured) {
	for _, path := range []string{"status", "metadata.uid", "metadata.creationTimestamp", "metadata.deletionTimestamp"} {
		field := strings.Split(path, ".")
		unstructured.RemoveNestedField(object.Object, field...)
		if stored == nil {
			continue
		}
		if value, found, _ := unstructured.NestedFieldNoCopy(stored.Object, field...); found {
			_ = unstructured.SetNestedField(object.Object, value, field...) // metadata is known to be an object.
		}
	}
}
