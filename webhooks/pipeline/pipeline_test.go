package pipeline

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
)

const widgetPolicy = `package widget
spec := input.object.spec
defaults contains {"path": ["spec"], "value": {"size": 1, "limits": {"low": 1, "high": 9007199254740993}}}
defaults contains {"path": ["spec", "parts", i, "colour"], "value": "red"} if some i, _ in spec.parts

needs.documents.config := {"path": ["spec", "config"], "format": "toml"}
needs.secrets.login := {"path": ["spec", "config"], "name": input.facts.documents.config.value.secret}
needs.access.grant := {"verb": "get", "resource": "things"} if spec.grant
needs.objects.peek := {"apiVersion": "v1", "kind": "Secret"} if spec.peek

deny["size"] contains {"path": ["spec", "size"], "message": "too big"} if spec.size > 10
deny["negative"] contains {"path": ["spec", "config"], "key": [key], "message": "negative"} if {
	some key, value in input.facts.documents.config.value
	is_number(value)
	value < 0
}
deny["absent"] contains {"path": ["spec", "config"], "message": "absent"} if input.facts.secrets.login.exists == false
deny["forbidden"] contains {"path": ["spec", "grant"], "message": "forbidden"} if {
	spec.grant
	not input.facts.access.grant.allowed
}
`

// source has no Secret, cannot read the one named "broken", never reads "hangs",
// does not know "unknown", and grants nothing.
type source struct{ facts.Source }

func (source) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	switch need.Name {
	case "broken":
		return &contract.Secret{}, errors.New("the read failed")
	case "hangs":
		<-ctx.Done()
		return nil, context.Cause(ctx)
	case "unknown":
		return nil, nil //nolint:nilnil // A nil fact is unknown.
	}
	return &contract.Secret{}, nil
}

func (source) Kind(context.Context, contract.KindNeed) (*contract.Kind, error) {
	return &contract.Kind{}, nil
}

func (source) Access(context.Context, authenticationv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	return &contract.Access{}, nil
}

func widgetGuard(t *testing.T) *Guard {
	t.Helper()
	policy, err := engine.Compile(
		engine.Source{Package: "widget", Modules: map[string]string{"w.rego": widgetPolicy}, Data: map[string]any{}},
	)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return &Guard{Rules: Rego(policy), Match: Match{SpecOnly: true}, Waivers: []Step{WhileDeleting, Ratchet}}
}

func widget(t *testing.T, spec string) *unstructured.Unstructured {
	t.Helper()
	if spec == "" {
		return nil
	}
	object := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal([]byte("{apiVersion: a/v1, kind: Widget, spec: {"+spec+"}}"), object)).To(Succeed())
	return object
}

func TestVerdicts(t *testing.T) {
	guard := widgetGuard(t)
	for name, example := range map[string]struct {
		old, spec string
		class     Class
		want      []string
	}{
		"a need that depends on a fact":   {spec: `config: "secret = 'a'"`, want: []string{"error absent"}},
		"an unknown fact":                 {spec: `config: "secret = 'unknown'"`, want: []string{"warning not-checked"}},
		"an unchanged spec":               {old: `size: 11, grant: true`, spec: `size: 11, grant: true, limits: {low: 1}`},
		"an old fault":                    {old: `size: 11`, spec: `size: 11, a: 1`, want: []string{"warning size"}},
		"an old fault with another value": {old: `size: 11`, spec: `size: 12`, want: []string{"error size"}},
		"an old fault, judged afresh": {
			old: `size: 11`, spec: `size: 11`, class: FirstAdmission, want: []string{"error size"},
		},
		"an old key in an edited document": {
			old: `config: "a = -1"`, spec: `config: "b = -1\na = -1"`, want: []string{"error negative", "warning negative"},
		},
		"an old access check": {
			old: `grant: true`, spec: `grant: true, a: 1`, want: []string{"error forbidden"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			findings, err := (&Pipeline{Facts: source{}}).Judge(
				t.Context(),
				Request{
					Guards:    []*Guard{guard},
					Object:    widget(t, example.spec),
					OldObject: widget(t, example.old),
					Class:     example.class,
				},
			)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(summary(findings)).To(Equal(example.want))
		})
	}
}

func summary(findings finding.List) (lines []string) {
	for _, f := range findings {
		lines = append(lines, string(f.Severity)+" "+f.Rule)
	}
	return lines
}

