package catalog_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/suggest"
)

func TestTheGuidesWorkAsWritten(t *testing.T) {
	t.Parallel()
	suite.Scope(t).Terminal().Follow("guides/declarations.md", "## A Policy of declarations")
	suite.Scope(t).Terminal().Follow("guides/catalog.md", "## Modes")
	suite.Scope(t).Terminal().Follow("guides/enforcing.md", "## Under Flux")
	suite.Scope(t).Terminal().Follow("guides/getting-started.md", "")
	suite.Scope(t).Terminal().Follow("guides/how-it-works.md", "## The pipeline")
}

func declaring(name, declarations string) string {
	return together(fmt.Sprintf(`{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: %[1]s},
  spec: {match: {kinds: [{apiVersion: %[1]s.example.com/v1, kind: Thing}]}, %[2]s}}`, name, declarations))
}

func TestABadDeclarationIsRefusedWithItsFieldAndItsFix(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	formats := suggest.OneOf(language.Formats())
	s.Expect(s.Refused(declaring("bad", `references: [{path: "spec.a[0]", kind: secret}], documents: [{path: spec.b}]`))).
		To(Equal(`Policy "bad" has 3 problems:
  spec.documents[0].format: is required; write ` + formats + ` [declaration]
  spec.references[0].kind: "secret" is not a kind; did you mean "Secret"? [declaration]
  spec.references[0].path: "spec.a[0]" is not a path: a list's items are written [*]; ` +
			`write it like spec.endpoints[*].token [declaration]`))
	s.Expect(s.Apply(together(`{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: typo}, spec: {
  match: {kinds: [{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone}]},
  references: [{path: spec.tls.secretNmae, kind: Secret}]}}`), "--dry-run=server")).
		To(ContainSubstring(
			`spec.references[0].path: the schema of GreptimeDBStandalone has no spec.tls.secretNmae; did you mean "secretName"?`,
		))
}

// It is not parallel: until its role is aggregated, its writer cannot be read, and no absent Secret is refused.
func TestDeclarationsGiveOneVerdictInTheWebhookTheAuditAndCheck(t *testing.T) {
	s := suite.Scope(t)
	s.InstallCRD("same.example.com/v1", "Thing")
	prerequisites := together(secret("db", "a"),
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: theme}, data: {theme.toml: "a = ="}}`,
		`{apiVersion: same.example.com/v1, kind: Thing, metadata: {name: writer}, spec: {output: later}}`)
	thing := func(name string) string {
		return together(`{apiVersion: same.example.com/v1, kind: Thing, metadata: {name: ` + name +
			`}, spec: {theme: theme, size: 11, peer: {name: absent},
  logins: [{token: {name: db, key: b}}, {token: {name: later-app, key: a}}], config: "[log]\nlevl = 'a'\nlevel = 3"}}`)
	}
	s.Apply(prerequisites + "\n" + thing("stored"))
	sh := s.Terminal()
	sh.Save("things/policy.rego", "package policy\n"+
		`deny.size contains {"path": ["spec", "size"], "message": "is too big"} if input.object.spec.size > 10`)
	sh.Save("things/policy.yaml", declaring("same", `references: [{path: "spec.**.token", kind: Secret},
    {path: spec.peer, apiVersion: same.example.com/v2, kind: Thing},
  {path: spec.theme, kind: ConfigMap, keys: [theme.toml], format: toml},
    {path: spec.output, kind: Secret, written: true, suffixes: [-app]}],
  documents: [{path: spec.config, format: toml,
    schema: {type: object, properties: {log: {type: object, properties: {level: {type: string}}}}}}]`))
	sh.Must(
		"upfront policy pack --with-role things | kubectl apply -f - && kubectl wait --for=condition=Ready policy/same",
	)
	s.Eventually(dryRun(s, thing("new"), "create", "-f", "-")).Should(ContainSubstring("denied"))

	sh.Save("all.yaml", prerequisites+"\n"+thing("new"))
	checked, _ := sh.Shell("upfront check --complete --policy things all.yaml")
	replied, _ := s.Try(thing("new"), "create", "-f", "-")
	s.Eventually(s.Field("reports.openreports.io", "{.items[*].summary.fail}")).Should(Equal("5"))
	reported := s.Run("get", "reports.openreports.io", "-o", "jsonpath={..message}")
	for _, fault := range []string{
		`spec.config, line 2: log.levl is not a known key; did you mean "level"? [same/document-schema]`,
		`spec.config, line 3: log.level must be of type string, not an integer; put it in quotes [same/document-schema]`,
		`spec.logins[0].token: Secret "db" has no key "b"`,
		`spec.size: is too big [same/size]`,
		`spec.theme: ConfigMap "theme", key "theme.toml", line 1: not valid TOML`,
	} {
		s.Expect([]string{checked, replied, reported}).To(HaveEach(ContainSubstring(fault)))
	}
	for _, warning := range []string{`Thing "writer" is about to write it`, `spec.peer: Thing "absent" does not exist`} {
		s.Expect([]string{checked, replied, reported}).To(HaveEach(ContainSubstring(warning)))
	}
}

func TestAnotherNamespaceTellsAnAuthorOnlyWhatTheyMayRead(t *testing.T) {
	t.Parallel()
	s, other := suite.Scope(t), suite.Scope(t)
	s.InstallCRD("across.example.com/v1", "Thing")
	other.Apply(together(secret("present", "a")))
	s.Run("create", "role", "things", "--verb=create", "--resource=things.across.example.com")
	s.Run("create", "rolebinding", "things", "--role=things", "--user=author")
	s.Apply(declaring("across", "references: [{path: spec.token, kind: Secret}]"))
	naming := func(name string, as ...string) func() string {
		thing := fmt.Sprintf(`{apiVersion: across.example.com/v1, kind: Thing, metadata: {name: a},
  spec: {token: {namespace: %s, name: %s, key: b}}}`,
			other.Namespace, name)
		return dryRun(s, together(thing), append([]string{"create", "--validate=false", "-f", "-"}, as...)...)
	}
	s.Eventually(naming("present")).Should(ContainSubstring(`has no key "b"`))
	s.Expect([]string{naming("present", "--as=author")(), naming("absent", "--as=author")()}).
		To(HaveEach("thing.across.example.com/a created (server dry run)"))
}
