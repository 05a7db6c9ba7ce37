package secretpath

import (
	"net/http"
	"net/url"

	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Protect passes a request on to the plain path of its handler, if it has come to a path that the API server
// was given. Any other gets the same answer whatever it holds, and its body is not read.
func (p *Paths) Protect(handlers http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !p.accepts(r.URL.Path) {
			metrics.UnknownCallers.Inc()
			http.NotFound(w, r)
			return
		}
		handler, group := split(r.URL.Path)
		r = r.WithContext(webhooks.OnlyGroup(r.Context(), group))
		r.URL = &url.URL{Path: handler}
		handlers.ServeHTTP(w, r)

		// The API server has given up on the call, and tells the requester its URL.
		if r.Context().Err() != nil && !pipeline.Webhook(handler).FailsOpen() {
			p.expose()
			p.rotateSoon()
		}
	})
}

func (p *Paths) accepts(path string) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	known := p.rotation.known
	return p.accepted.has(path, p.clock.Now()) || signedBy(known.current, path) || signedBy(known.next, path)
}
