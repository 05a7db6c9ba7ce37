package policysync

import (
	"context"
	"errors"
	"fmt"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/webhooks/secretpath"
)

// declared is the chart's webhook configurations. An absent mutating one has no webhooks.
type declared struct {
	validating *admissionregistrationv1.ValidatingWebhookConfiguration
	mutating   *admissionregistrationv1.MutatingWebhookConfiguration
}

func (s *Syncer) readDeclared(ctx context.Context) (declared, error) {
	d := declared{
		&admissionregistrationv1.ValidatingWebhookConfiguration{}, &admissionregistrationv1.MutatingWebhookConfiguration{},
	}
	name := client.ObjectKey{Name: s.Paths.Declared}
	err := errors.Join(s.client.Get(ctx, name, d.validating), client.IgnoreNotFound(s.client.Get(ctx, name, d.mutating)))
	if err != nil {
		return d, fmt.Errorf("reading the chart's webhook configuration: %w", err)
	}
	if len(d.validating.Webhooks) == 0 || d.validating.Webhooks[0].ClientConfig.Service == nil {
		return d, errors.New("the chart's webhook configuration names no Service")
	}
	return d, nil
}

// setSuperseded switches the chart's webhooks off in favour of their copies, or on again.
func (s *Syncer) setSuperseded(ctx context.Context, d declared, superseded bool) error {
	for _, stored := range []client.Object{d.validating, d.mutating} {
		changed := stored.DeepCopyObject().(client.Object)
		if !secretpath.SetSuperseded(changed, superseded) {
			continue
		}
		err := s.switches.Write(fmt.Sprint(stored.GetUID(), superseded), func() (bool, error) {
			return true, s.client.Patch(ctx, changed, client.StrategicMergeFrom(stored, client.MergeFromWithOptimisticLock{}))
		})
		if err != nil {
			return fmt.Errorf("switching the webhooks of the configuration %q: %w", stored.GetName(), err)
		}
	}
	return nil
}
