package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/tools/txtar"
)

var (
	kustomization = `
-- base/kustomization.yaml --
resources: [web.yaml]
-- base/web.yaml --
` + applicationNamed("web") + `
-- prod/kustomization.yaml --
resources: [../base]
images: [{name: example.com/web, newTag: "2"}]
patches: [{patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}"}]
`
	chart = `
-- Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
-- values.yaml --
replicas: 3
-- templates/web.yaml --
` + strings.Replace(applicationNamed("web"), "replicas: 1", "replicas: {{ .Values.replicas }}", 1)
)

// repositoryOf has copies of an archive, each in a folder of its own.
func repositoryOf(b *testing.B, archive string, count int) string {
	b.Helper()
	g, dir := NewWithT(b), b.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	g.Expect(err).NotTo(HaveOccurred())
	for i := range count {
		g.Expect(os.CopyFS(filepath.Join(dir, fmt.Sprint(i)), files)).To(Succeed())
	}
	return dir
}

// BenchmarkBuilds checks 100 builds, beside ten times as many, and beside a loop in which the real tool only builds.
func BenchmarkBuilds(b *testing.B) {
	for _, c := range []struct{ tool, arguments, archive string }{
		{"kustomize", `build "$app/prod"`, kustomization},
		{"helm", `template web "$app"`, chart},
	} {
		b.Run(c.tool, func(b *testing.B) {
			dir := repositoryOf(b, c.archive, 100)
			loop := `for app in "$1"/*; do KUBECONFIG=/dev/null "$0" ` + c.arguments + ` || exit; done; echo all built`
			race(b, checking("upfront", "100 builds: 400 admitted", dir),
				checking("tenfold", "1000 builds: 4000 admitted", repositoryOf(b, c.archive, 1_000)),
				contender{"loop", "all built", []string{"sh", "-c", loop, filepath.Join(filepath.Dir(binary), c.tool), dir}})
		})
	}
}
