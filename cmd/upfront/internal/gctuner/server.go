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
	// idleBytes is how little a server allocates in a second of rest, and busyBytes how much under load.
	idleBytes = 1 << 20
	busyBytes = 10 << 20
	// busyHold is how long load is expected to come back.
	busyHold = 10 * time.Second
	// Frequent collections pack what is cached into few pages.
	idlePercent = 25
	// Under load they would take a fifth of the time, so garbage may pile up to the larger of these.
	busyPercent  = 100
	busyHeadroom = 40 << 20
)

// Server spends memory on speed while requests or convergence keep it busy, and gives it back at rest.
type Server struct {
	// The allocated bytes are noted at each tick, and whenever memory is released.
	allocated, released uint64
	lastBusy            time.Time
	requested           atomic.Bool
}

// Watch tells the tuner of next's requests, so that it can tell them from the filling of caches.
func (t *Server) Watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.requested.Store(true)
		next.ServeHTTP(w, r)
	})
}

// WatchPatches does the same for the controllers, which write by patches.
func (t *Server) WatchPatches(next http.RoundTripper) http.RoundTripper { return patchWatcher{next, t} }

type patchWatcher struct {
	next   http.RoundTripper
	server *Server
}

func (w patchWatcher) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPatch {
		w.server.requested.Store(true)
	}
	return w.next.RoundTrip(r)
}

// WrappedRoundTripper lets client-go reach the transport, to cancel requests and close idle connections.
func (w patchWatcher) WrappedRoundTripper() http.RoundTripper { return w.next }

// Run tunes the process until ctx ends.
func (t *Server) Run(ctx context.Context) {
	if limit, err := strconv.ParseInt(os.Getenv("MEMORY_LIMIT_BYTES"), 10, 64); err == nil {
		// The rest is for the program's own pages, which count against the container too.
		setLimit(limit / 4 * 3)
	}
	// The packages' initialisers have touched most of the program, and a server runs a small part of it.
	unmapProgram()
	if os.Getenv("GOGC") != "" {
		return
	}
	setPercent(idlePercent)
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case now := <-ticks:
			metrics.Read(samples)
			setPercent(t.tick(now, samples[0].Value.Uint64(), samples[1].Value.Uint64()))
		}
	}
}

// tick returns the percentage for the next second.
func (t *Server) tick(now time.Time, live, allocated uint64) int {
	recent := allocated - t.allocated
	t.allocated = allocated
	if t.requested.Swap(false) && recent > busyBytes {
		t.lastBusy = now
	}
	if now.Sub(t.lastBusy) < busyHold {
		return int(max(busyPercent, 100*busyHeadroom/max(live, idleBytes)))
	}
	if recent < idleBytes && allocated-t.released > 4*idleBytes {
		// At rest the headroom goes back to the system, which the runtime would take minutes to do.
		debug.FreeOSMemory()
		unmapProgram()
		t.released = allocated
	}
	return idlePercent
}
