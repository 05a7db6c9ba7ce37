// Package check_test times the binary that `make build` leaves, from its start to its exit, beside the released one.
package check_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/claims"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/webhooks/offline"
)

const (
	root   = "../../.."
	binary = root + "/.tools/bin/upfront"
)

var sizes = []int{100, 1_000, 10_000}

// usage is what some runs of a program have taken.
type usage struct{ wall, processor time.Duration }

func (u *usage) addCheck(b *testing.B, program, want string, arguments ...string) {
	b.Helper()
	cmd, start := exec.CommandContext(b.Context(), program, append([]string{"check"}, arguments...)...), time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), want) {
		b.Fatalf("%s: %v: %.1000s", program, err, output)
	}
	u.wall += time.Since(start)
	u.processor += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func (u *usage) report(b *testing.B, prefix string) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(u.wall.Seconds()*1000/float64(b.N), prefix+"wall-ms/op")
	b.ReportMetric(u.processor.Seconds()*1000/float64(b.N), prefix+"cpu-ms/op")
}

// compareCheck lets this build and the release take turns. A speedup above 1 says that this build is the faster.
func compareCheck(b *testing.B, release cluster.Release, file, want string) {
	b.Helper()
	var current, released usage
	for b.Loop() {
		current.addCheck(b, binary, want, file)
		released.addCheck(b, release.Binary, want, file)
	}
	current.report(b, "")
	released.report(b, "released-")
	b.ReportMetric(released.wall.Seconds()/current.wall.Seconds(), "wall-speedup")
	b.ReportMetric(released.processor.Seconds()/current.processor.Seconds(), "cpu-speedup")
}

func buildRelease(b *testing.B) cluster.Release {
	b.Helper()
	release, err := cluster.BuildRelease(b.Context(), cluster.FirstRelease)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	return release
}

func BenchmarkOneFile(b *testing.B) {
	release := buildRelease(b)
	samples, err := filepath.Glob(root + "/config/samples/*.yaml")
	NewWithT(b).Expect(samples, err).NotTo(BeEmpty())
	for _, sample := range samples {
		b.Run(filepath.Base(sample), func(b *testing.B) { compareCheck(b, release, sample, " admitted") })
	}
}

const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
  spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}}}`

// BenchmarkOneFileWithTheCatalog has nothing to compare with, since the release has no catalog.
func BenchmarkOneFileWithTheCatalog(b *testing.B) {
	var current usage
	dir := folderWith(b, deployment)
	for b.Loop() {
		current.addCheck(b, binary, ": 1 admitted", dir)
	}
	current.report(b, "")
}

// BenchmarkResources checks copies of a sample, which is two resources: a database and its Secret.
func BenchmarkResources(b *testing.B) {
	release := buildRelease(b)
	sample, err := os.ReadFile(root + "/config/samples/greptimedbstandalone.yaml")
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	for _, size := range append(sizes, 20_000) {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			text := copies(size/2, func(name string) string { return strings.ReplaceAll(string(sample), "metrics", name) })
			compareCheck(b, release, folderWith(b, text), " admitted.")
		})
	}
}

// BenchmarkResourcesThatReadTheirSiblings runs in this process, since its kind is not built in.
func BenchmarkResourcesThatReadTheirSiblings(b *testing.B) {
	for _, size := range sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			text, options := copies(size, func(name string) string {
				return claims.Claim(name, name)
			}), offline.Options{Guards: claims.Guards(b)}
			for b.Loop() {
				result := offline.Run(b.Context(), manifest.Read([]string{manifest.Stdin}, strings.NewReader(text)), options)
				NewWithT(b).Expect(result.Verdicts).To(HaveLen(size))
			}
		})
	}
}

func copies(count int, named func(name string) string) string {
	documents := make([]string, count)
	for i := range documents {
		documents[i] = named(fmt.Sprint("copy-", i))
	}
	return strings.Join(documents, "---\n")
}
