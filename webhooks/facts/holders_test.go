package facts

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

// keyed has a Secret with the key "password" and a ConfigMap with the key "theme", whatever their names.
type keyed struct {
	Source

	privileged bool
}

func (k keyed) Secret(context.Context, contract.SecretNeed) (*contract.Secret, error) {
	origin := contract.Origin{Privileged: k.privileged}
	return &contract.Secret{Exists: true, Keys: []string{"password"}, Origin: origin}, nil
}

func (k keyed) Objects(_ context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	item := map[string]any{
		"metadata": map[string]any{"namespace": need.Namespace, "name": "listed"}, "binaryData": map[string]any{"theme": ""},
	}
	return &contract.Objects{Items: []map[string]any{item}, Privileged: k.privileged}, nil
}

func TestAHintIsPrivateIfItTellsOfWhatUpfrontHasRead(t *testing.T) {
	needs := contract.Needs{
		Secrets:    map[string]contract.SecretNeed{"a": {Namespace: "vault", Name: "db"}},
		ConfigMaps: map[string]contract.ConfigMapNeed{"a": {Name: "app"}},
		Objects:    map[string]contract.ObjectsNeed{"a": contract.ObjectNeed(contract.ConfigMapKind, "other", "")},
	}
	secret := finding.Subject{Kind: "Secret", Namespace: "vault", Name: "db"}
	named := finding.Subject{Kind: "ConfigMap", Namespace: "shop", Name: "app"}
	listed := finding.Subject{Kind: "ConfigMap", Namespace: "other", Name: "listed"}
	for name, example := range map[string]struct {
		usersOwn  bool
		suggested string
		says      []finding.Subject
		want      []finding.Subject
	}{
		"a Secret's key":          {suggested: "password", want: []finding.Subject{secret}},
		"that key in other case":  {suggested: "PASSWORD", want: []finding.Subject{secret}},
		"a key of two ConfigMaps": {suggested: "theme", want: []finding.Subject{named, listed}},
		"another word":            {suggested: "http"},
		"what a rule has marked": {
			says: []finding.Subject{{Kind: "ConfigMap", Name: "app"}}, want: []finding.Subject{named},
		},
		"the user's own reads": {usersOwn: true, suggested: "password", says: []finding.Subject{named}},
	} {
		t.Run(name, func(t *testing.T) {
			g, set := NewWithT(t), newSet(keyed{privileged: !example.usersOwn})
			set.object.SetNamespace("shop")
			g.Expect(set.Gather(t.Context(), needs)).To(BeTrue())
			f := finding.Finding{
				Hint:    "plain",
				Private: &finding.Private{Hint: "better", Suggested: example.suggested, Holders: example.says},
			}
			set.Classify(&f)
			if example.want == nil {
				g.Expect(f).To(Equal(finding.Finding{Hint: "better"}))
			} else {
				g.Expect(f).To(And(HaveField("Hint", "plain"), HaveField("Private.Holders", ConsistOf(example.want))))
			}
		})
	}
}
