package check_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/manifest"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

// capped runs a shell command in dir with 512 MiB of memory, and returns its output and processor time.
// The shell finds the program as $UPFRONT.
func capped(b *testing.B, dir, command string) (string, time.Duration) {
	b.Helper()
	program, err := filepath.Abs(binary)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	cmd := exec.CommandContext(b.Context(), "sh", "-c", "ulimit -d 524288 && "+command)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "UPFRONT="+program)
	output, _ := cmd.CombinedOutput()
	return string(output), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func folderWith(b *testing.B, text string) string {
	b.Helper()
	dir := b.TempDir()
	NewWithT(b).Expect(os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(text), 0o600)).To(Succeed())
	return dir
}

// BenchmarkInputLimits fails unless each limit refuses within 500 ms, from start to exit, in the best of its runs.
// It counts processor time, which other work on the machine does not stretch.
func BenchmarkInputLimits(b *testing.B) {
	large := strings.Repeat("#", manifest.MaxFileSize+1)
	for name, c := range map[string]struct{ text, arguments, want string }{
		"file":   {large, ".", "larger than"},
		"stdin":  {large, "- <a.yaml", "larger than"},
		"stream": {"", "- </dev/zero", "larger than"},
		"values": {configMap + "a: [" + strings.Repeat("1,", 10*manifest.MaxValues) + "]", ".", "keys and list items"},
		"aliases": {
			configMap + "a: &a " + strings.Repeat("x", 100<<10) + "\nb: [" + strings.Repeat("*a,", 10_000) + "]",
			".", "aliases",
		},
	} {
		b.Run(name, func(b *testing.B) {
			dir, best := folderWith(b, c.text), time.Hour
			for b.Loop() {
				output, used := capped(b, dir, "$UPFRONT check "+c.arguments)
				best = min(best, used)
				NewWithT(b).Expect(output).To(ContainSubstring(c.want))
			}
			b.ReportMetric(best.Seconds()*1000, "cpu-ms")
			NewWithT(b).Expect(best).To(BeNumerically("<", 500*time.Millisecond))
		})
	}
}

// BenchmarkInputMemory fails if a document takes more than 30 times its size, beyond what a tiny one takes.
func BenchmarkInputMemory(b *testing.B) {
	peak := func(b *testing.B, text, want string) float64 {
		b.Helper()
		const command = `ulimit -d 524288 && "$0" check --skip-non-kubernetes "$1" && echo passed`
		arguments := []string{"sh", "-c", command, binary, folderWith(b, text)}
		return contender{"upfront", cmp.Or(want, "passed"), arguments}.peak(b)
	}
	numbered := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	const (
		yamlItem = "- apiVersion: v1\n  data:\n    level: debug\n    url: https://metrics.example.com/api/v1/write\n" +
			"  kind: ConfigMap\n" +
			"  metadata:\n    creationTimestamp: \"2026-01-01T00:00:00Z\"\n    name: copy-%d\n    namespace: default\n"
		jsonItem = `{"apiVersion":"v1","data":{"level":"debug","url":"https://metrics.example.com/api/v1/write"},` +
			`"kind":"ConfigMap",` +
			`"metadata":{"creationTimestamp":"2026-01-01T00:00:00Z","name":"copy-%d","namespace":"default"}},`
	)
	for name, c := range map[string]struct{ text, want string }{
		"JSON data": {"[" + numbered(600_000, `{"id":%d,"v":[1,2,3,4,5,6,7,8]},`) + "1]", ""},
		"YAML data": {numbered(600_000, "- {id: %d, v: [1, 2, 3]}\n"), ""},
		"JSON List": {
			`{"apiVersion":"v1","kind":"ConfigMapList","items":[` + numbered(50_000, jsonItem) + `{"metadata":{"name":"a"}}]}`,
			"50001 admitted",
		},
		"YAML List":       {"apiVersion: v1\nkind: List\nitems:\n" + numbered(50_000, yamlItem), "50000 admitted"},
		"long text":       {configMap + "data:\n  a: |\n" + numbered(300_000, "    %d,1,2,3,4,5,6,7,8\n"), "1 refused"},
		"empty documents": {strings.Repeat("---\n", 1_000_000), ""},
	} {
		b.Run(name, func(b *testing.B) {
			base, times := peak(b, configMap, ""), 0.0
			for b.Loop() {
				times = max(times, (peak(b, c.text, c.want)-base)/float64(len(c.text)))
			}
			b.ReportMetric(times, "times-size")
			NewWithT(b).Expect(times).To(BeNumerically("<=", 30))
		})
	}
}
