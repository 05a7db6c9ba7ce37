package policies_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
)

// logged returns a function, for Eventually, that gives the lines of upfront's log which have a word.
func logged(w widgets, word string) func() []string {
	return func() []string {
		log, err := os.ReadFile(suite.Upfront.LogFile)
		w.Expect(err).NotTo(HaveOccurred())
		return slices.DeleteFunc(strings.Split(string(log), "\n"), func(line string) bool {
			return !strings.Contains(line, word)
		})
	}
}

func TestARefusalLeavesALogLineAnnotationsAndOneEvent(t *testing.T) {
	t.Parallel()
	w := newWidgets(t)
	w.Scope = suite.In(t, cluster.AuditedNamespace)
	requests := w.Requests()
	annotations := func() (all []string) {
		for _, event := range requests() {
			for key, value := range event.Annotations {
				if _, name, ours := strings.Cut(key, ".upfront.dev/"); ours {
					all = append(all, name+"="+value)
				}
			}
		}
		return all
	}
	enforce(w.Scope, w.policy("enforce", tooBig), w.widget("tried", "size: 11"))
	w.Refused(w.widget("real", "size: 11"))
	w.Refused(w.widget("real", "size: 12"))
	w.Refused(w.widget("last", "size: 13"))

	w.Expect(logged(w, `"name":"tried"`)()).To(ConsistOf(ContainSubstring(`"dryRun":true`)))
	w.Expect(logged(w, `"name":"last"`)()).
		To(ConsistOf(And(ContainSubstring(`"msg":"Refused"`), ContainSubstring(`"user":"admin"`),
			ContainSubstring(`"dryRun":false`), ContainSubstring(`"rules":["`+w.group+`/size"]`),
			ContainSubstring(`"fields":["spec.size"]`))))
	w.Eventually(annotations).Should(ContainElements("verdict=refused", "rules="+w.group+"/size", "fields=spec.size"))
	w.Eventually(w.Field("events", `{range .items[*]}{.reason} {.involvedObject.name}{.series.count},{end}`)).
		Should(Equal("Refused last,Refused real,"))

	w.Apply(w.policy("warn", tooBig))
	w.Eventually(reply(w.Scope, w.widget("tried", "size: 11"))).Should(HavePrefix("Warning"))
	w.Apply(w.widget("warned", "size: 11"))
	w.Expect(logged(w, `"name":"warned"`)()).To(ConsistOf(ContainSubstring(`"msg":"Would refuse"`)))
	w.Eventually(annotations).Should(ContainElement("verdict=would-refuse"))
}

func TestPrintReachesTheLogAtDebugLevel(t *testing.T) {
	w := newWidgets(t)
	const printing = tooBig + "\n" + `warn["quiet"] contains {} if { print("seen", input.object.metadata.name); false }`
	enforce(w.Scope, w.policy("enforce", printing), w.widget("w", "size: 11"))
	w.Expect(logged(w, "seen w")()).To(BeEmpty())

	suite.Upfront.Kill()
	var err error
	suite.Upfront, err = suite.StartReplica(t.Context(), "--leader-elect=false", "--log-level=debug")
	w.Expect(err).NotTo(HaveOccurred())
	defer suite.Restart(t, nil)
	w.Refused(w.widget("w", "size: 11"))
	w.Expect(logged(w, "seen w")()).To(ContainElement(ContainSubstring("policy.rego:3")))
}
