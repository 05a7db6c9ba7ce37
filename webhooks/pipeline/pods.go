package pipeline

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// A rule on Pods is judged at the workload that would make them, where its author hears of it. In return, what
// a workload was admitted with is excused in its Pods. So what is admitted rolls out.

const (
	controllerAccounts = "system:serviceaccount:kube-system:"
	controllerManager  = "system:kube-controller-manager"
)

// byController reports whether one of Kubernetes' own controllers is making the object of its owner's template. Anybody can write an owner.
func (r *Request) byController() bool {
	return (strings.HasPrefix(r.User.Username, controllerAccounts) || r.User.Username == controllerManager) &&
		r.OldObject == nil && !r.Deletes && owners.MakerOf(r.Object) == owners.Workload
}

// podMaker is the requester of a workload's pods.
func podMaker(workload *unstructured.Unstructured) authenticationv1.UserInfo {
	name := map[string]string{"DaemonSet": "daemon-set", "StatefulSet": "statefulset", "Job": "job", "CronJob": "job"}[workload.GetKind()]
	return authenticationv1.UserInfo{
		Username: controllerAccounts + cmp.Or(name, "replicaset") + "-controller",
		Groups:   []string{"system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"},
	}
}

// pods holds what all guards of a review share of a workload's pod.
type pods struct {
	// made has a function for each workload, which returns its pod.
	made sync.Map

	tried  sync.Once
	trial  *unstructured.Unstructured
	answer error
}

// podOf returns a workload's pod as the guard's rules see it, or nil if it cannot be made. Role tells the review's workloads apart.
func (j *judgment) podOf(ctx context.Context, role string, workload *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	request := Request{User: podMaker(workload), DryRun: j.review.DryRun}
	made, _ := j.review.pods.made.LoadOrStore(role, sync.OnceValues(func() (*unstructured.Unstructured, error) {
		return admittedPod(ctx, request, j.review.Guards, workload)
	}))
	pod, err := made.(func() (*unstructured.Unstructured, error))() //nolint:forcetypeassert // Nothing else is stored.
	if pod == nil || j.guard.Action == Enforce {
		return pod, err
	}
	return withDefaults(ctx, request, j.guard, pod)
}

// admittedPod gives a workload's pod the defaults of those guards on Pods that enforce.
func admittedPod(ctx context.Context, request Request, guards []*Guard, workload *unstructured.Unstructured) (pod *unstructured.Unstructured, _ error) {
	if pod = rehearsal.PodOf(workload); pod == nil {
		return pod, nil
	}
	if pod.GetName() == "" {
		pod.SetName(sampleName(pod.GetGenerateName()))
	}
	for _, guard := range guards {
		if (guard.OfPods || guard.Match.Kind.Kind == "Pod") && guard.Action == Enforce && guard.Match.objectMismatch(pod, nil) == "" {
			if _, _, err := setDefaults(ctx, request, guard, pod); err != nil {
				return nil, err
			}
		}
	}
	return pod, nil
}

// asPod turns a judgment of a workload into one of its pod. It returns nil if there is no new pod to judge.
func (j *judgment) asPod(ctx context.Context) (none *judgment, err error) {
	r := j.review
	if r.byController() || r.Object.GetDeletionTimestamp() != nil {
		return none, nil
	}
	if j.current.object, err = j.podOf(ctx, "new", r.Object); j.current.object == nil {
		return none, err
	}
	if why := j.guard.Match.objectMismatch(j.current.object, nil); why != "" {
		r.Trace.note(j.guard, "not matched: %s", why)
		return none, nil
	}
	if j.current.faults = nil; r.OldObject == nil {
		return j, nil
	}
	old, err := j.podOf(ctx, "old", r.OldObject)
	if old == nil || j.guard.Match.objectMismatch(old, nil) != "" {
		return j, err
	}
	if j.old = (&subject{object: old}); reflect.DeepEqual(old, j.current.object) {
		return none, nil
	}
	return j, nil
}

