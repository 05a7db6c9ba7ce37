package guards

import (
	"context"
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

var (
	settings = Settings{Namespace: "upfront-system"}
	ownKinds = settings.OwnKinds()
)

// stored returns a Policy on a kind of the core group.
func stored(t *testing.T, name, mode, kind string, generation int, status string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal(fmt.Appendf(nil, `
apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: %[1]s, uid: %[1]s, generation: %[4]d}
spec:
  mode: %[2]s
  match: {kinds: [{apiVersion: v1, kind: %[3]s}]}
  parameters: {name: %[1]s}
  modules: {p.rego: "package p\ndeny.a contains {\"path\": [\"a\"], \"message\": input.parameters.name}"}
status: {%[5]s}`, name, mode, kind, generation, status), object)).To(Succeed())
	return object
}

// api has Nodes as its one cluster-scoped kind.
type api struct {
	facts.Source

	err error
}

func (a api) Kind(_ context.Context, need contract.KindNeed) (*contract.Kind, error) {
	return &contract.Kind{Served: true, Namespaced: need.Kind != "Node"}, a.err
}

func inForce(set *Set) (names []string) {
	for _, policy := range set.Policies() {
		if len(policy.Guards) > 0 {
			names = append(names, policy.Object.Name)
		}
	}
	return names
}

func TestFailedDiscoveryPutsNoPolicyInForceAndTakesNoneOut(t *testing.T) {
	g := NewWithT(t)
	loader := &Loader{Settings: settings, Builtins: ownKinds}
	down := api{err: errors.New("discovery is down")}
	load := func(source facts.Source, objects ...*unstructured.Unstructured) []string {
		set, undecodable := loader.Load(t.Context(), objects, source)
		g.Expect(undecodable).To(BeEmpty())
		return inForce(set)
	}
	const wasInForce = `conditions: [{type: InForce, status: "True", observedGeneration: 1}]`
	nodes, pods := stored(t, "nodes", "enforce", "Node", 1, ""), stored(t, "pods", "enforce", "Pod", 1, "")
	known := stored(t, "known", "enforce", "Pod", 1, wasInForce)
	edited := stored(t, "edited", "enforce", "Node", 2, wasInForce)
	g.Expect(load(down, nodes, pods, known, edited)).To(ConsistOf("known"))
	g.Expect(load(api{}, nodes, pods)).To(ConsistOf("pods"))
	g.Expect(load(down, nodes, stored(t, "pods", "warn", "Pod", 2, ""))).To(ConsistOf("pods"))
	g.Expect(load(down, stored(t, "pods", "warn", "Node", 3, wasInForce))).To(BeEmpty())
}

func TestOnlyWhatHasChangedIsCompiled(t *testing.T) {
	g, loader := NewWithT(t), &Loader{Settings: settings, Builtins: ownKinds}
	pods := stored(t, "pods", "enforce", "Pod", 1, "")
	services := stored(t, "services", "enforce", "Service", 1, "")
	first, _ := loader.Load(t.Context(), []*unstructured.Unstructured{pods, services}, nil)
	g.Expect(loader.programs.compiled).To(HaveLen(1))
	services = stored(t, "services", "warn", "Service", 2, "")
	second, _ := loader.Load(t.Context(), []*unstructured.Unstructured{pods, services}, nil)
	g.Expect(first.KindsWithGuardsNotIn(second)).To(ConsistOf(HaveField("Kind", "Service")))
	loader.Load(t.Context(), nil, nil)
	g.Expect(loader.programs.compiled).To(BeEmpty())
}

func TestABuiltinWebhookStandsInOnlyForTheGuardsThatItRuns(t *testing.T) {
	g, pod := NewWithT(t), schema.GroupVersionKind{Version: "v1", Kind: "Pod"}
	builtin := &pipeline.Guard{Name: "builtin"}
	objects := []*unstructured.Unstructured{
		stored(t, "a", "audit", "Pod", 1, ""),
		stored(t, "e", "enforce", "Pod", 1, ""),
		stored(t, "w", "warn", "Pod", 1, ""),
	}
	load := func(webhook pipeline.Webhook) (set *Set, published []pipeline.Webhook) {
		guard := func() (*pipeline.Guard, error) { return builtin, nil }
		loader := &Loader{Builtins: []Builtin{{Kind: pod, Webhook: webhook, Guard: guard}}, Settings: settings}
		set, _ = loader.Load(t.Context(), objects, nil)
		for _, policy := range set.Policies() {
			published = append(published, set.Webhooks(policy, policy.Guards[0], "CREATE")...)
		}
		return set, published
	}

	set, published := load(pipeline.WebhookValidate)
	g.Expect(published).To(BeEmpty())
	g.Expect(set.Route(pipeline.WebhookValidate, pod, "shop")).
		To(HaveExactElements(builtin, HaveField("Name", "e"), HaveField("Name", "w")))
	// Another replica may have published it, as while a kind's mode changes.
	g.Expect(set.Route(pipeline.WebhookPolicyEnforce, pod, "shop")).To(HaveExactElements(HaveField("Name", "e")))
	g.Expect(set.Route(pipeline.WebhookValidate, pod.GroupVersion().WithKind("Service"), "shop")).
		Error().To(MatchError(ContainSubstring("does not guard")))

	_, published = load(pipeline.WebhookPolicyWarn)
	g.Expect(published).To(ConsistOf(pipeline.WebhookPolicyEnforce))
}
