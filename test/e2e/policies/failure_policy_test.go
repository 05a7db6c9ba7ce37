package policies_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

func TestAnOutageRefusesOnlyWhereAPolicyFailsClosed(t *testing.T) {
	w := newWidgets(t)
	named, patterned := suite.Scope(t), suite.In(t, w.Namespace+"-a")
	closed := func(namespaces string) string {
		return strings.Replace(w.matching("namespaces: ["+namespaces+"]", always), "name: "+w.group, "name: closed."+w.group,
			1)
	}
	imported(w.Scope, w.constraint("Small"),
		template("Small", `violation[{"msg": "is big"}] { input.review.object.spec.size > 10 }`))
	defer w.Run("delete", "policy", "closed."+w.group)
	small, big := w.widget("w", "size: 1"), w.widget("w", "size: 11")

	// A name goes into the webhook's selector, and a pattern into its condition.
	for namespaces, inside := range map[string]*e2e.Scope{named.Namespace: named, w.Namespace + "-*": patterned} {
		enforce(inside, closed(namespaces), small)
		w.Eventually(reply(inside, big)).Should(ContainSubstring("has 2 problems"))
		w.Eventually(reply(w.Scope, big)).Should(ContainSubstring("is big"))
		w.Run("wait", "--for=condition=InForce", "policy/closed."+w.group)
		suite.Restart(t, func() {
			w.Eventually(reply(inside, small)).Should(ContainSubstring("failed calling webhook"))
			w.Apply(big, "--dry-run=server")
		})
	}
}

func TestRegoThatFailsRefusesWhateverTheFailurePolicy(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	imported(w.Scope, w.constraint("Broken"),
		template("Broken", `violation[{"msg": input.review.object.spec.size}] { true }`))
	w.Eventually(reply(w.Scope, w.widget("w", "size: 1"))).
		Should(And(ContainSubstring(denied), ContainSubstring("is not a string")))
}
