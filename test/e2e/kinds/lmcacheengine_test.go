package kinds_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

const (
	engineKind     = "LMCacheEngine"
	engineChildren = "daemonsets,services,configmaps,secrets"
	monitored      = "prometheus: {serviceMonitor: {enabled: true, interval: 15s, labels: {release: p}}}"
)

// engine is the manifest of lmc/kv, with more of its spec in flow style.
func engine(spec string) string { return namedEngine("kv", spec) }

func namedEngine(name, spec string) string {
	return fmt.Sprintf("apiVersion: lmcache.lmcache.ai/v1alpha1\nkind: %s\nmetadata: {name: %s}\n"+
		"spec: {l1: {sizeGB: 8}, %s}\n", engineKind, name, spec)
}

func login(data string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {" + data + "}\n---\n"
}

func loginFrom(namespace string) string {
	return fmt.Sprintf("l2Backend: {resp: {host: redis, port: 6379, authSecretRef: {name: login, namespace: %q}}}",
		namespace)
}

// runningEngine returns a new scope in which lmc/kv is ready.
func runningEngine(t *testing.T, manifest string) *e2e.Scope {
	t.Helper()
	return running(t, "lmc/kv", manifest)
}

// engineState reads the phase and the reason of the Ready condition.
func engineState(s *e2e.Scope) func() (string, error) {
	return s.Field("lmc/kv", `{.status.phase} {.status.conditions[?(@.type=="Ready")].reason}`)
}

func now(s *e2e.Scope, field func() (string, error)) string {
	s.T.Helper()
	value, err := field()
	s.Expect(err).NotTo(HaveOccurred())
	return value
}
