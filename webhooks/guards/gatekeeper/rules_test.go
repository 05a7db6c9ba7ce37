package gatekeeper

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

// compile returns a template, in Rego v0, with one violation for each msg that body binds.
func compile(t *testing.T, body string) *engine.Template {
	t.Helper()
	spec := &v1alpha1.PolicySpec{
		Gatekeeper: &v1alpha1.Gatekeeper{},
		Modules:    map[string]string{MainModule: "package p\nviolation[{\"msg\": msg}] {\n" + body + "\n}"},
	}
	template, err := engine.CompileTemplate(Source(spec, "policy/"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return template
}

func start(t *testing.T, body string, spec v1alpha1.Gatekeeper, judged map[string]any) pipeline.Evaluation {
	t.Helper()
	rules, err := Rules(compile(t, body), &spec, map[string]any{"word": "given"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	evaluation, err := rules.Start(engine.Review{Object: judged})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return evaluation
}

func object(kind, namespace, name string) map[string]any {
	metadata := map[string]any{"name": name}
	if namespace != "" {
		metadata["namespace"] = namespace
	}
	return map[string]any{"apiVersion": "v1", "kind": kind, "metadata": metadata}
}

func TestOnlyATemplateThatNamesTheRequesterReadsThem(t *testing.T) {
	g := NewWithT(t)
	g.Expect(compile(t, "msg := input.review.userInfo.username").ReadsRequester).To(BeTrue())
	g.Expect(compile(t, "msg := input.review.object.kind").ReadsRequester).To(BeFalse())
}

func TestAViolationIsAnErrorWithoutAField(t *testing.T) {
	const body = `msg := sprintf("%s to %s", [input.parameters.word, input.review.object.metadata.name])`
	evaluation := start(t, body, v1alpha1.Gatekeeper{}, object("Pod", "shop", "web"))
	NewWithT(t).Expect(evaluation.Findings(t.Context())).To(HaveExactElements(And(
		HaveField("Rule", finding.RuleViolation), HaveField("Severity", finding.Error),
		HaveField("Message", "given to web"), HaveField("Path", BeEmpty()),
	)))
}

func TestATemplateReadsItsInventoryAndTheNamespaceIfItNamesThat(t *testing.T) {
	const plain, namesNamespace = `msg := "a"`, "msg := input.review.namespaceObject.metadata.name"
	read := func(kind, namespace, name string) OmegaMatcher {
		return And(HaveField("Kind", kind), HaveField("Namespace", namespace), HaveField("Name", name))
	}
	services := v1alpha1.Gatekeeper{Inventory: []v1alpha1.Kind{{APIVersion: "v1", Kind: "Service"}}}
	for name, test := range map[string]struct {
		body, namespace string
		spec            v1alpha1.Gatekeeper
		want            OmegaMatcher
	}{
		"nothing":       {body: plain, namespace: "shop", want: BeEmpty()},
		"the namespace": {body: namesNamespace, namespace: "shop", want: ConsistOf(read("Namespace", "", "shop"))},
		"no namespace":  {body: namesNamespace, want: BeEmpty()},
		"an inventory":  {body: plain, namespace: "shop", spec: services, want: ConsistOf(read("Service", "*", ""))},
	} {
		needs, err := start(t, test.body, test.spec, object("Pod", test.namespace, "web")).Needs(t.Context())
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(needs.Objects).To(test.want, name)
	}
}

func TestTheInventoryLeavesOutExcludedNamespacesAndTheirObjects(t *testing.T) {
	g := NewWithT(t)
	stored := map[string][]map[string]any{
		"Namespace": {object("Namespace", "", "shop"), object("Namespace", "", "kube-system")},
		"Service":   {object("Service", "shop", "kube-proxy"), object("Service", "kube-system", "dns")},
		"Node":      {object("Node", "", "kube-node")},
	}
	spec := v1alpha1.Gatekeeper{Sync: v1alpha1.GatekeeperSync{ExcludedNamespaces: []string{"kube-*"}}}
	for kind := range stored {
		spec.Inventory = append(spec.Inventory, v1alpha1.Kind{APIVersion: "v1", Kind: kind})
	}
	const eachName = "walk(data.inventory, [_, value]); msg := value.metadata.name"
	evaluation := start(t, eachName, spec, object("Pod", "shop", "web"))

	needs, err := evaluation.Needs(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	facts := &contract.Facts{Objects: map[string]*contract.Objects{}}
	for id, need := range needs.Objects {
		facts.Objects[id] = &contract.Objects{Items: stored[need.Kind]}
	}
	g.Expect(evaluation.SetFacts(facts)).To(Succeed())
	g.Expect(evaluation.Findings(t.Context())).To(ConsistOf(
		HaveField("Message", "shop"), HaveField("Message", "kube-proxy"), HaveField("Message", "kube-node")))
}
