package upgrade_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// The release knows nothing of secret paths, so the replicas that it replaces must hand the webhooks back.
func TestARollbackLeavesTheWebhooksOn(t *testing.T) {
	release, err := cluster.BuildRelease(t.Context(), cluster.Released)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Parallel()
	s := e2e.Start(t).Scope(t)
	s.Expect(s.InstallFrom(t.Context(), release.Tree)).To(Succeed())
	s.Upfront, err = s.Deploy(t.Context())
	s.Expect(err).NotTo(HaveOccurred())
	s.WebhookPath("/validate", "greptime.io")

	_, err = s.Helm(t.Context(), "rollback", "upfront", "--namespace", cluster.Namespace, "--force-conflicts")
	s.Expect(err).NotTo(HaveOccurred())
	startReplica(s, release.Binary)
	s.Upfront.Terminate()

	const faulty = `{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone, metadata: {name: db},
  spec: {rpcPort: 4000}}`
	s.Expect(s.Refused("---\n" + faulty)).To(ContainSubstring("[port-clash]"))
	s.Expect(s.WebhookPaths()).To(BeEmpty())
}
