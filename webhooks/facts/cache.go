package facts

import (
	"context"
	"sync/atomic"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"

	"upfront.dev/upfront/policies/contract"
)

// Cache spares repeated reads. Watches tell it which objects exist and in which
// version, and it remembers the facts that were last asked for. It may be behind,
// so it may admit, but only a live read may refuse.
type Cache struct {
	live        Source
	versions    *Versions
	secrets     *lru.Cache
	objects     *store
	projections *lru.Cache
}

// NewCache returns a cache in front of live.
func NewCache(live Source, versions *Versions) *Cache {
	return &Cache{
		live: live, versions: versions,
		secrets: lru.New(maxStoredFacts), objects: newStore(live, clock.RealClock{}), projections: lru.New(maxProjections),
	}
}

// Forget stops the watches that the policies of a kind have started. Those that are still needed start again.
func (c *Cache) Forget(judged schema.GroupKind) { c.versions.release(judged) }

// Since returns a Source of live facts, none of which was read before notBefore.
// So one read of a list serves all the requests, or audited objects, that were waiting when it began.
func (c *Cache) Since(judged schema.GroupKind, notBefore time.Time) Source {
	return recent{c.live, c, judged, notBefore}
}

type recent struct {
	Source

	cache     *Cache
	judged    schema.GroupKind
	notBefore time.Time
}

func (r recent) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	if need.Fields != nil {
		if fact, err := r.cache.projected(ctx, r.judged, need); fact != nil || err != nil {
			return fact, err
		}
	}
	return r.cache.objects.since(ctx, need, r.notBefore)
}

// View is the cache as the Source of one request.
type View struct {
	*Cache

	judged schema.GroupKind
	live   Source
	used   atomic.Bool
}

// View returns a new view, for judging an object of a kind.
func (c *Cache) View(judged schema.GroupKind) *View {
	return &View{Cache: c, judged: judged, live: c.Since(judged, time.Now())}
}

// Used reports whether any answer was not a live one.
func (v *View) Used() bool { return v.used.Load() }

// Live returns the Source for judging the same request again.
func (v *View) Live() Source { return v.live }

// Secret implements Source. An absence is always read live, since even its warning would mislead.
func (v *View) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	if cached, found := v.secrets.Get(secretKeyOf(need)); found && cached.(*contract.Secret).ResourceVersion == v.versions.secret(ctx, need) {
		v.used.Store(true)
		return cached.(*contract.Secret), nil
	}
	fact, err := v.live.Secret(ctx, need)
	if err == nil && fact.Exists {
		v.secrets.Add(secretKeyOf(need), fact)
	}
	return fact, err
}

// Objects implements Source.
func (v *View) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	// Siblings that clash tend to come in one apply, faster than a watch tells of them.
	if need.GroupVersionKind().GroupKind() == v.judged || need.Live || need.Fields != nil || need.Selector != "" {
		return v.live.Objects(ctx, need)
	}
	if objects, known := v.versions.watched(ctx, v.judged, need); known {
		var versions fingerprint
		for _, object := range objects {
			versions.add(object)
		}
		if versions.count == 0 {
			v.used.Store(true)
			return &contract.Objects{Items: []map[string]any{}}, nil
		}
		if read := v.objects.latest(keyOf(need)); read != nil && read.versions == versions {
			v.used.Store(true)
			return read.fact, nil
		}
	}
	return v.live.Objects(ctx, need)
}

// Kind implements Source.
func (v *View) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	v.used.Store(true)
	return kindOf(v.versions.kinds.Lookup(ctx, need.GroupVersionKind()))
}

// Access implements Source. It is never cached.
func (v *View) Access(ctx context.Context, user authenticationv1.UserInfo, need contract.AccessNeed) (*contract.Access, error) {
	return v.live.Access(ctx, user, need)
}
