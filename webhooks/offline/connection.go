package offline

import (
	"context"
	"errors"
	"fmt"
	"time"

	authnv1 "k8s.io/api/authentication/v1"
	authzv1 "k8s.io/api/authorization/v1"
	clientdiscovery "k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
)

const requestTimeout = 30 * time.Second

// Connection reads a cluster's facts with the user's own rights. Besides, it sends reviews, which store nothing.
type Connection struct {
	*facts.Live

	// Namespace is that of the kubeconfig's context.
	Namespace string
	Kinds     *discovery.Cache
	user      authnv1.UserInfo
	api       *clientdiscovery.DiscoveryClient
	lists     *facts.Memo
}

// Connect reaches the cluster of kubeconfig, and learns who the user is there.
func Connect(ctx context.Context, kubeconfig clientcmd.ClientConfig) (*Connection, error) {
	config, err := kubeconfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no kubeconfig names a cluster; set KUBECONFIG or --kubeconfig")
	} else if err != nil {
		return nil, err
	}
	config.Timeout = requestTimeout
	config.QPS = -1
	config.WarningHandlerWithContext = rest.NoWarnings{}
	namespace, _, err := kubeconfig.Namespace()
	if err != nil {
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
	review := &authnv1.SelfSubjectReview{}
	if err := uncached.Create(ctx, review); err != nil {
		return nil, fmt.Errorf("asking the cluster who you are: %w", err)
	}
	kinds := discovery.New(api.RESTClient())
	live := facts.NewLive(uncached, api.RESTClient(), kinds, "")
	return &Connection{
		Live: live, Namespace: namespace, Kinds: kinds, user: review.Status.UserInfo, api: api, lists: facts.Memoize(live),
	}, nil
}

// Objects implements facts.Source. A list is read once and whole, whatever each object selects from it.
// The caller must not change it.
func (c *Connection) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	if need.Name != "" {
		return c.Live.Objects(ctx, need)
	}
	need.Selection = contract.Selection{}
	return c.lists.Objects(ctx, need)
}

// Release asks the cluster which release of Kubernetes it runs.
func (c *Connection) Release() (apiserver.Release, error) {
	info, err := c.api.ServerVersion()
	if err != nil {
		return apiserver.Release{}, fmt.Errorf("asking the cluster for its version: %w", err)
	}
	return apiserver.ParseRelease(info.GitVersion)
}

// Access implements facts.Source. Anyone may ask about their own rights, and few about another's.
func (c *Connection) Access(
	ctx context.Context, _ authnv1.UserInfo, need contract.AccessNeed,
) (*contract.Access, error) {
	review := &authzv1.SelfSubjectAccessReview{}
	review.Spec.ResourceAttributes, review.Spec.NonResourceAttributes = need.Attributes()
	if err := c.Client.Create(ctx, review); err != nil {
		return nil, err
	}
	return &contract.Access{Allowed: review.Status.Allowed}, nil
}
