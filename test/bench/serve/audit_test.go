package serve_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// BenchmarkAuditAsTheClusterGrows times `upfront audit`, and the audit of a replica from its start.
func BenchmarkAuditAsTheClusterGrows(b *testing.B) {
	s := withDefaults(b, "--set", "catalog.rehearsal=false")
	audited := func(count int) {
		s.Eventually(func() bool {
			return s.Metric(b, `workqueue_work_duration_seconds_count\{.*name="audit"`) >= float64(count) &&
				s.Metric(b, `workqueue_depth\{.*name="(audit|in-use)"`) == 0
		}).WithPolling(200 * time.Millisecond).WithTimeout(20 * time.Minute).Should(BeTrue())
	}
	var command, replica []float64
	created := 0
	for _, count := range []int{1_000, 10_000} {
		createMany(s, count-created, func(_ string, i int) client.Object {
			i += created
			name := fmt.Sprint("app", i/len(application))
			return decode(s, strings.ReplaceAll(application[i%len(application)], "NAME", name))
		})
		created = count
		audited(count)
		var commands, replicas []float64
		for range 3 {
			start := time.Now()
			s.Expect(s.Terminal().Must("upfront audit -n " + s.Namespace)).To(MatchRegexp(`\b%d\d admitted`, count/10))
			commands = append(commands, time.Since(start).Seconds())
			start = time.Now()
			s.Restart(b, nil)
			audited(count)
			replicas = append(replicas, time.Since(start).Seconds())
		}
		command, replica = append(command, median(commands)), append(replica, median(replicas))
		row("%5d objects: upfront audit takes %.1f s, and a new replica %.1f s", count, median(commands), median(replicas))
	}
	row("ten times the objects take %.1fx and %.1fx the time", command[1]/command[0], replica[1]/replica[0])
}
