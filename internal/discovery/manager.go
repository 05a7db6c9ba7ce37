package discovery

import (
	"context"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientdiscovery "k8s.io/client-go/discovery"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Manager is a manager with the one Cache that its controllers and webhooks share.
type Manager struct {
	manager.Manager

	Kinds *Cache
}

// Attach gives mgr a Cache that follows the cluster's CRDs, unless it has one.
func Attach(ctx context.Context, mgr manager.Manager) (*Manager, error) {
	if attached, ok := mgr.(*Manager); ok {
		return attached, nil
	}
	client, err := clientdiscovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	kinds := New(client.RESTClient())
	return &Manager{mgr, kinds}, kinds.FollowCRDs(ctx, mgr.GetCache())
}

// FollowCRDs makes a CRD's change outdate the answers for its group.
func (c *Cache) FollowCRDs(ctx context.Context, informers cache.Informers) error {
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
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
