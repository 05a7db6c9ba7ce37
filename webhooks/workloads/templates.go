package workloads

import (
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/sample"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// TemplateGuards returns a guard for each workload that judges its pod by a guard on Pods. So the author hears
// of a fault. In return, Inherited waives in its Pods what a workload was admitted with, and that rolls out.
func TemplateGuards(pods *pipeline.Guard) (guards []*pipeline.Guard) {
	for _, kind := range Kinds {
		guard := *pods
		guard.Match.Kind = kind.GroupVersionKind
		guard.Match.Operations = nil
		guard.Match.PodTemplate = true
		guard.Match.AdmissionOnly = true
		guard.Waivers = []pipeline.Step{pipeline.Ratchet, dropMended}
		guard.Hooks = pipeline.Hooks{Prepare: kind.preparePod, Except: Exceptions, Conclude: kind.concludePod}
		guards = append(guards, &guard)
	}
	return guards
}

// preparePod turns a judgment of a workload into one of its pod, if it has a new one.
func (k Kind) preparePod(ctx context.Context, j *pipeline.Judgment) error {
	r := j.Review
	j.Object = nil
	j.User = k.podCreator()
	j.AsCreate = true
	if createdByController(r) || r.Object.GetDeletionTimestamp() != nil {
		return nil
	}
	pod, err := k.podOf(ctx, j, "new", r.Object)
	if pod == nil {
		return err
	}
	if why := j.Guard.Match.ObjectMismatch(pod, nil); why != "" {
		r.Trace.Note(j.Guard, "not matched: "+why)
		return nil
	}
	if r.OldObject != nil {
		j.OldObject, err = k.podOf(ctx, j, "old", r.OldObject)
	}
	if j.OldObject != nil && j.Guard.Match.ObjectMismatch(j.OldObject, nil) != "" {
		j.OldObject = nil
	}
	if !reflect.DeepEqual(j.OldObject, pod) {
		j.Object = pod
	}
	return err
}

// podOf returns a workload's pod as the guard's rules see it, or nil if it cannot be made.
// Role tells the review's workloads apart.
func (k Kind) podOf(
	ctx context.Context, j *pipeline.Judgment, role string, workload *unstructured.Unstructured,
) (*unstructured.Unstructured, error) {
	request := &pipeline.Request{User: k.podCreator(), DryRun: j.Review.DryRun, Guards: j.Review.Guards}
	pod, err := pipeline.Once(j.Review, role+" pod", func() (*unstructured.Unstructured, error) {
		return defaultedPod(ctx, request, rehearsal.PodOf(workload))
	})
	if pod == nil || j.Guard.Mode.Enforces() {
		return pod, err
	}
	return j.Guard.WithDefaults(ctx, request, pod)
}

// defaultedPod gives a pod, which may be nil, its name and the defaults of those guards on Pods that enforce.
func defaultedPod(
	ctx context.Context, request *pipeline.Request, pod *unstructured.Unstructured,
) (_ *unstructured.Unstructured, err error) {
	if pod != nil && pod.GetName() == "" {
		pod.SetName(sample.Name(pod.GetGenerateName()))
	}
	for _, guard := range request.Guards {
		judgesPods := guard.Match.PodTemplate || guard.Match.Kind == PodKind
		if pod != nil && judgesPods && guard.Mode.Enforces() && guard.Match.ObjectMismatch(pod, nil) == "" {
			pod, err = guard.WithDefaults(ctx, request, pod)
		}
	}
	return pod, err
}

// concludePod moves the findings on a workload's pod to the fields that the author wrote.
func (k Kind) concludePod(ctx context.Context, j *pipeline.Judgment) error {
	warnOfMutatedPod(ctx, j)
	for i, f := range j.Findings {
		j.Findings[i].Path = slices.Concat(k.Template, f.Path)
	}
	return nil
}
