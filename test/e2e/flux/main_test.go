// Package flux_test has Flux's own controllers deploy commits from git repositories on loopback.
package flux_test

import (
	"context"
	"fmt"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/e2e"
)

var suite e2e.Suite

func TestMain(m *testing.M) { suite.Main(m, "--set=audit.eventDelay=3s") }

// startFlux returns the address of the git server, which serves the repositories in gitRoot.
var startFlux = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	for _, name := range []string{"source-controller", "kustomize-controller", "helm-controller"} {
		if err := startController(ctx, name); err != nil {
			return "", fmt.Errorf("starting %s, which `make test-operators` builds: %w", name, err)
		}
	}
	git, err := exec.LookPath("git")
	if err != nil {
		return "", err
	}
	env := []string{"GIT_PROJECT_ROOT=" + gitRoot(), "GIT_HTTP_EXPORT_ALL=1"}
	return httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: env}).URL, nil
})

func gitRoot() string { return filepath.Join(suite.Dir, "git") }

// startController installs the CRDs of a controller's module, and runs it with short delays between its tries.
func startController(ctx context.Context, name string) error {
	wrapper := filepath.Join(suite.Root, "hack", "toolchain", "flux")
	list := exec.CommandContext(ctx, "go", "list", "-C", wrapper, "-f", "{{.Dir}}", "github.com/fluxcd/"+name)
	module, err := list.Output()
	if err != nil {
		return err
	}
	crds := filepath.Join(strings.TrimSpace(string(module)), "config", "crd", "bases")
	for _, args := range [][]string{{"create", "-f", crds}, {"wait", "--for=condition=Established", "-f", crds}} {
		if _, err := suite.Kubectl(ctx, "", args...); err != nil {
			return err
		}
	}
	storage := filepath.Join(suite.Dir, "artifacts")
	if err := os.MkdirAll(storage, 0o700); err != nil {
		return err
	}
	_, err = suite.StartServer(ctx, name, filepath.Join(suite.Root, ".tools", "bin", name), func(address string) []string {
		args := []string{"--metrics-addr=0", "--requeue-dependency=1s", "--max-retry-delay=2s", "--concurrent=8"}
		if name != "source-controller" {
			return append(args, "--health-addr="+address)
		}
		return append(args,
			"--health-addr=0", "--storage-path="+storage, "--storage-addr="+address, "--storage-adv-addr="+address)
	})
	return err
}

// awaitWebhook waits until upfront judges Flux's own kinds.
func awaitWebhook(s *e2e.Scope) {
	s.T.Helper()
	probe := strings.ReplaceAll(kustomization("probe", ""), "NAMESPACE", s.Namespace)
	s.Eventually(func() string {
		output, _ := s.Try(e2e.Together(probe), "create", "--dry-run=server", "-f", "-")
		return output
	}).Should(ContainSubstring("[object-missing]"))
}
