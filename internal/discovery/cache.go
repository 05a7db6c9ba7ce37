// Package discovery answers whether a kind is served, and as which resource.
// A RESTMapper cannot: it never forgets a CRD that has gone or changed.
package discovery

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientdiscovery "k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/internal/untyped"
)

const (
	// maxAge bounds how long an answer is believed, since aggregated APIs change without an event.
	maxAge = time.Minute
	// lag is how long discovery may trail a CRD's change.
	lag = time.Second
	// maxEntries bounds the cache, since a policy may take an apiVersion from the object.
	maxEntries = 2048
)

// Resource is how a kind is served. The zero value stands for a kind that is not.
type Resource struct {
	schema.GroupVersionResource

	Namespaced bool
	// Watchable is false for reviews and the like. Scalable says that it has the subresource scale.
	Watchable, Scalable bool
}

// Served reports whether the API server has the kind.
func (r Resource) Served() bool { return r.Resource != "" }

// Scope returns namespace, or "" if the kind is cluster-scoped.
func (r Resource) Scope(namespace string) string {
	if !r.Namespaced {
		return ""
	}
	return namespace
}

// Cache remembers discovery by group and version. It is safe for concurrent use.
type Cache struct {
	client rest.Interface
	clock  clock.WithDelayedExecution

	mu      sync.Mutex
	entries map[schema.GroupVersion]entry
	// changed holds when a CRD of each group last changed.
	changed     map[string]time.Time
	subscribers []func(group string)
}

type entry struct {
	resources map[string]Resource
	// versions are in the entry of a whole group, whose version is "".
	versions []string
	// groups are in the entry of the group Any.
	groups []string
	asked  time.Time
}

// New returns a cache that asks through client, which is that of a discovery client.
func New(client rest.Interface) *Cache {
	return &Cache{
		client: client, clock: clock.RealClock{},
		entries: map[schema.GroupVersion]entry{}, changed: map[string]time.Time{},
	}
}

// Lookup returns the resource of kind. With an error it returns the last one known,
// so that a caller need not take an API that is down for one that is absent.
func (c *Cache) Lookup(ctx context.Context, kind schema.GroupVersionKind) (Resource, error) {
	if kind.Version == "" {
		return Resource{}, errNoVersion(kind.GroupVersion())
	}
	known, err := c.entry(ctx, kind.GroupVersion())
	return known.resources[kind.Kind], err
}

// LookupAnyVersion is Lookup, but takes another version of the group where that one lacks the kind.
func (c *Cache) LookupAnyVersion(ctx context.Context, kind schema.GroupVersionKind) (Resource, error) {
	resource, err := c.Lookup(ctx, kind)
	if err != nil || resource.Served() || kind.Group == "" {
		return resource, err
	}
	group, err := c.entry(ctx, schema.GroupVersion{Group: kind.Group})
	for _, version := range group.versions {
		resource, err = c.Lookup(ctx, kind.GroupKind().WithVersion(version))
		if err != nil || resource.Served() {
			break
		}
	}
	return resource, err
}

// Refresh is Lookup with a live read.
func (c *Cache) Refresh(ctx context.Context, kind schema.GroupVersionKind) (Resource, error) {
	if kind.Version == "" {
		return Resource{}, errNoVersion(kind.GroupVersion())
	}
	known, err := c.refresh(ctx, kind.GroupVersion())
	return known.resources[kind.Kind], err
}

func errNoVersion(version schema.GroupVersion) error {
	return fmt.Errorf("%q is not an apiVersion", version)
}

func (c *Cache) entry(ctx context.Context, version schema.GroupVersion) (entry, error) {
	c.mu.Lock()
	known := c.entries[version]
	current := c.clock.Since(known.asked) < maxAge && known.asked.Sub(c.changed[version.Group]) >= lag
	c.mu.Unlock()
	if current {
		return known, nil
	}
	return c.refresh(ctx, version)
}

func (c *Cache) refresh(ctx context.Context, version schema.GroupVersion) (entry, error) {
	answer, err := c.ask(ctx, version)

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		return c.entries[version], err
	}
	if len(c.entries) >= maxEntries {
		clear(c.entries)
	}
	if !answer.asked.Before(c.entries[version].asked) {
		c.entries[version] = answer
	}
	return answer, nil
}

func (c *Cache) ask(ctx context.Context, version schema.GroupVersion) (entry, error) {
	answer := entry{asked: c.clock.Now(), resources: map[string]Resource{}}
	if version == (schema.GroupVersion{Group: Any}) {
		var list metav1.APIGroupList
		err := c.client.Get().AbsPath("/apis").Do(ctx).Into(&list)
		for _, group := range list.Groups {
			answer.groups = append(answer.groups, group.Name)
		}
		return answer, err
	}
	if !Addressable(version.Group, version.Version) {
		return answer, errNoVersion(version)
	}
	result := c.client.Get().AbsPath(Path(version)).Do(ctx)
	if version.Version == "" {
		var group metav1.APIGroup
		err := result.Into(&group)
		for _, served := range group.Versions {
			answer.versions = append(answer.versions, served.Version)
		}
		return answer, client.IgnoreNotFound(err)
	}
	var list metav1.APIResourceList
	err := result.Into(&list)
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			isScale := func(other metav1.APIResource) bool { return other.Name == r.Name+"/scale" }
			answer.resources[r.Kind] = Resource{
				GroupVersionResource: version.WithResource(r.Name), Namespaced: r.Namespaced,
				Watchable: slices.Contains(r.Verbs, "watch"), Scalable: slices.ContainsFunc(list.APIResources, isScale),
			}
		}
	}
	return answer, client.IgnoreNotFound(err)
}

// Subscribe has notify called whenever the kinds of a group may have changed. It must not block.
func (c *Cache) Subscribe(notify func(group string)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscribers = append(c.subscribers, notify)
}

// invalidate tells the subscribers twice, since no event marks the moment when discovery has caught up.
func (c *Cache) invalidate(group string) {
	c.mu.Lock()
	c.changed[group], c.changed[Any] = c.clock.Now(), c.clock.Now()
	subscribers := slices.Clone(c.subscribers)
	c.mu.Unlock()
	notify := func() {
		for _, subscriber := range subscribers {
			subscriber(group)
		}
	}
	notify()
	c.clock.AfterFunc(lag, notify)
}

// Path is where the API server serves a group's version.
func Path(version schema.GroupVersion) string {
	if version.Group == "" {
		return path.Join("/api", version.Version)
	}
	return path.Join("/apis", version.Group, version.Version)
}

// Addressable is false for names that no object can have, and that client-go would not send.
func Addressable(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return len(rest.IsValidPathSegmentName(name)) > 0 })
}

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
	crd := untyped.Metadata(CRDKind)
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
