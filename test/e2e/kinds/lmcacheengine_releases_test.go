package kinds_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

// The rules and the reconciler each read the tag, so this also holds them to the same reading.
func TestThePodFollowsTheImagesRelease(t *testing.T) {
	t.Parallel()
	const (
		key      = "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\nstringData: {master: m}\n---\n"
		features = `coordinator: {url: "http://c"},
  l2Backend: {resp: {host: r, port: 1}, serde: {aesgcm: {masterKeySecretRef: {name: key}}}}`
		// This is the end of the arguments, the host's /dev/shm if it is mounted, and the key's mode.
		pod = "{..containers[0].args[-3:]} [{..hostPath.path}] {..secret.defaultMode}"
	)
	s := suite.Scope(t)
	// An old server runs its callers' scripts, which can read the master key.
	s.Apply(engine(""))
	s.Run("annotate", "lmc/kv", accepted+"=true")
	for _, c := range []struct {
		image, pod string
		warns      bool
	}{
		{"tag: v0.5.4", "5 --coordinator-l2-event-flush-interval 1 [/dev/shm] 256", true},
		{"tag: v0.5.5", "--coordinator-l2-event-flush-interval 1 --isolated-ipc [] 256", false},
		{"tag: v0.5.6", "--http-host 0.0.0.0 --isolated-ipc [] 256", false},
		{"tag: v0.5.7", "--http-host 0.0.0.0 --isolated-ipc [] 292", false},
		{
			"tag: v0.5.4-cu129, repository: example.com/lmcache/standalone",
			"5 --coordinator-l2-event-flush-interval 1 [/dev/shm] 256", true,
		},
		{"tag: v0.5.4, repository: example.com/cache", "--http-host 0.0.0.0 --isolated-ipc [] 292", true},
	} {
		warning := ContainSubstring("v0.5.5 or later")
		if !c.warns {
			warning = Not(warning)
		}
		s.Expect(s.Apply(key+engine("image: {"+c.image+"}, "+features))).To(warning, c.image)
		s.Eventually(s.Field("daemonset/kv", pod)).Should(Equal(c.pod), c.image)
	}
}

func TestAnOldImageIsRefusedWhereTheHostsMemoryIsForbidden(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Run("label", "namespace", s.Namespace, "pod-security.kubernetes.io/enforce=baseline")
	s.Expect(s.Refused(engine("image: {tag: v0.5.4}"))).To(ContainSubstring("[pod-security]"))
	s.Apply(engine("image: {tag: v0.5.5}"))
}

func TestScrapingOpensTheHTTPPort(t *testing.T) {
	t.Parallel()
	s := runningEngine(t, engine(""))
	args := s.Field("daemonset/kv", "{..containers[0].args[*]}")
	s.Expect(args()).NotTo(ContainSubstring("--http-host"))

	s.Expect(s.Apply(engine(monitored))).To(And(ContainSubstring("[http-exposed]"), ContainSubstring("[cache-restart]")))
	s.Eventually(args).Should(ContainSubstring("--http-host 0.0.0.0"))
}

func TestADigitInFrontOfTheNameIsLeftToTheAPIServer(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	_, serviceErr := s.Try("", "create", "service", "clusterip", "1st", "--tcp=80", "--dry-run=server")
	reply, err := s.Try(namedEngine("1st", ""), "apply", "-f", "-")
	s.Expect(err == nil).To(Equal(serviceErr == nil), reply)
	s.Expect(reply).To(MatchRegexp(`Warning: LMCacheEngine "1st": metadata.name: .*1\.36.*\[name\]`))
}
