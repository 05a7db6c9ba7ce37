package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// contender is a command, and what it prints only if it has done all its work.
type contender struct {
	name, want string
	command    []string
}

func checking(name, want string, arguments ...string) contender {
	return contender{name, want, append([]string{binary, "check"}, arguments...)}
}

// run ignores the exit code, since a peer may fail what upfront admits.
func (c contender) run(b *testing.B) (wall, processor time.Duration) {
	b.Helper()
	cmd, start := exec.CommandContext(b.Context(), c.command[0], c.command[1:]...), time.Now()
	output, err := cmd.CombinedOutput()
	wall = time.Since(start)
	if !strings.Contains(string(output), c.want) {
		b.Fatalf("%s has not printed %q: %v: %.1000s", c.name, c.want, err, output)
	}
	return wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// peak returns the most bytes that were resident in a run.
// A child of this process would inherit its high-water mark, so GNU time stands between them.
func (c contender) peak(b *testing.B) float64 {
	b.Helper()
	g, file := NewWithT(b), filepath.Join(b.TempDir(), "peak")
	c.command = append([]string{"time", "--quiet", "--format=%M", "--output=" + file}, c.command...)
	c.run(b)
	text, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	g.Expect(err).NotTo(HaveOccurred())
	return kibibytes * 1024
}

// race lets the contenders take turns. It reports each one's mean times, and its ratio to the first.
func race(b *testing.B, contenders ...contender) {
	b.Helper()
	wall, processor := make([]time.Duration, len(contenders)), make([]time.Duration, len(contenders))
	for b.Loop() {
		for i, c := range contenders {
			took, used := c.run(b)
			wall[i], processor[i] = wall[i]+took, processor[i]+used
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, c := range contenders {
		b.ReportMetric(wall[i].Seconds()*1000/float64(b.N), c.name+"-ms/op")
		b.ReportMetric(processor[i].Seconds()*1000/float64(b.N), c.name+"-cpu-ms/op")
		if i > 0 {
			b.ReportMetric(wall[i].Seconds()/wall[0].Seconds(), c.name+"/"+contenders[0].name)
		}
	}
}
