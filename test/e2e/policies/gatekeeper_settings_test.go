package policies_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const ignoreLabel = "admission.gatekeeper.sh/ignore"

func (w widgets) constraint(kind string) string {
	return constraint(kind, "kinds: [{apiGroups: ["+w.group+"], kinds: [Widget]}]")
}

func TestATemplateOnDeletesStillGuardsThem(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Apply(w.widget("kept", "keep: true") + "---\n" + w.widget("other", ""))
	imported(w.Scope, w.constraint("Keep"),
		template(
			"Keep", `violation[{"msg": "is kept"}] { input.review.operation == "DELETE"; input.review.oldObject.spec.keep }`,
		))

	w.Eventually(tried(w.Scope, "delete", "widgets."+w.group, "kept", "--dry-run=server")).
		Should(ContainSubstring("is kept [keep-c/violation]"))
	w.Run("delete", "widgets."+w.group, "other")
}

func TestEachExemptionHoldsForItsOwnProcess(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	ignored, unaudited, unsynced := suite.Scope(t), suite.Scope(t), suite.Scope(t)
	w.Apply(w.widget("first", "host: a"))
	unaudited.Apply(w.widget("clash", "host: a"))
	unsynced.Apply(w.widget("standby", "host: b"))
	sh := imported(w.Scope, w.constraint("Taken"), template("Taken", fmt.Sprintf(`violation[{"msg": "is taken"}] {
  data.inventory.namespace[_]["%s/v1"].Widget.first.spec.host == input.review.object.spec.host
  input.review.name != "first"
}
violation[{"msg": "is on standby"}] { data.inventory.namespace[_]["%[1]s/v1"].Widget.standby }`, w.group)),
		fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s: a}}}", ignored.Namespace,
			ignoreLabel),
		fmt.Sprintf(`{apiVersion: config.gatekeeper.sh/v1alpha1, kind: Config, metadata: {name: config}, spec: {match: [
  {processes: [audit], excludedNamespaces: [%s]}, {processes: [sync], excludedNamespaces: [%s]}]}}`,
			unaudited.Namespace, unsynced.Namespace))

	w.AwaitReady("policy/taken-c")
	w.Eventually(reply(unaudited, w.widget("second", "host: a"))).
		Should(ContainSubstring("has 1 problem:\n  (object): is taken"))
	w.Apply(w.widget("second", "host: b"))
	ignored.Apply(w.widget("exempt", "host: a"))
	w.Eventually(report(ignored)).Should(Equal("exempt violation"))
	w.Eventually(w.Field("policy/taken-c", "{.status.violations}")).Should(Equal("1"))
	audited, _ := sh.Shell("upfront audit -n " + unaudited.Namespace)
	w.Expect(audited).NotTo(ContainSubstring("is taken"))
	audited, _ = sh.Shell("upfront audit -n " + ignored.Namespace)
	w.Expect(audited).To(ContainSubstring("is taken"))

	// Nothing guards the label any more, so it must not be a way out.
	w.Run("label", "namespace", w.Namespace, ignoreLabel+"=a")
	w.Refused(w.widget("third", "host: a"))
}

func TestImportReadsTheSettingsOfACluster(t *testing.T) {
	sh := suite.Scope(t).Terminal()
	sh.InstallCRD("templates.gatekeeper.sh/v1", "ConstraintTemplate")
	sh.InstallCRD("constraints.gatekeeper.sh/v1beta1", "Bound")
	scoped := `enforcementAction: scoped, scopedEnforcementActions: [{action: deny,
  enforcementPoints: [{name: vap.k8s.io}]}], match:`
	bound := strings.Replace(constraint("Bound", `kinds: [{apiGroups: [absent.example.com], kinds: [Absent]}]`), "match:",
		scoped, 1)
	manifests := strings.Join([]string{
		strings.Replace(template("Bound", `violation[{"msg": "m"}] { true }`), "rego:",
			"code: [{engine: K8sNativeValidation}], rego:", 1),
		bound, strings.Replace(bound, "name: c", "name: unbound", 1),
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding,
  metadata: {name: gatekeeper-bound-c},
  spec: {policyName: gatekeeper-bound, paramRef: {name: c, parameterNotFoundAction: Allow},
    validationActions: [Deny]}}`,
		// No request fits its rule, so it is never called.
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: gatekeeper},
  webhooks: [{
  name: validation.gatekeeper.sh, clientConfig: {service: {name: absent, namespace: absent}}, sideEffects: None,
    admissionReviewVersions: [v1],
  namespaceSelector: {matchExpressions: [{key: ` + ignoreLabel + `, operator: DoesNotExist}]},
  rules: [{apiGroups: [absent.example.com], apiVersions: ["*"], resources: ["*"], operations: [CREATE, DELETE]}]}]}`,
	}, "\n---\n")
	sh.Apply(manifests)
	defer sh.Try(manifests, "delete", "-f", "-") //nolint:errcheck // The suite's cluster is thrown away.
	sh.Run("label", "namespace", sh.Namespace, ignoreLabel+"=a")
	defer sh.Run("label", "namespace", sh.Namespace, ignoreLabel+"-")

	sh.Expect(sh.Must("upfront policy import --cluster 2>warnings.txt")).To(And(
		MatchRegexp(`name: bound-c\nspec:\n  failurePolicy: Fail\n( .*\n)* +- %s\n( .*\n)* +- CREATE\n +- DELETE\n`+
			`  mode: enforce`, sh.Namespace),
		MatchRegexp(`name: bound-unbound\n(.+\n)*  mode: audit`),
	))
}
