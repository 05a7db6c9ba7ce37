// Package keysecret stores the replicas' shared key in a Secret, and restores that Secret from memory.
// Another key would void every stamp and restart the pods that use credentials.
package keysecret

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/internal/singleton"
)

const (
	secretName = "upfront-key"
	dataKey    = "key"

	// abandonedAfter is longer than a surviving replica takes to succeed a leader that has crashed.
	abandonedAfter = 30 * time.Second
	pollInterval   = 500 * time.Millisecond
)

// Setup returns the key, and adds to mgr the controller that restores its Secret.
// The Secret is in the namespace of lease, by which the replicas elect their leader.
func Setup(ctx context.Context, mgr manager.Manager, live client.Client, lease client.ObjectKey) (keyring.Key, error) {
	s := &store{live: live, secret: client.ObjectKey{Namespace: lease.Namespace, Name: secretName}, lease: lease}
	key, err := s.load(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading Secret %s: %w", s.secret, err)
	}
	if len(key) < sha256.Size {
		return nil, fmt.Errorf("the key %q of Secret %s must have %d bytes or more", dataKey, s.secret, sha256.Size)
	}
	return key, singleton.AddController(mgr, "key", func(ctx context.Context) (reconcile.Result, error) {
		return reconcile.Result{}, s.restore(ctx, key)
	}, singleton.Secret(s.secret))
}

type store struct {
	live          client.Client
	secret, lease client.ObjectKey
}

// load makes a key only if no replica can be holding one: none has ever led, or the Lease is
// no longer renewed. Like leader election, it watches for changes and trusts no other clock.
func (s *store) load(ctx context.Context) (key keyring.Key, err error) {
	var version string
	var renewed time.Time
	logger := log.FromContext(ctx).WithValues("secret", s.secret)
	err = wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		stored, err := s.read(ctx)
		if !apierrors.IsNotFound(err) {
			key = stored
			return true, err
		}
		var lease coordinationv1.Lease
		if err := s.live.Get(ctx, s.lease, &lease); client.IgnoreNotFound(err) != nil {
			return false, err
		}
		if lease.ResourceVersion != version {
			if version == "" {
				logger.Info("Waiting for a running replica to restore the key; " +
					"if none can, restore it from a backup or stop them all")
			}
			version, renewed = lease.ResourceVersion, time.Now()
		}
		if version != "" && time.Since(renewed) < abandonedAfter {
			return false, nil
		}
		key = keyring.Generate()
		err = s.create(ctx, key)
		if err == nil {
			logger.Info("Created a new key; any stored resource will be judged again")
		}
		// Of replicas that race, the others read the winner's key.
		return err == nil, client.IgnoreAlreadyExists(err)
	})
	return key, err
}

// restore neither adopts nor overwrites another key. Adopting it would make a mistake final,
// and overwriting it would set replicas with different keys against each other.
func (s *store) restore(ctx context.Context, key keyring.Key) error {
	logger := log.FromContext(ctx).WithValues("secret", s.secret)
	stored, err := s.read(ctx)
	if apierrors.IsNotFound(err) {
		// If another replica is first, its write brings another pass.
		if err := s.create(ctx, key); err != nil {
			return client.IgnoreAlreadyExists(err)
		}
		logger.Info("Restored the deleted key from memory")
		return nil
	} else if err != nil {
		return err
	}
	if hmac.Equal(stored, key) {
		metrics.KeyReplaced.Set(0)
		return nil
	}
	metrics.KeyReplaced.Set(1)
	logger.Error(nil, "The key was replaced, and this replica keeps the old one; "+
		"delete the Secret to get that back, or restart all replicas to use the new one")
	return nil
}

func (s *store) read(ctx context.Context) (keyring.Key, error) {
	var secret corev1.Secret
	err := s.live.Get(ctx, s.secret, &secret)
	return secret.Data[dataKey], err
}

func (s *store) create(ctx context.Context, key keyring.Key) error {
	return s.live.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.secret.Namespace, Name: s.secret.Name},
		Immutable:  new(true), Data: map[string][]byte{dataKey: key},
	})
}
