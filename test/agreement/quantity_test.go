package agreement_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestRegoReadsQuantitiesAsKubernetesDoes(t *testing.T) {
	g := NewWithT(t)
	var texts []any
	for _, number := range []string{"0", "1", "+12", "-3", "007", "1.5", ".5", "5.", "1.2.3", "1 "} {
		for _, suffix := range []string{
			"", "m", "u", "k", "K", "M", "G", "E", "Ki", "Gi", "gi", "GB", "e3", "E-2", "e+1", "e", "e1.5",
		} {
			texts = append(texts, number+suffix)
		}
	}
	var parsed map[string]float64
	result := evaluate(t, "{text: quantity.parse(text) | some text in input.object.texts}", map[string]any{"texts": texts})
	g.Expect(json.Unmarshal([]byte(result), &parsed)).To(Succeed())
	for _, text := range texts {
		if quantity, err := resource.ParseQuantity(text.(string)); err != nil {
			g.Expect(parsed).NotTo(HaveKey(text))
		} else {
			want := quantity.AsApproximateFloat64()
			g.Expect(parsed).To(HaveKeyWithValue(text, BeNumerically("~", want, max(want, -want)*1e-12)))
		}
	}
}
