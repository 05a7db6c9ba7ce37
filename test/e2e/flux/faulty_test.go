package flux_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

func TestAFaultAndItsFixReachTheOwnersEventsAndTheReport(t *testing.T) {
	faults := map[string]struct{ user, says string }{
		"its own": {
			e2e.Deployment("web", "ports: [{name: http, containerPort: 80}], readinessProbe: {httpGet: {port: htpp}}"),
			`no port named "htpp", so the readiness probe never passes; did you mean "http"\? \[probe-port\]`,
		},
		"a key": {
			web("db", "pasword"),
			`Secret "db" has no key "pasword"; add it to the Secret first, or correct the key \[secret-key\]`,
		},
		// Neither the near name nor anything else is suggested.
		"an absence": {
			web("dbs", "password"),
			`Secret "dbs" does not exist in namespace "[-\w]+"; create it, or correct the name \[secret-missing\]`,
		},
	}
	owners := map[string]func(objects ...string) files{
		"kustomization/root": inRoot,
		"helmrelease/shop":   func(objects ...string) files { return withChart(files{}, objects...) },
	}
	for _, mode := range []string{"warn", "enforce"} {
		for owner, commit := range owners {
			for name, fault := range faults {
				t.Run(mode+"/"+owner+"/"+name, func(t *testing.T) {
					secret := e2e.Secret("db", "password")
					r := deploy(t, mode, commit(secret, fault.user))
					told := ContainElement(MatchRegexp(`(?s)Deployment(/web| "web").*` + fault.says))
					r.Eventually(r.WarningsOn(owner)).Should(told, r.history)
					r.Eventually(r.Results).Should(told)

					r.commit(commit(secret, web("db", "password")))
					r.expectReads("db", "password")
					r.Eventually(r.Results).Should(BeEmpty())
				})
			}
		}
	}
}
