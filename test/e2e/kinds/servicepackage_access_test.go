package kinds_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const author = `{verbs: [get, create, patch], apiGroups: [core.kappital.io], resources: [servicepackages]}`

// grant gives exactly these rights to the user who has the package's name.
func (p pack) grant(rules ...string) {
	p.T.Helper()
	p.Apply(p.named(fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: NAME}
rules: [%s]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: NAME}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: NAME}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: NAME}]`, strings.Join(append(rules, author), ", "))))
}

// submit suits Eventually, since the API server learns of new rights with a lag.
func (p pack) submit(manifest string) func() string {
	return func() string {
		output, _ := p.Try(manifest, "apply", "-f", "-", "--as", p.name)
		return output
	}
}

func rule(verbs, group, resources string) string {
	return fmt.Sprintf("{verbs: [%s], apiGroups: [%q], resources: [%q]}", verbs, group, resources)
}

func TestAUserGainsNothingThroughAPackage(t *testing.T) {
	t.Parallel()
	const (
		rbac    = "rbac.authorization.k8s.io"
		onePod  = `{verbs: [get], apiGroups: [""], resources: [pods], resourceNames: [a]}`
		metrics = `{verbs: [get], nonResourceURLs: [/metrics]}`
	)
	accounts := rule("create", "", "serviceaccounts")
	for name, test := range map[string]struct{ payload, tooLittle, enough, says string }{
		"named":       {account("NAME", onePod), rule("list", "", "pods"), onePod, "get pods named a"},
		"unnamed":     {account("NAME", readPods), onePod, readPods, "get pods;"},
		"subresource": {account("NAME", rule("get", "", "pods/log")), readPods, rule("get", "", "*/log"), "get pods/log"},
		"wildcard":    {account("NAME", rule("get", "", "*")), readPods, rule("get", "*", "*"), "get *;"},
		"url":         {account("NAME", metrics), rule("get", "*", "*"), metrics, "get /metrics"},
		"delegation": {
			account("NAME", readPods), rule("escalate", rbac, "clusterroles"), rule("escalate, bind", rbac, "clusterroles"),
			"[rbac-escalation]",
		},
		"crd": {
			crd("type: object"), rule("create", "*", "customresourcedefinitions"), rule("create, update", "*",
				"customresourcedefinitions"),
			"[crd-escalation]",
		},
		"workload": {
			workload("statefulSets", ""), rule("create", "apps", "deployments"), rule("create", "apps", "statefulsets"),
			"[workload-escalation]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPack(t, "user-"+name)
			submit := p.submit(p.manifest("1", test.payload))
			p.grant(accounts, test.tooLittle)
			p.Eventually(submit).Should(And(ContainSubstring("has 1 problem"), ContainSubstring(test.says)))
			p.grant(accounts, test.enough)
			p.Eventually(submit).Should(HaveSuffix("created"))
			p.AwaitReady(p.object)
		})
	}
}

func TestAnUpdateTakesEveryRightButUninstallingNone(t *testing.T) {
	t.Parallel()
	p := newPack(t, "editor")
	p.install("1", account("NAME", readPods))
	p.grant(rule("create", "*", "*"))
	edited := p.manifest("2", account("NAME", readPods), workload("deployments", "serviceAccountName: NAME"))
	p.Eventually(p.submit(edited)).
		Should(And(ContainSubstring("denied the request"), ContainSubstring("[rbac-escalation]")))
	p.Expect(p.submit(p.manifest("", account("NAME", readPods)))()).To(HaveSuffix("configured"))
	p.Eventually(p.state).Should(Equal("Deleted//"))
	p.Expect(p.Refused(p.manifest("1", account("NAME", readPods)), "--as", p.name)).
		To(ContainSubstring("[rbac-escalation]"))
}
