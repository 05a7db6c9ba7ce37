package secretpath

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/singleton"
	"upfront.dev/upfront/internal/webhookconfig"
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
