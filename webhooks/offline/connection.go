package offline

import (
	"context"
	"errors"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clientdiscovery "k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

const requestTimeout = 30 * time.Second

// Connection reads a cluster's facts with the user's own rights. All it sends besides reads are reviews, which store nothing.
type Connection struct {
	*facts.Live

	// Namespace is that of the kubeconfig's context.
	Namespace string
	Kinds     *discovery.Cache
	user      authenticationv1.UserInfo
}

// Connect reaches the cluster of kubeconfig, and learns who the user is there.
func Connect(ctx context.Context, kubeconfig clientcmd.ClientConfig) (*Connection, error) {
	config, err := kubeconfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no kubeconfig names a cluster; set KUBECONFIG or --kubeconfig")
	} else if err != nil {
		return nil, err
	}
	config.Timeout, config.QPS, config.WarningHandlerWithContext = requestTimeout, -1, rest.NoWarnings{}
	c := &Connection{}
	if c.Namespace, _, err = kubeconfig.Namespace(); err != nil {
		return nil, err
	}
	uncached, err := client.New(config, client.Options{})
	if err != nil {
		return nil, err
	}
	api, err := clientdiscovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	review := &authenticationv1.SelfSubjectReview{}
	if err := uncached.Create(ctx, review); err != nil {
		return nil, fmt.Errorf("asking the cluster who you are: %w", err)
	}
	c.Kinds = discovery.New(api.RESTClient())
	c.Live, c.user = facts.NewLive(uncached, api.RESTClient(), c.Kinds, ""), review.Status.UserInfo
	return c, nil
}

// Access implements facts.Source. Anyone may ask about their own rights, and few about another's.
func (c *Connection) Access(ctx context.Context, _ authenticationv1.UserInfo, need contract.AccessNeed) (*contract.Access, error) {
	review := &authorizationv1.SelfSubjectAccessReview{}
	review.Spec.ResourceAttributes, review.Spec.NonResourceAttributes = need.Attributes()
	if err := c.Client.Create(ctx, review); err != nil {
		return nil, err
	}
	return &contract.Access{Allowed: review.Status.Allowed}, nil
}

// stored returns the object that applying object would update, or nil.
func (c *Connection) stored(ctx context.Context, object *unstructured.Unstructured) (old *unstructured.Unstructured, err error) {
	if object.GetName() == "" {
		return old, nil
	}
	found, err := c.Objects(ctx, contract.ObjectNeed(object.GroupVersionKind(), object.GetNamespace(), object.GetName()))
	if err == nil && len(found.Items) > 0 {
		old = &unstructured.Unstructured{Object: found.Items[0]}
	}
	return old, err
}
