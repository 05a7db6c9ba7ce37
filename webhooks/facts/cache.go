package facts

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/informers"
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
		secrets: lru.New(maxCachedFacts), objects: newStore(live, clock.RealClock{}), projections: lru.New(maxProjections),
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
	if need.IsWatched() {
		if fact := r.projected(ctx, need); fact != nil {
			return fact, nil
		}
	}
	return r.cache.objects.since(ctx, need, r.notBefore)
}

// View is the cache as the Source of one request.
type View struct {
	// Source is the live one. Access checks are never cached.
	Source

	cache  *Cache
	judged schema.GroupKind
	mu     sync.Mutex
	checks []check
}

// check reports whether a cached answer is the live one.
type check func(ctx context.Context, refuses bool) bool

// View returns a new view, for judging an object of a kind.
func (c *Cache) View(judged schema.GroupKind) *View {
	return &View{Source: c.Since(judged, time.Now()), cache: c, judged: judged}
}

// IsCurrent reads live what the cache has answered, and reports whether all of it still holds.
// Refuses says that the verdict is more than a warning.
func (v *View) IsCurrent(ctx context.Context, refuses bool) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	answers, err := parallel.Map(ctx, v.checks, func(ctx context.Context, holds check) (bool, error) {
		return holds(ctx, refuses), nil
	})
	return err == nil && !slices.Contains(answers, false)
}

func (v *View) answered(c check) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.checks = append(v.checks, c)
}

// Live returns the Source for judging the same request again.
func (v *View) Live() Source { return v.Source }

// Secret implements Source. An absence is always read live, since even its warning would mislead.
func (v *View) Secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	value, _ := v.cache.secrets.Get(secretKeyOf(need))
	cached, found := value.(*contract.Secret)
	if found && cached.ResourceVersion == v.cache.versions.secret(ctx, need) {
		v.answered(func(ctx context.Context, _ bool) bool {
			fact, err := v.Source.Secret(ctx, need)
			return err == nil && fact.ResourceVersion == cached.ResourceVersion
		})
		return cached, nil
	}
	fact, err := v.Source.Secret(ctx, need)
	if err == nil && fact.Exists {
		v.cache.secrets.Add(secretKeyOf(need), fact)
	}
	return fact, err
}

// Objects implements Source.
func (v *View) Objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	// Siblings that clash tend to come in one apply, faster than a watch tells of them.
	if need.GroupVersionKind().GroupKind() == v.judged || need.Live || need.Fields != nil || need.ListSelector != "" {
		return v.Source.Objects(ctx, need)
	}
	objects, known := v.cache.versions.watched(ctx, v.judged, need)
	var versions fingerprint
	for _, object := range objects {
		versions.add(object)
	}
	read := &objectsRead{fact: &contract.Objects{Items: []map[string]any{}}}
	if versions.count > 0 {
		read = v.cache.objects.latest(keyOf(need))
	}
	if !known || read == nil || read.versions != versions {
		return v.Source.Objects(ctx, need)
	}
	v.answered(func(ctx context.Context, refuses bool) bool {
		// A consistent list of a quiet kind waits up to 100 ms for etcd. The object's own absence is
		// read live, so the warning is true even if the API server's cache lacks the newest writer.
		need.FromWatchCache = need.ForWriters && need.Name == "" && !refuses
		fact, err := v.Source.Objects(ctx, need)
		return err == nil && fingerprintOf(fact) == versions
	})
	return read.fact, nil
}

// HasNone reports whether a watch knows that a need with Fields has no object.
func (v *View) HasNone(ctx context.Context, need contract.ObjectsNeed) bool {
	// No read may hold up the other guards. If discovery is out of date, the guard runs, and renews it.
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	informer, known := v.cache.versions.synced(ctx, v.judged, v.cache.watchFor(need))
	if informer == nil {
		return known
	}
	return !informer.HasAny(informer.Resource.Scope(need.Namespace))
}

// Kind implements Source.
func (v *View) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	cached, err := kindOf(resourceOf(ctx, v.cache.versions.kinds, need))
	v.answered(func(ctx context.Context, _ bool) bool {
		fact, err := v.Source.Kind(ctx, need)
		return err == nil && *fact == *cached
	})
	return cached, err
}

// maxProjections bounds how many lists with Fields are kept decoded.
const maxProjections = 128

type projection struct {
	contents fingerprint
	fact     *contract.Objects
}

// watchFor returns a need with the fields of the watch that serves it.
func (c *Cache) watchFor(need contract.ObjectsNeed) contract.ObjectsNeed {
	shared := c.shared[need.GroupVersionKind().GroupKind()]
	isUnshared := func(field fieldpath.Pattern) bool {
		return !slices.ContainsFunc(shared, func(other fieldpath.Pattern) bool { return slices.Equal(field, other) })
	}
	if len(shared) > 0 && !slices.ContainsFunc(need.Fields, isUnshared) {
		need.Fields = shared
	}
	return need
}

// Projection returns the name and the function of the watch that serves a need with Fields, for sharing it.
func (c *Cache) Projection(need contract.ObjectsNeed) (string, informers.Projection) {
	watch := c.watchFor(need)
	return fieldpath.Key(watch.Fields...), watch.Project
}

// projected answers a need with Fields from a watch, or returns nil until that has its first list.
// Nodes change all the time, and listing them again for each Deployment would not scale.
func (r recent) projected(ctx context.Context, need contract.ObjectsNeed) *contract.Objects {
	watch := r.cache.watchFor(need)
	if need.Narrows() {
		if objects, known := r.cache.versions.selected(ctx, r.judged, watch); known {
			fact := decoded(objects, need)
			fact.Narrowed = true
			return fact
		}
	}
	objects, known := r.cache.versions.watched(ctx, r.judged, watch)
	if !known {
		return nil
	}
	var contents fingerprint
	for _, object := range objects {
		contents.count++
		contents.sum += object.ContentHash
	}
	earlier, found := r.cache.projections.Get(keyOf(need))
	if found && earlier.(projection).contents == contents {
		return earlier.(projection).fact
	}
	slices.SortFunc(objects, informers.ByName)
	fact := decoded(objects, need)
	r.cache.projections.Add(keyOf(need), projection{contents, fact})
	return fact
}

func decoded(objects []*informers.Object, need contract.ObjectsNeed) *contract.Objects {
	fact := &contract.Objects{Items: make([]map[string]any, len(objects)), Privileged: true}
	for i, object := range objects {
		fact.Items[i] = need.Project(contentOf(object))
	}
	return fact
}
