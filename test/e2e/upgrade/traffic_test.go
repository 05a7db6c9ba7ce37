package upgrade_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/test/e2e"
)

// edits are merge patches of each kind's spec, for a number.
var edits = map[string]string{
	"GreptimeDBStandalone": `{"version": "%d"}`,
	"LMCacheEngine":        `{"server": {"maxWorkers": %d}}`,
	"Persistence":          `{"statefulSet": {"spec": {"revisionHistoryLimit": %d}}}`,
	"ServicePackage":       `{"version": "1.1.%d"}`,
	"WorkloadMonitor":      `{"version": "%d"}`,
}

// traffic is the requests that go on during the upgrade. None is ever retried.
type traffic struct {
	*e2e.Scope

	resources []*unstructured.Unstructured
	requests  []func(ctx context.Context, round int) error
	sent      atomic.Int64
}

func newTraffic(s *e2e.Scope) *traffic {
	t := &traffic{Scope: s, resources: create(s, testdata(s, "busy"))}
	s.Expect(t.resources).To(HaveLen(len(edits)))
	for _, resource := range t.resources {
		t.requests = append(t.requests, func(ctx context.Context, round int) error {
			patch := fmt.Appendf(nil, `{"spec": `+edits[resource.GetKind()]+`}`, round+1)
			return s.Client.Patch(ctx, resource.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
		})
	}
	t.requests = append(t.requests, t.judgeWidgets)
	// Until then, some replica lacks the Policy or the exception.
	s.Eventually(t.judgeWidgets).WithContext(s.T.Context()).WithArguments(0).MustPassRepeatedly(10).Should(Succeed())
	return t
}

func (t *traffic) send(ctx context.Context, round int) error {
	defer t.sent.Add(1)
	return t.requests[round%len(t.requests)](ctx, round)
}

// awaitEveryRequest returns once each request has been sent twice more.
func (t *traffic) awaitEveryRequest() {
	t.Eventually(t.sent.Load).Should(BeNumerically(">", t.sent.Load()+2*int64(len(t.requests))))
}

// judgeWidgets fails unless the Policy defaults, refuses and reads a Secret, and the exception waives.
func (t *traffic) judgeWidgets(ctx context.Context, _ int) error {
	submit := func(name string, size int64, secret string) (*unstructured.Unstructured, error) {
		widget := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"namespace": t.Namespace, "name": name},
			"spec": map[string]any{"size": size, "secretName": secret},
		}}
		return widget, t.Client.Create(ctx, widget, client.DryRunAll)
	}
	giant, err := submit("giant", 11, "login")
	if colour, _, _ := unstructured.NestedString(giant.Object, "spec", "colour"); err == nil && colour != "grey" {
		err = errors.New("the Policy set no default")
	}
	_, refusal := submit("other", 11, "absent")
	if text := fmt.Sprint(refusal); !strings.Contains(text, "[widgets/size]") ||
		!strings.Contains(text, "[widgets/login]") {
		err = errors.Join(err, fmt.Errorf("the Policy did not refuse with both rules: %s", text))
	}
	return err
}

// expectNoStall watches every resource until the returned function is called, which expects
// that none was ever Stalled.
func expectNoStall(s *e2e.Scope) (stop func()) {
	informers, err := cache.New(s.Config, cache.Options{})
	s.Expect(err).NotTo(HaveOccurred())
	var mu sync.Mutex
	stalls := sets.New[string]()
	observe := func(version any) {
		resource := version.(*unstructured.Unstructured)
		conditions, _, _ := unstructured.NestedSlice(resource.Object, "status", "conditions")
		for _, item := range conditions {
			if condition := item.(map[string]any); condition["type"] == "Stalled" && condition["status"] == "True" {
				mu.Lock()
				stalls.Insert(fmt.Sprintf("%s: %s", reference(resource), condition["message"]))
				mu.Unlock()
			}
		}
	}
	for _, kind := range builtin.Kinds {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(kind.GroupVersionKind())
		informer, err := informers.GetInformer(s.T.Context(), object)
		s.Expect(err).NotTo(HaveOccurred())
		s.Expect(informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc: observe, UpdateFunc: func(_, version any) { observe(version) },
		})).Error().NotTo(HaveOccurred())
	}
	go func() { _ = informers.Start(s.T.Context()) }()
	s.Expect(informers.WaitForCacheSync(s.T.Context())).To(BeTrue())
	return func() {
		mu.Lock()
		defer mu.Unlock()
		s.Expect(sets.List(stalls)).To(BeEmpty(), "resources stalled")
	}
}
