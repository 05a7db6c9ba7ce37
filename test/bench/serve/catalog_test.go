package serve_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/e2e"
)

// A paused Deployment without replicas makes no ReplicaSet, so that the time is upfront's and not the controllers'.
const web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME},
  spec: {replicas: 0, paused: true, selector: {matchLabels: {app: NAME}},
  template: {metadata: {labels: {app: NAME}},
    spec: {volumes: [{name: config, configMap: {name: NAME}}], containers: [{name: app, image: app,
    ports: [{name: http, containerPort: 80}], readinessProbe: {httpGet: {port: http}},
      resources: {requests: {cpu: 100m, memory: 64Mi}},
    env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: NAME, key: password}}}],
      volumeMounts: [{name: config, mountPath: /config}]}]}}}}`

// createApps makes Deployments with the names from first up to end, each with its own Secret and ConfigMap.
func createApps(s *e2e.Scope, first, end int) {
	named := func(i int) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: s.Namespace, Name: fmt.Sprint("app", first+i)}
	}
	createMany(s, end-first, func(_ string, i int) client.Object {
		return &corev1.Secret{ObjectMeta: named(i), StringData: map[string]string{"password": "example"}}
	})
	createMany(s, end-first, func(_ string, i int) client.Object {
		return &corev1.ConfigMap{ObjectMeta: named(i), Data: map[string]string{"settings": strings.Repeat("a", 1000)}}
	})
	createMany(s, end-first, func(_ string, i int) client.Object {
		return decode(s, strings.ReplaceAll(web, "NAME", named(i).Name))
	})
}

func withDefaults(b *testing.B, helmArgs ...string) *e2e.Scope {
	b.Helper()
	s := e2e.Start(b).Scope(b)
	var err error
	s.Upfront, err = s.Deploy(b.Context(), helmArgs...)
	s.Expect(err).NotTo(HaveOccurred())
	return s
}

// deployments are web, each with one change.
var deployments = []struct {
	name, sound, faulty string
	warnings            int64
}{
	{name: "with no finding"},
	{
		"with a warning of its own fields", "env: [",
		"env: [{name: A, valueFrom: {resourceFieldRef: {containerName: a, resource: limits.cpu}}}, ", 1,
	},
	{"with an absent Secret", "secretKeyRef: {name: NAME", "secretKeyRef: {name: absent", 1},
}

type warningCounter struct{ atomic.Int64 }

func (c *warningCounter) HandleWarningHeaderWithContext(context.Context, int, string, string) {
	c.Add(1)
}

func BenchmarkDeploymentThroughTheAPIServer(b *testing.B) {
	for _, rehearsal := range []bool{false, true} {
		b.Run(fmt.Sprint("rehearsal=", rehearsal), func(b *testing.B) {
			s := withDefaults(b, "--set", fmt.Sprint("catalog.mode=enforce,catalog.rehearsal=", rehearsal))
			createApps(s, 0, 1)
			unguarded := s.In(b, "unguarded")
			s.Run("label", "namespace", unguarded.Namespace, "upfront.dev/catalog=off")
			s.Apply(
				fmt.Sprintf(emptyConfiguration, "Validating", emptyWebhook(s), base64.StdEncoding.EncodeToString(s.Config.CAData)),
			)
			var warnings warningCounter
			config := rest.CopyConfig(s.Config)
			config.WarningHandlerWithContext = &warnings
			author, err := client.New(config, client.Options{})
			s.Expect(err).NotTo(HaveOccurred())
			creating := func(in *e2e.Scope, manifest string, labels map[string]string, warned int64) contender {
				object := decode(in, strings.ReplaceAll(manifest, "NAME", "app0"))
				object.SetLabels(labels)
				return func(ctx context.Context) error {
					fresh, before := object.DeepCopy(), warnings.Load()
					fresh.SetName(fmt.Sprint("u", serial.Add(1)))
					if err := author.Create(ctx, fresh); err != nil || warnings.Load()-before == warned {
						return err
					}
					return fmt.Errorf("it drew %d warnings, not %d", warnings.Load()-before, warned)
				}
			}
			empty := creating(unguarded, web, map[string]string{"judge": "empty"}, 0)
			for _, c := range deployments {
				// Each has a race of its own, since the audit goes on to report what has drawn a warning.
				guarded := creating(s, strings.Replace(web, c.sound, c.faulty, 1), nil, c.warnings)
				results := race(s, 1, 3*latencyRound, guarded, empty)
				row("a Deployment's create, rehearsal %-5v %-32s %5.1f ms, %4.2fx the same with an empty webhook", rehearsal,
					c.name, results[0].p50, results[0].p50/results[1].p50)
			}
			s.Expect(s.Metric(b, `upfront_admission.*kind="Deployment",verdict="admitted"`)).To(BeNumerically(">", rounds))
		})
	}
}

func BenchmarkInUse(b *testing.B) {
	s := withDefaults(b, "--set", "catalog.mode=enforce,catalog.rehearsal=false")
	used := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "app0"}}
	refusal := func(ctx context.Context) error {
		if err := s.Client.Delete(ctx, used, client.DryRunAll); err == nil || !strings.Contains(err.Error(), "[in-use]") {
			return fmt.Errorf("the deletion was not refused: %w", err)
		}
		return nil
	}
	atRest := func() {
		s.Eventually(func() float64 { return s.Metric(b, `workqueue_depth\{.*name="(audit|in-use)"`) }).
			WithPolling(time.Second).WithTimeout(20 * time.Minute).MustPassRepeatedly(3).Should(BeZero())
	}
	created := 0
	for _, count := range []int{100, 10_000} {
		createApps(s, created, count)
		atRest()
		created = count
		reportMemory(s, fmt.Sprintf("%d Deployments, Secrets and ConfigMaps", count))
		row("an in-use verdict among %5d: %.1f ms through the API server", count, race(s, 1, latencyRound, refusal)[0].p50)
	}
}

func BenchmarkIdle(b *testing.B) {
	for _, values := range []string{
		"catalog.mode=warn", "catalog.mode=off,catalog.entries.workloads=warn", "catalog.mode=off",
	} {
		b.Run(values, func(b *testing.B) {
			// Deploying sends an object of each built-in kind, and a restart does not.
			s := withDefaults(b, "--set", values)
			reportMemory(s, "idle, after an object of each built-in kind")
			s.Restart(b, nil)
			reportMemory(s, "idle, before any")
		})
	}
}
