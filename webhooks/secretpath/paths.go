// Package secretpath tells the API server from other callers of the webhook port. Managed clusters give it no
// client certificate, so each webhook is published at a path that only the readers of its configuration know.
package secretpath

import (
	"crypto/hmac"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/singleton"
	"upfront.dev/upfront/internal/webhookconfig"
	"upfront.dev/upfront/webhooks"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Options are what Paths work with.
type Options struct {
	// Namespace is upfront's own.
	Namespace string
	// Declared names the chart's webhook configurations, and Published those that the leader writes.
	Declared, Published string
	// Period is how long a path lasts at most.
	Period time.Duration
}

// Paths knows, on one replica, at which paths the webhooks are to be published, and which paths it answers.
type Paths struct {
	Options

	// OnChange is called when the webhooks must be published again. It must not block.
	OnChange func()

	client            client.Client
	live, cache, pods client.Reader
	clock             clock.PassiveClock
	rotateSoon        func()
	reachable         atomic.Bool

	mu       sync.RWMutex
	rotation rotation
	accepted accepted
}

// Setup adds to mgr the controllers that keep the paths current, and a readiness check.
func Setup(mgr manager.Manager, options Options) (*Paths, error) {
	p := &Paths{
		Options: options, clock: clock.RealClock{},
		client: mgr.GetClient(), live: mgr.GetAPIReader(), cache: mgr.GetCache(),
	}
	secret := singleton.Secret(client.ObjectKey{Namespace: p.Namespace, Name: p.secretName()})
	seeds, err := singleton.New(mgr, "path-seeds", p.syncSeeds, secret)
	if err != nil {
		return nil, err
	}
	p.rotateSoon = seeds.Wake

	configurations := append(webhookconfig.Pair(p.Declared), webhookconfig.Pair(p.Published)...)
	accepting, err := singleton.New(mgr, "paths", p.syncAccepted, configurations...)
	if err != nil {
		return nil, err
	}
	return p, errors.Join(p.watchPlainReplicas(mgr, accepting), mgr.AddReadyzCheck("webhooks", p.ready))
}

func (p *Paths) secretName() string { return p.Declared + "-paths" }

// Signer gives webhooks their paths, as of one moment.
type Signer struct {
	// Plain says that a replica runs which answers only plain paths, so that no other may be published yet.
	Plain bool

	seed keyring.Key
}

// Signer returns false until the replica has read the seeds and the pods.
func (p *Paths) Signer() (signer Signer, known bool) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	signer = Signer{Plain: p.accepted.plainReplicas, seed: p.rotation.signing}
	return signer, signer.seed != nil && p.accepted.published != nil
}

// Sign replaces the path of each webhook of a configuration, which is its handler's, by its secret one.
func (s Signer) Sign(configuration client.Object) {
	for _, webhook := range webhookconfig.Webhooks(configuration) {
		if !s.Plain && webhook.Path() != "" {
			webhook.ClientConfig.Service.Path = new(sign(s.seed, webhook))
		}
	}
}

// anyGroup stands for the core group too, since a path cannot have an empty segment.
const anyGroup = "any"

// sign returns HANDLER/GROUP/NAME/TOKEN for a webhook whose path is its handler's. A replica can verify
// that before its watch has shown it the webhook.
func sign(seed keyring.Key, webhook webhookconfig.Webhook) string {
	groups := sets.New[string]()
	for _, rule := range webhook.Rules {
		groups.Insert(rule.APIGroups...)
	}
	group := anyGroup
	if groups.Len() == 1 && !groups.HasAny("", "*") {
		group = groups.UnsortedList()[0]
	}
	prefix := path.Join(webhook.Path(), group, webhook.Name) + "/"
	return prefix + token(seed, prefix)
}

// token has 128 bits, and is a DNS label, as each segment of a webhook's path must be.
func token(seed keyring.Key, prefix string) string {
	return seed.Digest("webhook path", []byte(prefix))[:32]
}

func signedBy(seed keyring.Key, signed string) bool {
	prefix, given := path.Split(signed)
	return len(seed) > 0 && hmac.Equal([]byte(given), []byte(token(seed, prefix)))
}

// split returns the handler that a path stands for, and the API group that it is limited to, if any.
// A plain path is its own handler.
func split(signed string) (handler, group string) {
	segments := strings.Split(signed, "/")
	end := len(segments) - 3
	if end < 2 {
		return signed, ""
	}
	handler, group = strings.Join(segments[:end], "/"), segments[end]
	if group == anyGroup {
		return handler, ""
	}
	return handler, group
}

func isPlain(signed string) bool {
	handler, _ := split(signed)
	return handler == signed
}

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