// placeInTemplate moves the findings on a workload's pod to the fields that the author wrote.
func (j *judgment) placeInTemplate() {
	for i := 0; i < len(j.findings) && j.guard.OfPods; i++ {
		j.findings[i].Path = slices.Concat(rehearsal.TemplatePath(j.review.Object), j.findings[i].Path)
	}
}

// confirmPod drops the findings that the real pod would not have, since a LimitRange or a mutating webhook mends it.
func (j *judgment) confirmPod(ctx context.Context) (err error) {
	if !j.guard.OfPods || j.review.live == nil || !j.findings.Refuses() {
		return nil
	}
	var holds func(finding.Finding) bool
	switch pod, answer := j.review.triedPod(ctx); {
	case answer == nil:
		var mutated finding.List
		mutated, err = j.baseline(ctx, subject{object: pod}, nil)
		holds = func(f finding.Finding) bool { return slices.ContainsFunc(mutated, sameRuleAndField(f)) }
	case rehearsal.RefusedByPolicy(answer.Error()):
		holds = func(f finding.Finding) bool {
			return strings.Contains(answer.Error(), "["+f.Rule+"]") || j.guard.Action != Enforce
		}
	default:
		// It is judged as it was written.
		j.warnIfUntried(answer)
		return nil
	}
	j.findings = slices.DeleteFunc(j.findings, func(f finding.Finding) bool { return f.Severity == finding.Error && !holds(f) })
	return err
}

// foretellPod warns where the real pod would be refused for what admission adds to it, such as a sidecar.
func (j *judgment) foretellPod(ctx context.Context) {
	if !j.guard.OfPods || j.review.live == nil || j.guard.Action != Enforce || len(j.guard.UserRules)+len(j.findings) > 0 {
		return
	}
	_, answer := j.review.triedPod(ctx)
	j.warnIfUntried(answer)
	if answer != nil && rehearsal.RefusedByPolicy(answer.Error()) {
		for line := range strings.Lines(answer.Error()) {
			if fault, rule, own := strings.Cut(strings.TrimSpace(line), " ["+j.guard.ruleID("")); own {
				j.findings = append(j.findings, finding.Finding{
					Rule: j.guard.ruleID(strings.TrimSuffix(rule, "]")), Severity: finding.Warning,
					Message: "its pods would be refused as admission leaves them: " + fault,
				})
			}
		}
	}
	// Unlike the trial pod, the real ones have their workload's exceptions.
	j.findings = slices.DeleteFunc(j.findings, func(f finding.Finding) bool {
		return j.guard.waivable(f.Rule) && exceptionFor(j.review.Exceptions, j.review.Object, f.Rule) != ""
	})
}

// warnIfUntried says so if the dry-run of the workload's pod has failed for no fault of the pod.
func (j *judgment) warnIfUntried(answer error) {
	if answer == nil || rehearsal.IsRejection(answer) || apierrors.IsAlreadyExists(answer) {
		return
	}
	j.findings = append(j.findings, finding.Finding{
		Rule: finding.RuleNotChecked, Severity: finding.Warning, Hint: facts.FailureHint,
		Message: "not checked: what admission would change in its pods: " + answer.Error(),
	})
}

// triedPod returns the one dry-run of the workload's pod.
func (r *review) triedPod(ctx context.Context) (*unstructured.Unstructured, error) {
	r.pods.tried.Do(func() {
		r.pods.trial = rehearsal.PodOf(r.Object)
		r.pods.answer = r.live.Create(ctx, r.pods.trial, client.DryRunAll)
	})
	return r.pods.trial, r.pods.answer
}

// sameRuleAndField ignores values, which admission may have completed, and where in a workload the pod's template lies.
func sameRuleAndField(f finding.Finding) func(finding.Finding) bool {
	field := func(f finding.Finding) string { return strings.TrimPrefix(f.Anchor, `"spec""jobTemplate"`) }
	return func(other finding.Finding) bool {
		return other.Severity == finding.Error && other.Rule == f.Rule && field(other) == field(f)
	}
}
