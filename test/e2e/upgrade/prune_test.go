package upgrade_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// The first release listed its CRDs and its namespace in config/, and nothing kept Flux or Argo CD from pruning them.
func TestPruningAfterTheFirstReleaseDeletesNoCRDAndNoKey(t *testing.T) {
	release, err := cluster.BuildRelease(t.Context(), cluster.FirstRelease)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Parallel()
	s := e2e.Start(t).Scope(t)
	sync := func(tree string) {
		s.Run("apply", "--server-side", "--force-conflicts", "--field-manager=gitops", "-k", filepath.Join(tree, "config"))
	}
	sync(release.Tree)
	const namespace, byFlux = "namespace/" + cluster.Namespace, "kustomize.toolkit.fluxcd.io/name=upfront"
	crds := strings.Fields(s.Run("get", "crds", "-o", "name"))
	s.Run("label", "crds", "--all", byFlux)
	s.Run("annotate", namespace, "argocd.argoproj.io/tracking-id=upfront:/Namespace:upfront-system/upfront-system")

	sync(s.Root)
	for _, pruned := range append(crds, namespace) {
		s.Eventually(func() error {
			_, err := s.Try("", "delete", "--dry-run=server", pruned)
			return err
		}).Should(MatchError(ContainSubstring("Annotate it as upfront's changelog says")), pruned)
	}

	t.Log("Nothing else is held up")
	other := s.InstallCRD("example.com/v1", "Widget")
	s.Run("label", "crd/"+other, "namespace/"+s.Namespace, byFlux)
	s.Run("delete", "--dry-run=server", "crd/"+other, "namespace/"+s.Namespace)
	s.Run("label", crds[0], "kustomize.toolkit.fluxcd.io/name-")
	s.Run("annotate", crds[1], namespace, "kustomize.toolkit.fluxcd.io/prune=disabled")
	s.Run("delete", "--dry-run=server", crds[0], crds[1], namespace)
}
