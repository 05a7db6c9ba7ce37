package deployment_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

const wordyPolicy = `---
apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: %[1]s}
spec:
  mode: %[1]s
  match: {kinds: [{apiVersion: apps/v1, kind: Deployment}], namespaces: [%[2]s]}
  modules:
    policy.rego: |
      package policy
      warn["wordy"] contains {"path": ["spec"], "message": sprintf("%%d %[3]s", [i]), "hint": "mend it"} if {
        some i in numbers.range(1, to_number(input.object.metadata.annotations.count))
      }
`

// strangersWarnings has the API server add long warnings of its own to a labelled Deployment.
const strangersWarnings = `---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: stranger}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {stranger: warns}}
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}]
  validations: [{expression: "false", message: %s}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: stranger}
spec: {policyName: stranger, validationActions: [Warn]}
`

func expectWarningsToSurvive(s *e2e.Scope) {
	s.Run("label", "namespace", s.Namespace, "upfront.dev/catalog=warn")
	s.Apply(fmt.Sprintf(wordyPolicy, "enforce", s.Namespace, strings.Repeat("long ", 70)+"tail") +
		fmt.Sprintf(wordyPolicy, "warn", s.Namespace, strings.Repeat("wide ", 70)+"end") +
		fmt.Sprintf(strangersWarnings, strings.Repeat("strange ", 450)))
	apply := func(metadata string) func() string {
		return says(s, strings.Replace(brokenDeployment, "{name: web}", "{name: web, "+metadata+"}", 1), "apply", "-f", "-")
	}
	fromEach := And(ContainSubstring("; mend it [enforce/wordy]\n"), ContainSubstring("; mend it [warn/wordy]\n"),
		ContainSubstring("[secret-missing]\n"))

	s.Eventually(apply(`annotations: {count: "1"}`)).
		Should(And(fromEach, ContainSubstring("long tail\n"), ContainSubstring("wide end\n")))

	// Every finding is listed or counted, so no webhook has used up another's room.
	output := apply(`annotations: {count: "50"}`)()
	s.Expect(output).To(fromEach)
	for _, policy := range []string{"enforce", "warn"} {
		s.Expect(output).To(ContainSubstring("and %d more warnings", 50-strings.Count(output, "["+policy+"/wordy]")))
	}

	// The stranger's warning is cut, which shows that the API server has cut all that were too long.
	s.Eventually(apply(`annotations: {count: "2"}, labels: {stranger: warns}`)).
		Should(And(fromEach, MatchRegexp(`(?m)^Warning: Validation failed.{239}$`)))
}
