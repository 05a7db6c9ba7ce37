package policysync

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/guards"
)

const denies = `deny.a contains {"path": ["a"], "message": "m"}`

var (
	pod   = schema.GroupVersionKind{Version: "v1", Kind: "Pod"}
	kinds = served{
		pod: {Resource: discovery.Resource{GroupVersionResource: pod.GroupVersion().WithResource("pods"), Namespaced: true}},
	}
)

type spec struct{ mode, kind, namespaces, rules string }

func setOf(t *testing.T, specs ...spec) *guards.Set {
	t.Helper()
	var objects []*unstructured.Unstructured
	for i, s := range specs {
		object := &unstructured.Unstructured{}
		NewWithT(t).Expect(yaml.Unmarshal(fmt.Appendf(nil, `{apiVersion: upfront.dev/v1alpha1, kind: Policy,
  metadata: {name: p%d, uid: u, generation: 1},
  spec: {mode: %s, match: {kinds: [{apiVersion: v1, kind: %s}], namespaces: [%s]}, modules: {p.rego: %q}}}`,
			i, s.mode, s.kind, s.namespaces, "package p\n"+s.rules), object)).To(Succeed())
		objects = append(objects, object)
	}
	set, undecodable := (&guards.Loader{Settings: guards.Settings{Namespace: "upfront-system"}}).Load(
		t.Context(),
		objects,
		nil,
	)
	NewWithT(t).Expect(undecodable).To(BeEmpty())
	return set
}

func TestPoliciesShareAWebhookIfTheyAgree(t *testing.T) {
	var paths []string
	for _, e := range entries(setOf(t,
		spec{"enforce", "Pod", "", denies}, spec{"enforce", "Pod", "", denies}, spec{"enforce", "Pod", "shop", denies},
		spec{"enforce", "Pod", "", `defaults contains {"path": ["a"], "value": 1}`}, spec{"warn", "Pod", "", denies},
		spec{"audit", "Pod", "a", denies}, spec{"enforce", "Absent", "b", denies}, spec{"enforce", "Pod", "c", "broken"},
	), kinds, guards.Settings{}) {
		paths = append(paths, string(e.Path))
	}
	NewWithT(t).Expect(paths).To(Equal([]string{"/policies/mutate", "/policies/enforce", "/policies/warn"}))
}

func TestAStatusSaysWhatKeepsAPolicyFromWork(t *testing.T) {
	g := NewWithT(t)
	policies := setOf(t,
		spec{"enforce", "Pod", "", denies}, spec{"enforce", "Pod", "", "broken"}, spec{"enforce", "Absent", "", denies},
		spec{"audit", "Pod", "", denies}, spec{"enforce", "Pod", "", denies},
	).Policies()
	policies[4].Undecided = errors.New("discovery is down")
	var got []string
	for _, policy := range policies {
		state, err := (&Syncer{}).stateOf(t.Context(), policy, kinds)
		g.Expect(err).NotTo(HaveOccurred())
		var holding []string
		for _, condition := range withState(policy.Object, state, time.Now()).Status.Conditions {
			if condition.Status == metav1.ConditionTrue {
				holding = append(holding, condition.Type)
			}
		}
		got = append(got, fmt.Sprint(state.reason, holding))
	}
	g.Expect(got).To(Equal([]string{
		"InForce[InForce Ready]",
		"Invalid[Stalled]",
		"KindNotServed[Reconciling]",
		"AuditOff[Reconciling]",
		"NotChecked[Reconciling]",
	}))
}

func TestAnOverrunHoldsUntilTheSpecChangesOrTimePasses(t *testing.T) {
	g, syncer, policy := NewWithT(t), &Syncer{wake: func() {}}, setOf(t, spec{"enforce", "Pod", "", denies}).Policies()[0]
	syncer.noteIncident(policy.Object, errors.New("another error"))
	_, noted := syncer.incidents.Load(incident{"u", conditionOverBudget})
	g.Expect(noted).To(BeFalse())
	syncer.noteIncident(policy.Object, engine.ErrMemoryBudget)
	why, _ := syncer.incidents.Load(incident{"u", conditionOverBudget})
	conditions.Set(&policy.Object.Status.Conditions, conditionOverBudget, true, why.(conditions.Observation))

	overBudget, err := syncer.stateOf(t.Context(), policy, kinds)
	g.Expect(overBudget, err).
		To(Equal(state{true, reasonOverBudget, "it could not judge a request: " + engine.ErrMemoryBudget.Error()}))
	keeps := ContainElement(HaveField("Type", conditionOverBudget))
	g.Expect(withState(policy.Object, overBudget, time.Now()).Status.Conditions).To(keeps)
	g.Expect(withState(policy.Object, overBudget, time.Now().Add(2*overrunLife)).Status.Conditions).NotTo(keeps)
	policy.Object.Generation++
	g.Expect(withState(policy.Object, overBudget, time.Now()).Status.Conditions).NotTo(keeps)
}
