package facts

import (
	"context"
	"hash/maphash"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/policies/contract"
)

// Versions knows from watches which objects exist, and in which resource version.
// It starts to watch a kind when a policy first asks for it.
type Versions struct {
	secrets client.Reader
	kinds   *discovery.Cache
	pool    *informers.Pool

	mu sync.Mutex
	// held has the informers by the kind whose policies asked, and then by the kind and the fields that they asked for.
	held map[schema.GroupKind]map[objectsKey]*informers.Handle
	// indexes are shared by all who select from one watch in the same way.
	indexes map[indexKey]*watchedIndex
}

// NewVersions uses the manager's cache for Secrets, which it watches anyway.
func NewVersions(ctx context.Context, c cache.Cache, kinds *discovery.Cache, pool *informers.Pool) (*Versions, error) {
	_, err := c.GetInformer(ctx, untyped.Metadata(contract.SecretKind))
	return &Versions{
		secrets: c, kinds: kinds, pool: pool,
		held: map[schema.GroupKind]map[objectsKey]*informers.Handle{}, indexes: map[indexKey]*watchedIndex{},
	}, err
}

// secret returns the Secret's version, or "".
func (v *Versions) secret(ctx context.Context, need contract.SecretNeed) string {
	secret := untyped.Metadata(contract.SecretKind)
	key := client.ObjectKey{Namespace: need.Namespace, Name: need.Name}
	if v.secrets.Get(ctx, key, secret, client.UnsafeDisableDeepCopy) != nil {
		return ""
	}
	return secret.ResourceVersion
}

// watched returns what a watch has of the objects that need asks for, unless that is not known.
func (v *Versions) watched(
	ctx context.Context, judged schema.GroupKind, need contract.ObjectsNeed,
) (objects []*informers.Object, known bool) {
	informer, known := v.synced(ctx, judged, need)
	if informer == nil {
		return nil, known
	}
	need.Namespace = informer.Resource.Scope(need.Namespace)
	if need.Name == "" {
		return informer.List(need.Namespace), true
	}
	if object := informer.Get(toolscache.NewObjectName(need.Namespace, need.Name)); object != nil {
		objects = append(objects, object)
	}
	return objects, true
}

// synced returns the informer that can answer a need. It is nil if the answer is not known, or the kind not served.
func (v *Versions) synced(
	ctx context.Context, judged schema.GroupKind, need contract.ObjectsNeed,
) (_ *informers.Handle, known bool) {
	resource, err := resourceOf(ctx, v.kinds, need.KindNeed)
	if err != nil || (need.Fields != nil && v.pool.Whole == nil) {
		return nil, false
	}
	informer := v.hold(judged, need, resource)
	if informer != nil && (informer.Err() != nil || !informer.HasSynced()) {
		return nil, false
	}
	return informer, true
}

// hold returns the informer for a need, or nil if its kind is not served.
func (v *Versions) hold(
	judged schema.GroupKind, need contract.ObjectsNeed, resource discovery.Resource,
) *informers.Handle {
	need.Namespace, need.Name = "", ""
	key := keyOf(need)
	v.mu.Lock()
	defer v.mu.Unlock()
	if informer := v.held[judged][key]; informer != nil && informer.Resource == resource {
		return informer
	} else if informer != nil {
		informer.Release()
		delete(v.held[judged], key)
	}
	if !resource.Served() {
		return nil
	}
	if v.held[judged] == nil {
		v.held[judged] = map[objectsKey]*informers.Handle{}
	}
	if need.Fields == nil {
		v.held[judged][key] = v.pool.Acquire(resource, nil)
	} else {
		v.held[judged][key] = v.pool.AcquireProjection(resource, key.fields, need.Project, nil)
	}
	return v.held[judged][key]
}

// release gives up the informers that were started for judging a kind.
func (v *Versions) release(judged schema.GroupKind) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, informer := range v.held[judged] {
		informer.Release()
	}
	delete(v.held, judged)
	v.releaseIndexes(judged)
}

// fingerprint identifies a set of objects in their resource versions, whatever their order.
type fingerprint struct {
	count int
	sum   uint64
}

var fingerprintSeed = maphash.MakeSeed()

func (f *fingerprint) add(object metav1.Object) {
	f.count++
	version := [3]string{object.GetNamespace(), object.GetName(), object.GetResourceVersion()}
	f.sum += maphash.Comparable(fingerprintSeed, version)
}

func fingerprintOf(list *contract.Objects) (f fingerprint) {
	for _, item := range list.Items {
		f.add(&unstructured.Unstructured{Object: item})
	}
	return f
}
