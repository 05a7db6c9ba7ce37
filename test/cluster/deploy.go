package cluster

import (
	"context"
	"errors"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Deploy installs the chart, runs one replica, and returns once the API server can call it.
func (c *Cluster) Deploy(ctx context.Context, helmArgs ...string) (*Replica, error) {
	if err := c.Install(ctx, helmArgs...); err != nil {
		return nil, err
	}
	replica, err := c.StartReplica(ctx)
	if err != nil {
		return nil, err
	}
	return replica, c.AwaitWebhooks(ctx)
}

// AwaitWebhooks returns once the API server, which caches its configuration, gets an answer from each webhook.
func (c *Cluster) AwaitWebhooks(ctx context.Context) error {
	var configuration admissionregistrationv1.ValidatingWebhookConfiguration
	if err := c.Client.Get(ctx, client.ObjectKey{Name: "upfront"}, &configuration); err != nil {
		return err
	}
	var errs []error
	for _, webhook := range configuration.Webhooks {
		if *webhook.FailurePolicy == admissionregistrationv1.Ignore {
			// It has the others' address and CA, and an answer cannot be told from none.
			continue
		}
		rule := webhook.Rules[0]
		errs = append(errs, await(ctx, webhook.Name, func(ctx context.Context) error {
			return c.tryWebhook(ctx, rule)
		}))
	}
	return errors.Join(errs...)
}

// tryWebhook dry-runs an empty object. A refusal is as good an answer as any.
func (c *Cluster) tryWebhook(ctx context.Context, rule admissionregistrationv1.RuleWithOperations) error {
	resource := schema.GroupVersionResource{
		Group: rule.APIGroups[0], Version: rule.APIVersions[0], Resource: rule.Resources[0],
	}
	kind, err := c.Client.RESTMapper().KindFor(resource)
	if meta.IsNoMatchError(err) {
		// A guarded kind whose operator is not installed.
		return nil
	} else if err != nil {
		return err
	}
	probe := &unstructured.Unstructured{}
	probe.SetGroupVersionKind(kind)
	probe.SetNamespace(metav1.NamespaceDefault)
	probe.SetName("probe")
	if err := c.Client.Create(ctx, probe, client.DryRunAll); !apierrors.IsForbidden(err) && !apierrors.IsInvalid(err) {
		return err
	}
	return nil
}
