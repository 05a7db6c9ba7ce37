package webhookconfig

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

const exampleWebhooks = `
webhooks:
- name: by-service
  clientConfig: {service: {name: upfront, path: /validate}}
  rules: [{resources: [pods]}]
  namespaceSelector: {matchLabels: {of: namespace}}
  objectSelector: {matchLabels: {of: object}}
- name: without-path
  clientConfig: {service: {name: upfront}}
- name: without-service`

func configurations(t *testing.T) []client.Object {
	t.Helper()
	pair := Pair("upfront")
	NewWithT(t).Expect(pair).To(And(HaveLen(2), HaveEach(HaveField("Name", "upfront"))))
	NewWithT(t).Expect(pair[0]).NotTo(BeAssignableToTypeOf(pair[1]))
	for _, configuration := range pair {
		NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(exampleWebhooks), configuration)).To(Succeed())
	}
	return pair
}

func TestBothKindsOfConfigurationReadAlike(t *testing.T) {
	for _, configuration := range configurations(t) {
		NewWithT(t).Expect(Webhooks(configuration)).To(HaveExactElements(
			And(
				HaveField("Name", "by-service"), HaveField("Path()", "/validate"),
				HaveField("Rules", ConsistOf(HaveField("Resources", ConsistOf("pods")))),
				HaveField("NamespaceSelector.MatchLabels", HaveKeyWithValue("of", "namespace")),
				HaveField("ObjectSelector.MatchLabels", HaveKeyWithValue("of", "object")),
			),
			And(HaveField("Name", "without-path"), HaveField("Path()", "")),
			And(HaveField("Name", "without-service"), HaveField("Path()", "")),
		), "%T", configuration)
	}
}

func TestAChangeOfAWebhookChangesItsConfiguration(t *testing.T) {
	for _, configuration := range configurations(t) {
		Webhooks(configuration)[1].ClientConfig.CABundle = []byte("bundle")
		bundle := func(want string) OmegaMatcher { return HaveField("ClientConfig.CABundle", BeEquivalentTo(want)) }
		NewWithT(t).Expect(configuration).
			To(HaveField("Webhooks", HaveExactElements(bundle(""), bundle("bundle"), bundle(""))))
	}
}
