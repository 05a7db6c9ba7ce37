package serve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
	"upfront.dev/upfront/webhooks/pipeline"
)

// replicaWith starts another replica with more variables in its environment.
func replicaWith(s *e2e.Scope, variables string) *cluster.Replica {
	binary, err := cluster.Build()
	s.Expect(err).NotTo(HaveOccurred())
	script := filepath.Join(s.T.TempDir(), "upfront")
	s.Expect(os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\nexec env %s %q \"$@\"\n", variables, binary), 0o700)).
		To(Succeed())
	replica, err := s.StartReplicaOf(s.T.Context(), script, "--leader-elect=false")
	s.Expect(err).NotTo(HaveOccurred())
	return replica
}

// BenchmarkCollector sets gctuner beside fixed settings of the collector, which turn it off.
// All aim at the chart's limit.
func BenchmarkCollector(b *testing.B) {
	s, _ := guardedByProbe(b, 0)
	settings := []string{
		"MEMORY_LIMIT_BYTES=536870912",
		"GOMEMLIMIT=384MiB GOGC=100",
		"GOMEMLIMIT=384MiB GOGC=300",
		"GOMEMLIMIT=384MiB GOGC=off",
	}
	replicas, contenders := make([]*cluster.Replica, len(settings)), make([]contender, len(settings))
	for i, variables := range settings {
		replicas[i] = replicaWith(s, variables)
	}
	reportAtRest := func(state string) {
		time.Sleep(restAfter)
		for i, replica := range replicas {
			printMemory(s, replica, settings[i]+", "+state)
		}
	}

	reportAtRest("idle")
	// Each start has changed the paths.
	path := s.WebhookPath(string(pipeline.WebhookPolicyEnforce), "example.com")
	for i, replica := range replicas {
		contenders[i] = post("https://"+replica.WebhookAddress+path, []byte(probeReview(s)), allowed)
	}
	results := race(s, 32, time.Second, contenders...)
	for i, result := range results {
		row("%-44s %6.0f requests/s, p99 %5.1f ms; gctuner has %.2fx its throughput",
			settings[i], result.throughput, result.p99, results[0].throughput/result.throughput)
	}
	reportAtRest("after load")
}
