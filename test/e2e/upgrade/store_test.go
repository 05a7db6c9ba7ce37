package upgrade_test

import (
	"encoding/base64"
	"os"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/e2e"
)

const packageNamespace = "kappital-system"

// store creates the resources of the five kinds, and the Policies and their exception.
func (u upgrade) store(s *e2e.Scope) (resources, policies []*unstructured.Unstructured) {
	s.In(s.T, packageNamespace)
	s.InstallCRD("monitoring.coreos.com/v1", "PodMonitor")
	s.InstallCRD("monitoring.coreos.com/v1", "ServiceMonitor")
	s.InstallCRD("example.com/v1", "Widget")
	create(s, testdata(s, "prerequisites"))
	payload, err := yaml.YAMLToJSON([]byte(testdata(s, "payload")))
	s.Expect(err).NotTo(HaveOccurred())
	resources = create(
		s, strings.ReplaceAll(testdata(s, "resources"), "$PAYLOAD", base64.StdEncoding.EncodeToString(payload)),
	)
	for _, name := range u.resources {
		resources = append(resources, create(s, testdata(s, name))...)
	}
	for _, name := range append([]string{"policies"}, u.policies...) {
		policies = append(policies, create(s, testdata(s, name))...)
	}
	return resources, policies
}

func testdata(s *e2e.Scope, name string) string {
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	s.Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// create returns the objects of a manifest as they were stored, generated names included.
func create(s *e2e.Scope, text string) []*unstructured.Unstructured {
	inputs := manifest.Read([]string{manifest.Stdin}, strings.NewReader(text))
	s.Expect(inputs.Problems).To(BeEmpty())
	var created []*unstructured.Unstructured
	for _, object := range inputs.Objects {
		if namespaced, _ := s.Client.IsObjectNamespaced(object.Unstructured); namespaced && object.GetNamespace() == "" {
			object.SetNamespace(s.Namespace)
		}
		s.Expect(s.Client.Create(s.T.Context(), object.Unstructured, client.FieldValidation("Strict"))).To(Succeed())
		created = append(created, object.Unstructured)
	}
	return created
}

// reference names an object as kubectl does.
func reference(object *unstructured.Unstructured) string {
	return object.GetKind() + "." + object.GroupVersionKind().Group + "/" + object.GetName()
}

func awaitConverged(s *e2e.Scope, objects []*unstructured.Unstructured) {
	for _, object := range objects {
		switch {
		// An exception has no status, and no node suits the busy engine.
		case object.GetKind() == "PolicyException", object.GetKind() == "LMCacheEngine" && object.GetName() == "busy":
		case object.GetNamespace() == packageNamespace:
			s.In(s.T, packageNamespace).AwaitReady(reference(object))
		default:
			s.AwaitReady(reference(object))
		}
	}
	s.Settle()
	s.In(s.T, packageNamespace).Settle()
}

// awaitPasses waits until the leader has passed over as many resources of each kind as are
// stored, and has none left in its queues.
func awaitPasses(s *e2e.Scope, resources []*unstructured.Unstructured) {
	counts := map[string]int{}
	for _, resource := range resources {
		counts[resource.GetKind()]++
	}
	for kind, count := range counts {
		s.Eventually(s.Passes).WithArguments(kind).Should(BeNumerically(">=", count), kind)
	}
	s.AwaitIdle()
}

// expectStillOwned deletes the resources. What the release made for them must go, apart from what is to be retained.
func expectStillOwned(s *e2e.Scope, resources []*unstructured.Unstructured) {
	retained := []any{"cache", "datanode-rich-standalone-0", HavePrefix("data-journal-"), HavePrefix("data-journal-")}
	for _, resource := range resources {
		s.Expect(s.Client.Delete(s.T.Context(), resource)).To(Succeed())
		if resource.GetName() == "faulty" {
			retained = append(retained, "datanode-faulty-standalone-0")
		}
	}
	names := func(scope *e2e.Scope, types string) func() []string {
		return func() []string {
			return strings.Fields(scope.Run("get", types, "-o", "jsonpath={.items[*].metadata.name}"))
		}
	}
	s.Eventually(
		names(s, "gts,lmc,persistence,workloadmonitors,workloads,statefulsets,daemonsets,podmonitors,servicemonitors"),
	).Should(BeEmpty())
	s.Eventually(names(s, "configmaps,secrets,services")).
		Should(ConsistOf("kube-root-ca.crt", "login", "store", "tls", "cache"))
	s.Eventually(names(s, "persistentvolumeclaims")).Should(ConsistOf(retained...))
	s.Eventually(
		names(s.In(s.T, packageNamespace), "servicepackages,deployments,daemonsets,statefulsets,serviceaccounts"),
	).Should(ConsistOf("default"))
	s.Eventually(names(s, "clusterroles,clusterrolebindings")).ShouldNot(ContainElement(MatchRegexp("beacon|busy")))
	s.Eventually(s.Field("nodes", "{.items[*].metadata.labels}")).ShouldNot(MatchRegexp("journal|busy"))
}