func TestOnlyAnAccessCheckRefusesADeletingObject(t *testing.T) {
	object := widget(t, `size: 11, grant: true`)
	object.Object["metadata"] = map[string]any{"deletionTimestamp": "2020-01-01T00:00:00Z"}
	findings, err := (&Pipeline{Facts: source{}}).Judge(
		t.Context(),
		Request{Guards: []*Guard{widgetGuard(t)}, Object: object, OldObject: widget(t, "a: 1")},
	)
	NewWithT(t).Expect(summary(findings), err).To(Equal([]string{"error forbidden", "warning size"}))
}

func TestThereIsNoVerdictWithoutTheFacts(t *testing.T) {
	for spec, message := range map[string]string{
		`config: "secret = 'broken'"`: `checking Secret "broken": the read failed`,
		`peek: true`:                  "cannot read Secrets as objects",
	} {
		_, err := (&Pipeline{Facts: source{}}).Judge(
			t.Context(),
			Request{Guards: []*Guard{widgetGuard(t)}, Object: widget(t, spec)},
		)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(message)))
	}
}

func TestAFailedReadCostsOnlyTheRulesThatNeedIt(t *testing.T) {
	for _, name := range []string{"broken", "hangs"} {
		synctest.Test(t, func(t *testing.T) {
			g, guard := NewWithT(t), widgetGuard(t)
			var reported error
			guard.Mode = Mode{FailOpen: true, Timeout: time.Second, OnError: func(err error) { reported = err }}
			request := Request{Guards: []*Guard{guard}, Object: widget(t, `size: 11, config: "secret = '`+name+`'"`)}
			findings, err := (&Pipeline{Facts: source{}}).Judge(t.Context(), request)
			g.Expect(summary(findings), err).To(Equal([]string{"error size", "warning not-checked"}))
			g.Expect(findings[1].Unknown).To(Equal(finding.ReadFailed))
			g.Expect(reported).To(HaveOccurred())

			// An audit gets the cause too, so that it tries again.
			request.Audited = true
			findings, err = (&Pipeline{Facts: source{}}).Judge(t.Context(), request)
			g.Expect(summary(findings)).To(ContainElement("error size"))
			g.Expect(err).To(HaveOccurred())
		})
	}
}

func TestAReadThatFailsOnlyForTheStoredObjectSoftensTheVerdict(t *testing.T) {
	guard := widgetGuard(t)
	guard.Mode.FailOpen = true
	for secret, want := range map[string]string{"broken": "error size", "fine": "warning size"} {
		request := Request{
			Guards:    []*Guard{guard},
			Object:    widget(t, `size: 11, config: "secret = '`+secret+`'"`),
			OldObject: widget(t, `size: 1, config: "secret = 'broken'"`),
		}
		findings, err := (&Pipeline{Facts: source{}}).Judge(t.Context(), request)
		NewWithT(t).Expect(summary(findings), err).To(ContainElement(want), secret)
	}
}

func TestNoRuleRunsOnAnAccessCheckThatHasFailed(t *testing.T) {
	guard := widgetGuard(t)
	guard.Mode.FailOpen = true
	request := Request{Guards: []*Guard{guard}, Object: widget(t, "size: 11, grant: true")}
	findings, err := (&Pipeline{Facts: &rights{allowed: []string{"nothing answers"}}}).Judge(t.Context(), request)
	NewWithT(t).Expect(summary(findings), err).To(ConsistOf("warning not-checked"))
}

func TestAFailedWaiverRefusesNothingAndHidesNothing(t *testing.T) {
	guard := widgetGuard(t)
	guard.Mode.FailOpen = true
	guard.Waivers = []Step{func(context.Context, *Judgment) error { return errors.New("no history") }}
	request := Request{Guards: []*Guard{guard}, Object: widget(t, "size: 11")}
	findings, err := (&Pipeline{Facts: source{}}).Judge(t.Context(), request)
	NewWithT(t).Expect(summary(findings), err).To(ConsistOf("warning size", "warning not-checked"))
}

func TestDefaultsOnlyAddAndOnlyOnce(t *testing.T) {
	g, guard := NewWithT(t), widgetGuard(t)
	object := widget(t, `size: 0, unknown: kept, limits: {low: null}, parts: [{}, {colour: ""}, text]`)
	g.Expect(guard.setDefaults(t.Context(), &Request{}, object)).To(ConsistOf(
		And(
			HaveField("Path", "/spec/limits/high"),
			HaveField("Value", int64(9007199254740993)),
		),
		HaveField("Path", "/spec/parts/0/colour"),
	))
	g.Expect(object).To(Equal(widget(t,
		`size: 0, unknown: kept, limits: {low: null, high: 9007199254740993}, parts: [{colour: red}, {colour: ""}, text]`)))
	g.Expect(guard.setDefaults(t.Context(), &Request{}, object)).To(BeEmpty())
}
