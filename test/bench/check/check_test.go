// Package check_test times the binary that `make build` leaves, from its start to its exit, beside its peers.
package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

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

// besideTheRelease races this build against v0.2.0, whose catalog is off unless it is asked for.
func besideTheRelease(b *testing.B, file, want string) {
	b.Helper()
	release, err := cluster.BuildRelease(b.Context(), cluster.Released)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	race(b, contender{"release", want, []string{release.Binary, "check", "--catalog", file}},
		checking("upfront", want, file))
}

func BenchmarkOneFile(b *testing.B) {
	samples, err := filepath.Glob(root + "/config/samples/*.yaml")
	NewWithT(b).Expect(samples, err).NotTo(BeEmpty())
	for _, sample := range samples {
		b.Run(filepath.Base(sample), func(b *testing.B) { besideTheRelease(b, sample, " admitted") })
	}
	b.Run("Argo CD's install", func(b *testing.B) {
		public := os.Getenv("UPFRONT_PUBLIC_DATA")
		if public == "" {
			b.Skip("UPFRONT_PUBLIC_DATA is not set")
		}
		besideTheRelease(b, filepath.Join(public, "more-installs", "argoproj--argo-cd.yaml"), " admitted")
	})
}

// BenchmarkDatabases checks copies of a sample, which is two resources: a database and its Secret.
func BenchmarkDatabases(b *testing.B) {
	sample, err := os.ReadFile(root + "/config/samples/greptimedbstandalone.yaml")
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	of := func(size int) contender {
		text := copies(size/2, func(name string) string { return strings.ReplaceAll(string(sample), "metrics", name) })
		return checking(fmt.Sprint(size), fmt.Sprintf(": %d admitted", size), folderWith(b, text))
	}
	race(b, of(1_000), of(10_000))
}

// application is four objects that refer to each other.
const application = `apiVersion: v1
kind: Secret
metadata: {name: NAME}
stringData: {user: example, password: example}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: NAME}
data: {level: debug, settings.json: '{"port": 8080}'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  replicas: 1
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          ports: [{name: http, containerPort: 8080}]
          readinessProbe: {httpGet: {port: http}}
          envFrom: [{configMapRef: {name: NAME}}]
          env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: NAME, key: password}}}]
---
apiVersion: v1
kind: Service
metadata: {name: NAME}
spec:
  selector: {app: NAME}
  ports: [{port: 80, targetPort: http}]
`

func applicationNamed(name string) string { return strings.ReplaceAll(application, "NAME", name) }

// BenchmarkMixedObjects checks 10,000 objects in one file, beside a tenth of them and beside kube-score.
func BenchmarkMixedObjects(b *testing.B) {
	fileOf := func(size int) string { return filepath.Join(folderWith(b, copies(size/4, applicationNamed)), "a.yaml") }
	large := fileOf(10_000)
	contenders := []contender{
		checking("upfront", ": 10000 admitted", large), checking("tenth", ": 1000 admitted", fileOf(1_000)),
	}
	if peer := os.Getenv("UPFRONT_KUBE_SCORE"); peer == "" {
		b.Log("UPFRONT_KUBE_SCORE names no binary, so kube-score is left out")
	} else {
		contenders = append(contenders, contender{"kube-score", "Deployment copy-2499", []string{peer, "score", large}})
	}
	race(b, contenders...)
	for _, c := range contenders {
		b.ReportMetric(c.peak(b)/(1<<20), c.name+"-MiB")
	}
}

// BenchmarkResourcesThatReadTheirSiblings runs in this process, since its kind is not built in.
func BenchmarkResourcesThatReadTheirSiblings(b *testing.B) {
	for _, size := range []int{100, 1_000, 10_000} {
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
