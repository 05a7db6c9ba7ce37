package lmcacheengine

import (
	"testing"

	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
)

func TestTheMonitorSendsTheAPIKeyThatASecretHolds(t *testing.T) {
	g := NewWithT(t)
	from := func(name, more string) string {
		return "{name: " + name + ", valueFrom: {secretKeyRef: {name: api, key: key" + more + "}}}"
	}
	key := from("LMCACHE_API_KEY", "")
	for spec, sends := range map[string]bool{
		"env: [" + key + "]":                              true,
		"env: [" + from("LMCACHE_HTTP_API_KEY", "") + "]": true,
		"":                                 false,
		"env: [" + from("OTHER", "") + "]": false,
		"env: [" + from("LMCACHE_API_KEY", ", optional: true") + "]": false,
		"env: [" + key + ", {name: LMCACHE_API_KEY, value: a}]":      false,
		"env: [" + key + "], image: {tag: v0.5.6}":                   false,
	} {
		want := BeNil()
		if sends {
			want = And(HaveField("Credentials.Name", "api"), HaveField("Credentials.Key", "key"))
		}
		monitor := serviceMonitor(engineWith(g, spec)).Object.(*monitoringv1.ServiceMonitor)
		g.Expect(monitor.Spec.Endpoints[0].Authorization).To(want, spec)
	}
}
