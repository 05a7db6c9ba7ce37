// Package deployment_test installs, upgrades, breaks and removes upfront. Each test has its own control plane.
package deployment_test

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const (
	crd      = "crd/greptimedbstandalones.greptime.io"
	base     = `base: {main: {image: "greptime/greptimedb:v1.1.4"}}`
	webhooks = "mutatingwebhookconfigurations,validatingwebhookconfigurations"
)

func db(name, spec string) string {
	return fmt.Sprintf("apiVersion: greptime.io/v1alpha1\nkind: GreptimeDBStandalone\nmetadata: {name: %s}\nspec: {%s}\n",
		name, spec)
}

func newCluster(t *testing.T) *e2e.Scope {
	t.Helper()
	t.Parallel()
	return e2e.Start(t).Scope(t)
}

// deploy installs or upgrades the chart, and replaces the running replica as a rollout would.
func deploy(s *e2e.Scope, helmArgs ...string) {
	s.T.Helper()
	s.Expect(s.Install(s.T.Context(), helmArgs...)).To(Succeed())
	old := s.Upfront
	s.Upfront = startReplica(s)
	if old != nil {
		old.Terminate()
	}
	s.Expect(s.AwaitWebhooks(s.T.Context())).To(Succeed())
}

func startReplica(s *e2e.Scope) *cluster.Replica {
	s.T.Helper()
	replica, err := s.StartReplica(s.T.Context())
	s.Expect(err).NotTo(HaveOccurred())
	return replica
}

// applies keeps changing a resource's spec, so that every request calls both webhooks.
func applies(s *e2e.Scope) (stop func()) {
	s.Apply(db("load", base+", replicas: 0"))
	target := &v1alpha1.GreptimeDBStandalone{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "load"}}
	return s.Continuously(func(ctx context.Context, round int) error {
		patch := fmt.Appendf(nil, `{"spec": {"version": "%d"}}`, round)
		return s.Client.Patch(ctx, target, client.RawPatch("application/merge-patch+json", patch))
	})
}

const configMapPolicy = `apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: configmaps}
spec:
  match: {kinds: [{apiVersion: v1, kind: ConfigMap}], namespaces: [default]}
  modules:
    policy.rego: |
      package policy
      defaults contains {"path": ["data", "a"], "value": "b"}
      deny["c"] contains {"path": ["data", "c"], "message": "is set"} if input.object.data.c
`

type subtest struct {
	name string
	run  func(*e2e.Scope)
}

// runInOrder gives each subtest a namespace of its own in the cluster of s.
func runInOrder(t *testing.T, s *e2e.Scope, subtests []subtest) {
	t.Helper()
	for _, test := range subtests {
		t.Run(test.name, func(t *testing.T) { test.run(s.Scope(t)) })
	}
}
