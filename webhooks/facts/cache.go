package facts

import (
	"context"
	"slices"
	"sync"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/parallel"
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
	// shared has the fields of the one watch that serves every list of a kind by some of them.
	shared map[schema.GroupKind][]fieldpath.Pattern
}

// NewCache returns a cache in front of live. Projections are the fields by which kinds will be listed.
func NewCache(live Source, versions *Versions, projections map[schema.GroupKind][]fieldpath.Pattern) *Cache {
	return &Cache{
		live: live, versions: versions, shared: projections,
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

	mu sync.Mutex
	// checks report whether each cached answer is the live one.
	checks []func(context.Context) bool
}

// View returns a new view, for judging an object of a kind.
func (c *Cache) View(judged schema.GroupKind) *View {
	return &View{Cache: c, judged: judged, live: c.Since(judged, time.Now())}
}

// IsCurrent reads live what the cache has answered, and reports whether all of it still holds.
func (v *View) IsCurrent(ctx context.Context) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	holds, err := parallel.Map(ctx, v.checks, func(ctx context.Context, check func(context.Context) bool) (bool, error) {
		return check(ctx), nil
	})
	return err == nil && !slices.Contains(holds, false)
}

func (v *View) answered(check func(context.Context) bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.checks = append(v.checks, check)
}

// Live returns the Source for judging the same request again.
func (v *View) Live() Source { return v.live }

// Secret implements Source. An absence is always read live, since even its warning would mislead.
func (v *View) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	value, _ := v.secrets.Get(secretKeyOf(need))
	if cached, found := value.(*contract.Secret); found && cached.ResourceVersion == v.versions.secret(ctx, need) {
		v.answered(func(ctx context.Context) bool {
			fact, err := v.live.Secret(ctx, need)
			return err == nil && fact.ResourceVersion == cached.ResourceVersion
		})
		return cached, nil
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
	if need.GroupVersionKind().GroupKind() == v.judged || need.Live || need.Fields != nil || need.ListSelector != "" {
		return v.live.Objects(ctx, need)
	}
	objects, known := v.versions.watched(ctx, v.judged, need)
	var versions fingerprint
	for _, object := range objects {
		versions.add(object)
	}
	read := &objectsRead{fact: &contract.Objects{Items: []map[string]any{}}}
	if versions.count > 0 {
		read = v.objects.latest(keyOf(need))
	}
	if !known || read == nil || read.versions != versions {
		return v.live.Objects(ctx, need)
	}
	v.answered(func(ctx context.Context) bool {
		fact, err := v.live.Objects(ctx, need)
		return err == nil && fingerprintOf(fact) == versions
	})
	return read.fact, nil
}

// Kind implements Source.
func (v *View) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	cached, err := kindOf(v.versions.kinds.Lookup(ctx, need.GroupVersionKind()))
	v.answered(func(ctx context.Context) bool {
		fact, err := v.live.Kind(ctx, need)
		return err == nil && *fact == *cached
	})
	return cached, err
}

// Access implements Source. It is never cached.
func (v *View) Access(ctx context.Context, user authenticationv1.UserInfo, need contract.AccessNeed) (*contract.Access, error) {
	return v.live.Access(ctx, user, need)
}
