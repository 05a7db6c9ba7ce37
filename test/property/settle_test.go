package property_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/test/e2e"
)

const pollInterval = 200 * time.Millisecond

// The ways in which an example may settle.
const (
	stateReady    = "ready"
	stateForetold = "as a warning foretold"
	stateUnplaced = "no node suits its pods"
)

var (
	missingReference = regexp.MustCompile(
		`(ServiceAccount|PriorityClass|RuntimeClass) "([^"]+)" does not exist.*\[missing-reference\]$`,
	)
	// waitsForetold has the warning that must have told of each reason to wait.
	waitsForetold = map[string]*regexp.Regexp{
		"WaitingForSecret":      regexp.MustCompile(`\[secret-missing\]$`),
		"WaitingForCoordinator": regexp.MustCompile(`^spec\.coordinator\b.*\[missing-reference\]$`),
	}
	// This one says that the pod will not be replaced.
	holdForetold = regexp.MustCompile(`\[partition\]$`)
)

// settle waits until each example has settled. That is so when its status is of its generation,
// it is not stalled, its last pass did not fail, it is Ready, and its pods are ready and up to date.
// Less will do if no node suits its pods, or if a warning foretold the very thing that holds it up.
// A FailedCreate that no warning foretold is a failure at once.
func (r *run) settle(examples []*example) {
	waiting, progressed := sound(examples), time.Now()
	r.Expect(wait.PollUntilContextCancel(r.T.Context(), pollInterval, true, func(context.Context) (bool, error) {
		live, made, late := r.resources(r.watched), r.descendants(), time.Since(progressed) > e2e.Patience
		waiting = slices.DeleteFunc(waiting, func(e *example) bool {
			for _, rejection := range made[e.id].rejections {
				if _, foretold := e.foretold(rejection); !foretold {
					r.fail(e, "admitted, but: %s", rejection)
					return true
				}
			}
			var err error
			e.state, err = e.settled(live[e.id], made[e.id])
			if err == nil {
				r.count(r.counts, "settled: "+e.state)
				progressed = time.Now()
			} else if late {
				r.fail(e, "admitted, but did not settle: %v", err)
			}
			return err == nil || late
		})
		return len(waiting) == 0, nil
	})).To(Succeed())
}

// reference is an object that a pod names.
type reference struct{ kind, name string }

// foretold returns the missing object that both a warning and the rejection of a pod name.
func (e *example) foretold(rejection string) (missing reference, found bool) {
	for _, warning := range e.warnings {
		if match := missingReference.FindStringSubmatch(warning); match != nil &&
			regexp.MustCompile(`(?i)`+match[1]+` (with name |")`+regexp.QuoteMeta(match[2])+
				`(" not| was) found`).MatchString(rejection) {
			return reference{match[1], match[2]}, true
		}
	}
	return missing, false
}

func (ref reference) namedBy(pod *corev1.PodSpec) bool {
	return ref.name == map[string]string{
		"ServiceAccount": pod.ServiceAccountName, "PriorityClass": pod.PriorityClassName,
		"RuntimeClass": ptr.Deref(pod.RuntimeClassName, ""),
	}[ref.kind]
}

// lacksReference reports whether pods are rejected as foretold, for an object that a template still names.
func (e *example) lacksReference(made descendants) bool {
	return slices.ContainsFunc(made.rejections, func(rejection string) bool {
		missing, found := e.foretold(rejection)
		return found && slices.ContainsFunc(made.workloads, func(w workload) bool {
			return missing.namedBy(&w.template.Spec)
		})
	})
}

func (e *example) warned(of *regexp.Regexp) bool {
	return of != nil && slices.ContainsFunc(e.warnings, of.MatchString)
}

// readyCondition fails unless live has a status for what was last stored, which tells of no stall and no failed pass.
func (e *example) readyCondition(live *unstructured.Unstructured) (*metav1.Condition, error) {
	var resource struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	if live != nil && live.GetUID() == e.stored.GetUID() {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &resource); err != nil {
			return nil, err
		}
	}
	ready := meta.FindStatusCondition(resource.Status.Conditions, "Ready")
	switch {
	case ready == nil || ready.ObservedGeneration != e.stored.GetGeneration():
		return nil, fmt.Errorf("no status for generation %d", e.stored.GetGeneration())
	// A bare "Failed" is a package's word for a workload that is partly ready.
	case meta.IsStatusConditionTrue(resource.Status.Conditions, "Stalled"), strings.HasSuffix(ready.Reason, "Failed") &&
		ready.Reason != "Failed":
		return nil, fmt.Errorf("%s: %s", ready.Reason, ready.Message)
	}
	return ready, nil
}

// settled says how the example has settled, or else why it has not.
func (e *example) settled(live *unstructured.Unstructured, made descendants) (string, error) {
	ready, err := e.readyCondition(live)
	if err != nil {
		return "", err
	}
	if e.warned(waitsForetold[ready.Reason]) || e.lacksReference(made) {
		return stateForetold, nil
	}
	if i := slices.IndexFunc(made.pods, hasMistake); i >= 0 {
		return "", fmt.Errorf("pod %s keeps a mistake that was taken back", made.pods[i].Name)
	}
	for _, w := range made.workloads {
		if w.observed < w.Generation || w.wanted > 0 && w.created == 0 || !w.rolledOut() && !made.unplaced() {
			return "", fmt.Errorf("%s wants %d pods, and has %d: %d ready and %d up to date", w.Name, w.wanted, w.created,
				w.ready, w.updated)
		}
	}
	switch {
	case made.unplaced(), ready.Reason == "NoMatchingNodes":
		return stateUnplaced, nil
	case ready.Status == metav1.ConditionTrue:
		return stateReady, nil
	case e.warned(holdForetold):
		return stateForetold, nil
	}
	return "", fmt.Errorf("%s: %s", ready.Reason, ready.Message)
}
