// Package webhookconfig treats mutating and validating webhook configurations alike.
package webhookconfig

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Pair returns a validating and a mutating configuration that have only a name.
func Pair(name string) []client.Object {
	meta := metav1.ObjectMeta{Name: name}
	return []client.Object{
		&admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: meta},
		&admissionregistrationv1.MutatingWebhookConfiguration{ObjectMeta: meta},
	}
}

// Webhook points into one webhook of a configuration. The API server defaults both selectors.
type Webhook struct {
	Name                              string
	ClientConfig                      *admissionregistrationv1.WebhookClientConfig
	Rules                             []admissionregistrationv1.RuleWithOperations
	NamespaceSelector, ObjectSelector *metav1.LabelSelector
}

// Webhooks returns those of a configuration. A change through their pointers changes it.
func Webhooks(configuration client.Object) (all []Webhook) {
	switch c := configuration.(type) {
	case *admissionregistrationv1.MutatingWebhookConfiguration:
		for i, w := range c.Webhooks {
			all = append(all, Webhook{w.Name, &c.Webhooks[i].ClientConfig, w.Rules, w.NamespaceSelector, w.ObjectSelector})
		}
	case *admissionregistrationv1.ValidatingWebhookConfiguration:
		for i, w := range c.Webhooks {
			all = append(all, Webhook{w.Name, &c.Webhooks[i].ClientConfig, w.Rules, w.NamespaceSelector, w.ObjectSelector})
		}
	}
	return all
}

// Path returns the path at which the webhook's Service is called, or "" if it has none.
func (w Webhook) Path() string {
	if service := w.ClientConfig.Service; service != nil && service.Path != nil {
		return *service.Path
	}
	return ""
}
