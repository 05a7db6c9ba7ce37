package servicepackage

import (
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/kappital/v1alpha1"
)

func TestACRDIsHealthyOnceItIsServedUnderItsNames(t *testing.T) {
	const established, accepted = "{type: Established, status: 'True'}", "{type: NamesAccepted, status: 'True'}"
	for _, test := range []struct {
		kind, conditions string
		want             v1alpha1.Phase
	}{
		{"Lamp", accepted + ", " + established, v1alpha1.PhaseRunning},
		{"Lamp", accepted, v1alpha1.PhaseUnknown},
		{"Former", accepted + ", " + established, v1alpha1.PhaseUnknown},
		{"Former", "{type: NamesAccepted, status: 'False'}, " + established, v1alpha1.PhaseFailed},
	} {
		g, crd := NewWithT(t), &apiextensionsv1.CustomResourceDefinition{}
		text := "{spec: {names: {kind: Lamp}}, status: {acceptedNames: {kind: " + test.kind + "}, " +
			"conditions: [" + test.conditions + "]}}"
		g.Expect(yaml.Unmarshal([]byte(text), crd)).To(Succeed())
		phase, _ := health([]client.Object{crd})
		g.Expect(phase).To(Equal(test.want), text)
	}
}
