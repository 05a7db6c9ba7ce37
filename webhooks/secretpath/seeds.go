package secretpath

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/keyring"
)

const (
	// settle is how long the other replicas get to learn a seed before it signs.
	settle = 5 * time.Second
	// minLife spaces out the rotations that abandoned calls bring. A replica that has lost its Lease
	// learns no more seeds, and has drained before the second of them.
	minLife = 15 * time.Second
)

// seeds are the content of the Secret. Every replica accepts the paths of the next one long before
// they are published, so a rotation does not depend on how fast a watch is.
type seeds struct {
	current, next keyring.Key
}

func (s seeds) valid() bool { return len(s.current) >= sha256.Size && len(s.next) >= sha256.Size }

func (s seeds) rotated() seeds { return seeds{s.next, keyring.Generate()} }

// rotation is what one replica knows of the seeds.
type rotation struct {
	known seeds
	// since is when this replica learnt of them. No other's clock is trusted.
	since time.Time
	// signing is the seed of the paths that it would publish.
	signing keyring.Key
	// exposed is a seed whose paths a failed call may have shown to a requester.
	exposed keyring.Key
}

// wanted returns what the Secret should hold in place of stored.
func (r *rotation) wanted(stored seeds, now time.Time, period time.Duration) seeds {
	switch {
	case !r.known.valid() && !stored.valid():
		return seeds{keyring.Generate(), keyring.Generate()}
	case !r.known.valid():
		// This replica may be the end of an outage, in which every refused requester was shown a path.
		return stored.rotated()
	case !stored.valid():
		return r.known.rotated()
	case bytes.Equal(stored.current, r.known.current) && !now.Before(r.due(period)):
		return stored.rotated()
	}
	return stored
}

// due is when the known seeds are to be rotated.
func (r *rotation) due(period time.Duration) time.Time {
	if bytes.Equal(r.exposed, r.known.current) {
		return r.since.Add(min(minLife, period))
	}
	return r.since.Add(period)
}

// learn takes note of what the Secret holds, and returns how long nothing more is to be done.
func (r *rotation) learn(stored seeds, now time.Time, period time.Duration) time.Duration {
	settled := !now.Before(r.since.Add(settle))
	if r.signing == nil || (settled && r.known.has(stored.current)) {
		r.signing = stored.current
	}
	if !bytes.Equal(stored.current, r.known.current) || !bytes.Equal(stored.next, r.known.next) {
		r.known, r.since = stored, now
	}
	if !bytes.Equal(r.signing, stored.current) {
		return r.since.Add(settle).Sub(now)
	}
	return r.due(period).Sub(now)
}

func (s seeds) has(seed keyring.Key) bool {
	return bytes.Equal(seed, s.current) || bytes.Equal(seed, s.next)
}

// syncSeeds runs on every replica. Of those that race, one writes, and the others read its seeds on their retry.
func (p *Paths) syncSeeds(ctx context.Context) (reconcile.Result, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.secretName()}}
	if err := p.live.Get(ctx, client.ObjectKeyFromObject(secret), secret); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	stored := seeds{secret.Data["current"], secret.Data["next"]}
	p.mu.RLock()
	wanted := p.rotation.wanted(stored, p.clock.Now(), p.Period)
	p.mu.RUnlock()
	if bytes.Equal(wanted.next, stored.next) {
		return reconcile.Result{RequeueAfter: p.learn(stored)}, nil
	}
	if err := p.store(ctx, secret, wanted); err != nil {
		// A start must not hang on a write, which a webhook that waits for upfront may be holding up.
		if stored.valid() {
			p.learn(stored)
			p.expose()
		}
		return reconcile.Result{}, fmt.Errorf("writing Secret %s: %w", client.ObjectKeyFromObject(secret), err)
	}
	log.FromContext(ctx).V(1).Info("Changed the webhooks' paths")
	return reconcile.Result{RequeueAfter: p.learn(wanted)}, nil
}

// learn returns the time until the next pass.
func (p *Paths) learn(stored seeds) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.rotation.signing
	wait := p.rotation.learn(stored, p.clock.Now(), p.Period)
	if !bytes.Equal(before, p.rotation.signing) {
		p.OnChange()
	}
	return max(wait, time.Millisecond)
}

// expose notes that the published paths may be known to others.
func (p *Paths) expose() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rotation.exposed = p.rotation.signing
}

func (p *Paths) store(ctx context.Context, secret *corev1.Secret, s seeds) error {
	secret.Data = map[string][]byte{"current": s.current, "next": s.next}
	if secret.UID == "" {
		return p.client.Create(ctx, secret)
	}
	return p.client.Update(ctx, secret)
}
