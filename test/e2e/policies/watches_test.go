package policies_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

// gizmos returns a CRD that stores v1 and serves v2 too.
func gizmos(group, plural, scope, conversion string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.%[1]s}
spec:
  group: %[1]s
  scope: %[3]s
  names: {kind: Gizmo, plural: %[2]s}
  conversion: {%[4]s}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
`, group, plural, scope, conversion)
}

// createGizmo needs no discovery, which kubectl caches.
func (w widgets) createGizmo(resource, name string) {
	w.T.Helper()
	w.Eventually(func() (string, error) {
		return w.Try(fmt.Sprintf(`{"apiVersion": "%s/v1", "kind": "Gizmo", "metadata": {"name": %q}}`, w.group, name),
			"create", "--raw", "/apis/"+w.group+"/v1/"+resource, "-f", "-")
	}).Should(ContainSubstring(name))
}

func TestACRDThatComesBackWithAnotherScopeOrPluralIsAudited(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Apply(grant(w.group, w.group, `"*"`))
	w.Apply(policy(w.group, "audit", "kinds: [{apiVersion: "+w.group+"/v1, kind: Gizmo}]", always))
	reported := func() (string, error) {
		return w.Try("", "get", "reports.openreports.io,clusterreports.openreports.io", "-o",
			fmt.Sprintf(`jsonpath={.items[*].results[?(@.policy==%q)].resources[0].name}`, w.group))
	}
	for _, crd := range []struct{ plural, scope, prefix string }{
		{"gizmos", "Namespaced", "namespaces/" + w.Namespace + "/"},
		{"gizmos", "Cluster", ""},
		{"gizmoes", "Namespaced", "namespaces/" + w.Namespace + "/"},
	} {
		w.Apply(gizmos(w.group, crd.plural, crd.scope, "strategy: None"))
		name := fmt.Sprint(crd.plural, len(crd.scope))
		w.createGizmo(crd.prefix+crd.plural, name)
		w.Eventually(reported).Should(Equal(name))
		w.Run("delete", "crd", crd.plural+"."+w.group)
	}
}

func TestAKindThatCannotBeListedHoldsUpOnlyItsOwnPolicy(t *testing.T) {
	w := newWidgets(t)
	broken := "broken." + w.group
	w.Apply(gizmos(w.group, "gizmos", "Namespaced", "strategy: None") + "---\n" + grant(w.group, w.group, `"*"`))
	w.createGizmo("namespaces/"+w.Namespace+"/gizmos", "g")
	w.Apply(policy(broken, "audit", "kinds: [{apiVersion: "+w.group+"/v2, kind: Gizmo}]", always) + "---\n" +
		w.policy("audit", tooBig))
	defer w.Run("delete", "policy", broken)
	w.Eventually(report(w.Scope)).Should(Equal("g all"))

	suite.Restart(t, func() {
		// The cluster routes no such Service.
		w.Apply(gizmos(w.group, "gizmos", "Namespaced",
			"strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, "+
				"name: absent}}}"))
		w.Apply(w.widget("big", "size: 11"))
	})
	w.Eventually(ready(w.Scope, broken)).Should(HavePrefix("True listing gizmos." + w.group))
	w.Eventually(report(w.Scope)).Should(Equal("g all\nbig size"))
	w.Expect(ready(w.Scope, w.group)()).To(Equal("True in force"))

	w.Apply(gizmos(w.group, "gizmos", "Namespaced", "strategy: None"))
	w.Eventually(ready(w.Scope, broken)).Should(Equal("True in force"))
}

func TestTheWatchForAPolicysFactsEndsWithIt(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Apply(gizmos(w.group, "gizmos", "Namespaced", "strategy: None") + "---\n" + grant(w.group, w.group, `"*"`))
	w.createGizmo("namespaces/"+w.Namespace+"/gizmos", "g")
	requests := w.Requests()
	watchOfGizmos := func(stage auditv1.Stage) OmegaMatcher {
		return ContainElement(And(HaveField("Verb", "watch"),
			HaveField("RequestURI", HavePrefix("/apis/"+w.group+"/v1/gizmos")),
			HaveField("Stage", stage), HaveField("ResponseStatus.Code", BeEquivalentTo(200))))
	}
	enforce(w.Scope, w.policy("enforce",
		`needs.objects.all := {"apiVersion": "`+w.group+`/v1", "kind": "Gizmo"}`+"\n"+always), w.widget("w", ""))
	w.Eventually(requests).Should(watchOfGizmos(auditv1.StageResponseStarted))

	requests = w.Requests()
	w.Run("delete", "policy", w.group)
	w.Eventually(requests).Should(watchOfGizmos(auditv1.StageResponseComplete))
}
