package guards_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/webhooks/guards"
)

func TestEveryRuleSaysWhatWhyAndHow(t *testing.T) {
	g := NewWithT(t)
	groups, err := guards.RuleGroups(builtin.Guards())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(groups).To(HaveEach(HaveField("Rules", HaveEach(And(
		HaveField("Title", Not(BeEmpty())), HaveField("Reason", Not(BeEmpty())), HaveField("Fix", Not(BeEmpty())))))))
}
