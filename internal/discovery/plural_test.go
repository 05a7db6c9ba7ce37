package discovery

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAResourceIsGuessedAsItsKindsPlural(t *testing.T) {
	for kind, want := range map[string]string{
		"Widget": "widgets", "Ingress": "ingresses", "Policy": "policies", "Gateway": "gateways", "Sandbox": "sandboxes",
		"Elasticsearch": "elasticsearches", "Endpoints": "endpoints", "Prometheus": "prometheuses",
		"Redis": "redis", "Index": "indices",
		"Analysis": "analyses", "Alias": "aliases", "SecurityContextConstraints": "securitycontextconstraints", Any: Any,
	} {
		NewWithT(
			t,
		).Expect(GuessResource(schema.GroupKind{Group: "a", Kind: kind})).
			To(Equal(schema.GroupResource{Group: "a", Resource: want}))
	}
}
