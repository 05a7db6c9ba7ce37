// Package upgrade_test upgrades a cluster in use from each release to the working tree.
package upgrade_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// upgrade is one way from a release to the working tree.
type upgrade struct {
	from    string
	install func(s *e2e.Scope, tree string)
	// resources and policies name the files in testdata that hold what only this release could store.
	resources, policies []string
	// restarts names the workloads whose pods a corrected fault must restart, as in "DaemonSet/encrypted", each
	// with the reason. Exactly these must restart, and CHANGELOG.md tells users of each reason.
	restarts map[string]string
}

func TestAnUpgradeWithHelmDisturbsNothing(t *testing.T) {
	upgrade{from: cluster.Released, install: withHelm, policies: []string{"policies-v2"}}.run(t)
}

func TestAnUpgradeOfTheRenderedChartDisturbsNothing(t *testing.T) {
	upgrade{from: cluster.Released, install: rendered, policies: []string{"policies-v2"}}.run(t)
}

func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	upgrade{from: cluster.FirstRelease, install: withHelm, resources: []string{"resources-v1"},
		restarts: map[string]string{
			"DaemonSet/encrypted": "its coordinator could not reach the HTTP port, and its server could not read the master key",
			"DaemonSet/pinned":    "its server was given --isolated-ipc, which it lacks",
		}}.run(t)
}

func withHelm(s *e2e.Scope, tree string) {
	s.Expect(s.InstallFrom(s.T.Context(), tree, append([]string{"--wait"}, cluster.ConvergeAll...)...)).To(Succeed())
}

func rendered(s *e2e.Scope, tree string) {
	s.Expect(s.Sync(s.T.Context(), tree, cluster.ConvergeAll...)).To(Succeed())
	s.Run("wait", "--for=condition=Established", "crds", "--all")
}

func (u upgrade) run(t *testing.T) {
	t.Helper()
	// The builds come before the tests run side by side, since two of them share one.
	release, err := cluster.BuildRelease(t.Context(), u.from)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	current, err := cluster.Build()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Parallel()

	s := e2e.Start(t).In(t, "stored")
	u.install(s, release.Tree)
	replicas := []replica{startReplica(s, release.Binary), startReplica(s, release.Binary)}
	s.Expect(s.AwaitWebhooks(t.Context())).To(Succeed())
	followLeader(s, replicas)
	resources, policies := u.store(s)
	traffic := newTraffic(s)
	awaitConverged(s, slices.Concat(resources, policies, traffic.resources))
	before := takeSnapshot(s, slices.Concat(resources, policies))

	storedCA := s.In(t, cluster.Namespace).Field("secret/upfront-ca", "{.metadata.uid} {.metadata.resourceVersion}")
	releasedCA, err := storedCA()
	s.Expect(err).NotTo(HaveOccurred())

	stopWatching := expectNoStall(s)
	stopTraffic := s.Continuously(traffic.send)
	u.install(s, s.Root)
	rollOut(traffic, replicas, current)
	// The writes go on while the webhooks move to their secret paths.
	s.WebhookPath("/validate", "greptime.io")
	s.Eventually(s.Field("mutatingwebhookconfiguration/upfront", "{.webhooks[0].objectSelector}")).
		Should(ContainSubstring("superseded"))
	traffic.awaitEveryRequest()
	stopTraffic()
	s.Expect(storedCA()).To(Equal(releasedCA), "the release's CA serves on, and is not rewritten")

	awaitPasses(s, resources)
	awaitConverged(s, slices.Concat(resources, policies, traffic.resources))
	after := takeSnapshot(s, slices.Concat(resources, policies))
	expectNoFieldLost(s, before, after)
	expectStampsHold(s, resources, before, after)
	expectSameChildren(s, before, after)
	expectRestarts(s, before, after, u.restarts)
	expectCRDsUpgraded(s)
	stopWatching()
	s.Eventually(s.Call).WithArguments(s.Upfront, "/validate", "").Should(HaveHTTPStatus(404), "the plain paths close")

	expectStillOwned(s, slices.Concat(resources, traffic.resources))
}

func TestACloneWithoutTheReleaseIsToldHowToGetIt(t *testing.T) {
	absent := strings.Repeat("1", len(cluster.Released))
	_, err := cluster.BuildRelease(t.Context(), absent)
	NewWithT(t).Expect(err).To(
		MatchError(And(ContainSubstring(absent+" is not in this clone"), ContainSubstring("git fetch --unshallow"))),
	)
}
