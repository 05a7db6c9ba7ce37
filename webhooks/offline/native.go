package offline

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// validate gives the API server's verdict on one of Kubernetes' own
// kinds. It leaves the request's objects as a validating webhook gets them.
func (v *view) validate(ctx context.Context, request *pipeline.Request, previous *entry) (_ finding.List, err error) {
	kind := v.subject.native
	applied := apiserver.Request{Object: request.Object}
	if !v.subject.isRecreated() {
		applied.Stored = request.OldObject
	}
	if previous != nil && previous.object.GetUID() == "" {
		var wasSound bool
		applied.Earlier, wasSound = previous.repaired()
		if !wasSound {
			// It was never applied as it stands.
			applied.Stored = nil
		}
	}
	if haveDefaults(request.Guards) {
		// A Policy's default may supply what is required, or break the object.
		applied.Object, err = v.withDefaults(ctx, *request)
		if err != nil {
			return nil, err
		}
		if broken := kind.Repair(applied.Object.Object).Findings; broken.Refuses() {
			return broken, nil
		}
	}
	answer, err := kind.Apply(ctx, applied)
	if err != nil {
		return nil, err
	}
	v.isInvalid = v.isInvalid || answer.Findings.Refuses()
	if len(request.Guards) == 0 && !kind.IsAdmitted() {
		return answer.Findings, nil
	}
	object, stored, err := answer.Objects()
	if err != nil {
		return nil, err
	}
	request.Object = object
	if stored != nil {
		request.OldObject = stored
	}
	if stored != nil || !kind.IsAdmitted() {
		return answer.Findings, nil
	}
	rejections, err := v.admit(ctx, object)
	return append(answer.Findings, rejections...), err
}

// admit returns what the admission plugins say of a new Pod or claim.
func (v *view) admit(ctx context.Context, object *unstructured.Unstructured) (finding.List, error) {
	rejections, err := rehearsal.RunObject(ctx, dryRunner{v}, object)
	for i, f := range rejections {
		if f.Rule == finding.RuleInvalidChild {
			rejections[i].Rule = finding.RuleInvalid
		} else if f.Absent != nil && (v.Cluster != nil || f.Subject.Kind == "ServiceAccount") {
			// Unlike a workload, a Pod is refused for it. A class is seldom among the files.
			rejections[i].Severity, rejections[i].Hint = finding.Error, "create it first, or correct the name"
		}
	}
	return rejections, err
}

// isRecreated is true for an object that its tool deletes and creates, where an update would be refused.
func (e *entry) isRecreated() bool {
	object := e.object
	marks := object.GetAnnotations()
	_, expires, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "ttlSecondsAfterFinished")
	const fluxForce = "kustomize.toolkit.fluxcd.io/force"
	return e.build().Recreates || expires || marks["helm.sh/hook"] != "" || marks["argocd.argoproj.io/hook"] != "" ||
		strings.Contains(marks["argocd.argoproj.io/sync-options"], "Force=true") ||
		strings.EqualFold(marks[fluxForce], "enabled") || strings.EqualFold(object.GetLabels()[fluxForce], "enabled")
}

// withoutSilenced drops the API server's warnings that the author or an exception does not want to hear of.
func withoutSilenced(request pipeline.Request, findings finding.List) finding.List {
	const rule = finding.RuleServerWarning
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Rule == rule &&
			(slices.Contains(pipeline.Ignored(request.Object), rule) || request.Exception(rule, request.Object) != "")
	})
}
