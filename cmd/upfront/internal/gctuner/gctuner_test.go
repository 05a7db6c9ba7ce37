package gctuner

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/manifest"
)

const mib = 1 << 20

type settings struct{ percent, limit uint64 }

var initial = settings{percent: 77, limit: 1 << 40}

// reset gives the process the initial settings, and of the tuner's variables only those in env.
func reset(t *testing.T, env map[string]string) {
	t.Helper()
	for _, name := range []string{"GOGC", "GOMEMLIMIT", "MEMORY_LIMIT_BYTES"} {
		t.Setenv(name, env[name])
	}
	percent, limit := debug.SetGCPercent(int(initial.percent)), debug.SetMemoryLimit(int64(initial.limit))
	t.Cleanup(func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	})
}

func readMetric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func current() settings {
	return settings{readMetric("/gc/gogc:percent"), readMetric("/gc/gomemlimit:bytes")}
}

func read(stdin io.Reader, paths ...string) (inputs manifest.Inputs) {
	var tuner Command
	tuner.Reading(func() { inputs = manifest.Reader{Stdin: stdin, Observe: tuner.Observe}.Read(paths...) })
	return inputs
}

func document(size int) string {
	const head = "---\napiVersion: v1\nkind: A\npad: "
	return head + strings.Repeat("x", size-len(head)-1) + "\n"
}

func TestACommandLimitsMemoryOnlyIfOneDocumentTakesMuchOfIt(t *testing.T) {
	large := document(2 * mib)
	for name, c := range map[string]struct {
		text string
		env  map[string]string
		want settings
	}{
		"a small document": {document(100), nil, settings{400, initial.limit}},
		"a large one":      {large, nil, settings{375, 82 * mib}},
		"one among many":   {large + strings.Repeat(document(mib), 7), nil, settings{75, initial.limit}},
		"many small ones":  {strings.Repeat(document(100), 5_000), nil, settings{175, initial.limit}},
		"many":             {strings.Repeat(document(mib), 17), nil, settings{75, initial.limit}},
		"GOGC":             {large, map[string]string{"GOGC": "77"}, settings{initial.percent, 82 * mib}},
		"GOMEMLIMIT":       {large, map[string]string{"GOMEMLIMIT": "1TiB"}, settings{375, initial.limit}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			reset(t, c.env)
			inputs := read(strings.NewReader(c.text), manifest.Stdin)
			g.Expect(inputs.Problems).To(BeEmpty())
			g.Expect(current()).To(Equal(c.want))
		})
	}
}

// probe is an empty input that notes the settings under which it is read.
type probe struct{ settings }

func (p *probe) Read([]byte) (int, error) {
	p.settings = current()
	return 0, io.EOF
}

func TestACommandCollectsOftenFromALargeDocumentOn(t *testing.T) {
	g := NewWithT(t)
	reset(t, nil)
	file := filepath.Join(t.TempDir(), "a.yaml")
	for size, want := range map[int]uint64{100: 400, 2 * mib: 40} {
		g.Expect(os.WriteFile(file, []byte(document(size)), 0o600)).To(Succeed())
		var stdin probe
		read(&stdin, file, manifest.Stdin)
		g.Expect(stdin.percent).To(Equal(want))
	}
}

func TestAServerStaysBelowItsContainersLimit(t *testing.T) {
	const limit = "536870912"
	for name, c := range map[string]struct {
		env  map[string]string
		want settings
	}{
		"no limit":   {nil, settings{25, initial.limit}},
		"a limit":    {map[string]string{"MEMORY_LIMIT_BYTES": limit}, settings{25, 384 * mib}},
		"GOGC":       {map[string]string{"MEMORY_LIMIT_BYTES": limit, "GOGC": "77"}, settings{77, 384 * mib}},
		"GOMEMLIMIT": {map[string]string{"MEMORY_LIMIT_BYTES": limit, "GOMEMLIMIT": "1TiB"}, settings{25, initial.limit}},
	} {
		t.Run(name, func(t *testing.T) {
			reset(t, c.env)
			ended, cancel := context.WithCancel(t.Context())
			cancel()
			new(Server).Run(ended)
			NewWithT(t).Expect(current()).To(Equal(c.want))
		})
	}
}

func TestAServerSpendsMemoryOnlyWhileRequestsKeepItBusy(t *testing.T) {
	g := NewWithT(t)
	var tuner Server
	handler := tuner.Watch(http.NotFoundHandler())
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var allocated uint64
	for _, step := range []struct {
		name            string
		elapsed         time.Duration
		request         bool
		live, allocates uint64
		percent         int
		releases        bool
	}{
		{name: "caches fill", elapsed: time.Second, live: 10, allocates: 50, percent: 25},
		{name: "a cheap request", elapsed: time.Second, request: true, live: 10, allocates: 2, percent: 25},
		{name: "load on a small heap", elapsed: time.Second, request: true, live: 10, allocates: 50, percent: 400},
		{name: "load on a large heap", elapsed: time.Second, request: true, live: 200, allocates: 50, percent: 100},
		{name: "a pause", elapsed: 9 * time.Second, live: 20, percent: 200},
		{name: "rest", elapsed: time.Second, live: 20, percent: 25, releases: true},
		{name: "more rest", elapsed: time.Second, live: 20, percent: 25},
	} {
		if step.request {
			handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil))
		}
		now = now.Add(step.elapsed)
		allocated += step.allocates * mib
		forced := readMetric("/gc/cycles/forced:gc-cycles")
		g.Expect(tuner.tick(now, step.live*mib, allocated)).To(Equal(step.percent), step.name)
		g.Expect(readMetric("/gc/cycles/forced:gc-cycles") > forced).To(Equal(step.releases), step.name)
	}
}

func TestOnlyAPatchCountsAsConvergence(t *testing.T) {
	api := httptest.NewServer(http.NotFoundHandler())
	defer api.Close()
	for method, want := range map[string]int{http.MethodGet: 25, http.MethodPut: 25, http.MethodPatch: 400} {
		g := NewWithT(t)
		var tuner Server
		request, err := http.NewRequestWithContext(t.Context(), method, api.URL, nil)
		g.Expect(err).NotTo(HaveOccurred())
		response, err := tuner.WatchPatches(api.Client().Transport).RoundTrip(request)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(response.Body.Close()).To(Succeed())
		g.Expect(tuner.tick(time.Now(), 10*mib, 50*mib)).To(Equal(want), method)
	}
}
