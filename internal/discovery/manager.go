package discovery

import (
	"context"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	clientdiscovery "k8s.io/client-go/discovery"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/internal/untyped"
)

// Manager is a manager with the one Cache that its controllers and webhooks share.
type Manager struct {
	manager.Manager

	Kinds *Cache
}

// Attach gives mgr a Cache that follows the cluster's CRDs.
func Attach(ctx context.Context, mgr manager.Manager) (*Manager, error) {
	client, err := clientdiscovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	kinds := New(client.RESTClient())
	return &Manager{mgr, kinds}, kinds.followCRDs(ctx, mgr.GetCache())
}

// followCRDs makes a CRD's change outdate the answers for its group.
func (c *Cache) followCRDs(ctx context.Context, informers cache.Informers) error {
	crd := untyped.Metadata(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	informer, err := informers.GetInformer(ctx, crd)
	if err != nil {
		return err
	}
	changed := func(item any) {
		if name, err := toolscache.DeletionHandlingObjectToName(item); err == nil {
			// A CRD's name is its plural and its group.
			_, group, _ := strings.Cut(name.Name, ".")
			c.invalidate(group)
		}
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: changed, UpdateFunc: func(_, item any) { changed(item) }, DeleteFunc: changed,
	})
	return err
}
