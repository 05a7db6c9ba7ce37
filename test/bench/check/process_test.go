package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/offline"
)

// BenchmarkSample reads and judges each sample in this process, where a profile can see it:
// with the policies compiled already, and as a run that must compile them.
func BenchmarkSample(b *testing.B) {
	samples, err := filepath.Glob(root + "/config/samples/*.yaml")
	NewWithT(b).Expect(samples, err).NotTo(BeEmpty())
	for _, sample := range samples {
		text, err := os.ReadFile(sample)
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
		for name, guards := range map[string]*guards.Set{"warm": guards.New(builtin.Guards(), nil, nil), "cold": nil} {
			run := func(b *testing.B) {
				b.Helper()
				inputs := manifest.Read([]string{manifest.Stdin}, strings.NewReader(string(text)))
				if result := offline.Run(b.Context(), inputs, offline.Options{Guards: guards}); len(result.Problems) > 0 {
					b.Fatal(result.Problems)
				}
			}
			b.Run(name+"/"+filepath.Base(sample), func(b *testing.B) {
				run(b)
				b.ReportAllocs()
				start := processorTime(b)
				for b.Loop() {
					run(b)
				}
				b.ReportMetric((processorTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
			})
		}
	}
}

func processorTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	NewWithT(b).Expect(syscall.Getrusage(syscall.RUSAGE_SELF, &usage)).To(Succeed())
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
