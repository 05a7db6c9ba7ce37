package certs

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/contention"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/singleton"
	"upfront.dev/upfront/internal/webhookconfig"
)

const authoritiesKey = "authorities.pem"

// SelfManaged describes a CA that the replicas share, and rotate without a leader.
type SelfManaged struct {
	// Secret holds the CA. Each replica's own certificate stays in its memory.
	Secret client.ObjectKey
	// Configuration names the mutating and the validating webhook configuration.
	Configuration string
	DNSName       string
	// Each certificate is renewed after two thirds of its validity.
	CAValidity, Validity time.Duration
}

// Manage serves certificates from the CA, and keeps the webhook configurations trusting it.
func (s *Serving) Manage(mgr manager.Manager, options SelfManaged) error {
	r := &rotator{SelfManaged: options, serving: s, client: mgr.GetClient(), live: mgr.GetAPIReader()}
	watched := append(webhookconfig.Pair(r.Configuration), singleton.Secret(options.Secret))
	return singleton.AddController(mgr, controllerName, r.sync, watched...)
}

// rotator renews the CA and the serving certificate.
type rotator struct {
	SelfManaged

	serving *Serving
	client  client.Client
	live    client.Reader
	// known restores a deleted Secret, so that nothing stops being trusted.
	known   authorities
	repairs contention.Limiter
}

func (r *rotator) sync(ctx context.Context) (reconcile.Result, error) {
	now := time.Now()
	err := r.publish(ctx, now)
	// A replica that serves already needs no API server to stay valid.
	if err == nil || r.serving.current.Load() != nil {
		err = errors.Join(err, r.renewServing(ctx, now))
	}
	if err != nil {
		r.serving.setDelay(err)
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: r.known.checkInterval(r.Validity)}, nil
}

// publish renews the CAs, and has the webhook configurations trust them.
func (r *rotator) publish(ctx context.Context, now time.Time) error {
	// Read before the CAs, a configuration's version keeps a slow replica from writing back an older bundle.
	var configurations []client.Object
	for _, configuration := range webhookconfig.Pair(r.Configuration) {
		if err := r.live.Get(ctx, client.ObjectKeyFromObject(configuration), configuration); err == nil {
			configurations = append(configurations, configuration)
		} else if client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	if err := r.renewAuthorities(ctx, now); err != nil {
		return fmt.Errorf("renewing the CA in Secret %s: %w", r.Secret, err)
	}
	var errs []error
	for _, configuration := range configurations {
		if err := r.inject(ctx, configuration); err != nil {
			err = fmt.Errorf("publishing the CA in the webhook configuration %q: %w", r.Configuration, err)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (r *rotator) renewAuthorities(ctx context.Context, now time.Time) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: r.Secret.Namespace, Name: r.Secret.Name}}
	if err := r.live.Get(ctx, r.Secret, secret); client.IgnoreNotFound(err) != nil {
		return err
	}
	current := r.known
	if secret.UID != "" {
		current = decodeAuthorities(secret.Data[authoritiesKey])
	}
	renewed, err := current.renewed(now, r.CAValidity)
	if err != nil {
		return err
	}
	encoded, err := renewed.encode()
	if err == nil && !bytes.Equal(encoded, secret.Data[authoritiesKey]) {
		// Of replicas that race, one wins; the others fail, and read its CA on their retry.
		secret.Data = map[string][]byte{authoritiesKey: encoded}
		if secret.UID == "" {
			err = r.client.Create(ctx, secret)
		} else {
			err = r.client.Update(ctx, secret)
		}
	}
	if err == nil {
		r.known = renewed
	}
	return err
}

func (r *rotator) inject(ctx context.Context, configuration client.Object) error {
	before := configuration.DeepCopyObject().(client.Object)
	bundle, err := r.known.bundle()
	if err != nil {
		return err
	}
	stale := false
	for _, webhook := range webhookconfig.Webhooks(configuration) {
		if !r.known.publishedIn(webhook.ClientConfig.CABundle) {
			webhook.ClientConfig.CABundle = bundle
			stale = true
		}
	}
	if !stale {
		return nil
	}
	return r.repairs.Write(string(configuration.GetUID())+string(bundle), func() (bool, error) {
		patch := client.StrategicMergeFrom(before, client.MergeFromWithOptimisticLock{})
		return true, r.client.Patch(ctx, configuration, patch)
	})
}

func (r *rotator) renewServing(ctx context.Context, now time.Time) error {
	signer := r.known.signer(now)
	metrics.CertificateExpiry.WithLabelValues("ca").Set(float64(signer.Leaf.NotAfter.Unix()))
	current := r.serving.current.Load()
	if current != nil && current.Leaf.CheckSignatureFrom(signer.Leaf) == nil && !due(current.Leaf, now) {
		return nil
	}
	certificate, err := issue(&x509.Certificate{
		DNSNames: []string{r.DNSName}, NotBefore: now.Add(-backdate), NotAfter: now.Add(r.Validity),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, signer)
	if err != nil {
		return err
	}
	r.serving.set(certificate)
	log.FromContext(ctx).Info("Issued a serving certificate", "expires", certificate.Leaf.NotAfter)
	return nil
}
