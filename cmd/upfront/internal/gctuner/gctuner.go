// Package gctuner tunes the collector for a server whose heap is small and whose requests make much garbage.
package gctuner

import (
	"context"
	"net/http"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	period = time.Second
	// quiet is how little is allocated in a period of rest, and busy how much under load.
	quiet = 1 << 20
	busy  = 10 << 20
	// busyHold is how long load is expected to come back.
	busyHold = 10 * time.Second

	// Frequent collections pack what is cached into few pages.
	calmPercent = 25
	// Under load they would take a fifth of the time, so garbage may pile up to the larger of these.
	busyPercent  = 100
	busyHeadroom = 40 << 20
)

// Tuner trades memory for speed only while requests wait for it, and not while caches fill.
type Tuner struct{ requested atomic.Bool }

// Watch tells the tuner of next's requests.
func (t *Tuner) Watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.requested.Store(true)
		next.ServeHTTP(w, r)
	})
}

// Run tunes until ctx ends. GOGC and GOMEMLIMIT, if set, win.
func (t *Tuner) Run(ctx context.Context) {
	if limit, err := strconv.ParseInt(os.Getenv("MEMORY_LIMIT_BYTES"), 10, 64); err == nil && os.Getenv("GOMEMLIMIT") == "" {
		// The rest is for the program's own pages, which count against the container too.
		debug.SetMemoryLimit(limit / 4 * 3)
	}
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	var allocated, released uint64
	var lastBusy time.Time
	debug.SetGCPercent(calmPercent)
	for ticks := time.Tick(period); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(samples)
		live, total := samples[0].Value.Uint64(), samples[1].Value.Uint64()
		if t.requested.Swap(false) && total-allocated > busy {
			lastBusy = time.Now()
		}
		switch {
		case time.Since(lastBusy) < busyHold:
			debug.SetGCPercent(int(max(busyPercent, 100*busyHeadroom/max(live, quiet))))
		case total-allocated < quiet && total-released > 4*quiet:
			// At rest the headroom goes back to the system, which the runtime would take minutes to do.
			debug.FreeOSMemory()
			released = total
			fallthrough
		default:
			debug.SetGCPercent(calmPercent)
		}
		allocated = total
	}
}
