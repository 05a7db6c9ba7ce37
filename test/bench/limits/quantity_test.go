package limits_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/test/samples"
)

const tiny = `"1e-999999999"`

var (
	tinyVolume = list(1, `{name: tiny, emptyDir: {sizeLimit: `+tiny+`}}`)
	tinyPod    = `{containers: [{name: c, image: a, resources: {limits: {cpu: ` + tiny + `}}}]}`
)

// endlessQuantities would each occupy Kubernetes' parser for hours.
var endlessQuantities = []struct {
	name, kind string
	changes    fields
}{
	{"database-volume", greptime, fields{"spec.base.volumes": tinyVolume}},
	{"database-size", greptime, fields{"spec.datanodeStorage": list(1, `{fs: {storageSize: `+tiny+`}}`)[0]}},
	{"engine-volume", lmcache, fields{"spec.volumes": tinyVolume}},
	{"persistence-overhead", persistence, fields{pod + "overhead": map[string]any{"cpu": "1e999999999"}}},
	{"payload", pack, fields{"workload.deployments": list(1, `{name: d, spec: {template: {spec: `+tinyPod+`}}}`)}},
}

func TestAnEndlessQuantityIsRefusedAndCanBeReplaced(t *testing.T) {
	for _, example := range endlessQuantities {
		t.Run(example.name, func(t *testing.T) {
			g, judge, object := NewWithT(t), samples.NewJudge(t, example.kind), build(t, example.kind, example.changes)
			findings, err := judge.Verdict(t.Context(), object, nil)
			g.Expect(findings.Only(finding.Error), err).To(ContainElement(HaveField("String()", MatchRegexp("quantity|size"))))
			// The reconciler decodes what was stored without admission in the same way.
			_, _, err = judge.Guard.CRD.Renderer.Preview(object)
			g.Expect(err).To(MatchError(ContainSubstring("three digits in its exponent")))
			g.Expect(judge.Verdict(t.Context(), build(t, example.kind, nil), object)).Error().NotTo(HaveOccurred())
		})
	}
}

func BenchmarkEndlessQuantity(b *testing.B) {
	for _, example := range endlessQuantities {
		judge, object := samples.NewJudge(b, example.kind), build(b, example.kind, example.changes)
		b.Run(example.name, func(b *testing.B) { measure(b, judge, object) })
	}
}
