package engine

import (
	"bytes"
	"compress/gzip"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/policies/engine/regoplan"
)

func trusted(rules string) Source {
	return Source{
		Modules: map[string]string{"p.rego": "package p\n" + rules},
		Data:    map[string]any{"word": "m"},
		Trusted: true,
	}
}

func precompiled(t *testing.T, source Source) []byte {
	t.Helper()
	var file bytes.Buffer
	zip := gzip.NewWriter(&file)
	NewWithT(t).Expect([]error{Precompile(zip, source), zip.Close()}).To(HaveEach(Succeed()))
	return file.Bytes()
}

func TestAPrecompiledPolicyIsTheSamePolicy(t *testing.T) {
	source := trusted(`
needs.configmaps.a := {"name": "a", "path": ["name"]}

# METADATA
# title: A title
deny["a"] contains {"path": ["a"], "message": concat("", [data.word, input.object.name])}`)
	withEachEvaluator(t, func(t *testing.T) {
		t.Helper()
		g := NewWithT(t)
		want, err := Compile(source)
		g.Expect(err).NotTo(HaveOccurred())
		saved := withPrecompiled(source, precompiled(t, source))
		g.Expect(IsPrecompiled(saved)).To(BeTrue())
		got, err := Compile(saved)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(answer(t, got, "name")).To(Equal("mname"))
		g.Expect(got.Rules()).To(And(Equal(want.Rules()), ConsistOf(HaveField("Title", "A title"))))
		g.Expect(Declared(saved)).To(Equal(want.Rules()))
		g.Expect(got.ObjectReads()).To(And(Equal(want.ObjectReads()), HaveLen(1)))
		g.Expect(got.HasDefaults()).To(BeFalse())
	})
}

func TestAnEditedPolicyIsCompiledAgain(t *testing.T) {
	g := NewWithT(t)
	edited := withPrecompiled(
		trusted(`deny["a"] contains {"path": ["a"], "message": "edited"}`),
		precompiled(t, trusted(denies)),
	)
	g.Expect(IsPrecompiled(edited)).To(BeFalse())
	policy, err := Compile(edited)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(answer(t, policy, "name")).To(Equal("edited"))
}

func TestOPAStandsInForPlansThatCannotBeRead(t *testing.T) {
	g, source := NewWithT(t), trusted(denies)
	file := precompiled(t, source)
	damaged := withPrecompiled(source, file[:len(file)-20])
	g.Expect(IsPrecompiled(damaged)).To(BeTrue())
	policy, err := Compile(damaged)
	g.Expect(err).NotTo(HaveOccurred())
	Preload(policy)
	g.Expect(answer(t, policy, "name")).To(Equal("m"))
}

func TestAPrecompiledPolicysErrorHasItsPlace(t *testing.T) {
	g, source := NewWithT(t), trusted(denies+` if to_number(input.object.text) > 0`)
	policy, err := Compile(withPrecompiled(source, precompiled(t, source)))
	g.Expect(err).NotTo(HaveOccurred())
	input, err := policy.Input(Review{Object: map[string]any{"text": "canary"}})
	g.Expect(err).NotTo(HaveOccurred())
	_, err = policy.Findings(t.Context(), input)
	g.Expect(err).To(MatchError("p.rego:2: eval_builtin_error: to_number cannot take its arguments"))
}

func TestWhatAPlanCannotRunIsNotPrecompiled(t *testing.T) {
	err := Precompile(&bytes.Buffer{}, trusted(denies+` if { not {"a": input.a} = {"b": 1} }`))
	NewWithT(t).Expect(err).To(MatchError(regoplan.ErrUnsupported))
}

func withPrecompiled(source Source, compressed []byte) Source {
	source.Precompiled = compressed
	return source
}
