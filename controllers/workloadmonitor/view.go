package workloadmonitor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/stamp"
	"upfront.dev/upfront/internal/untyped"
)

// shortenedIndex finds the sources whose names cannot be read from their records'.
const shortenedIndex = "shortenedRecordName"

// view reads the cache without copying, so nothing that it returns may be changed.
type view struct {
	cache client.Reader
	// workloads has the records. The manager's cache would drop the proof that they are upfront's.
	workloads cache.Cache
	key       keyring.Key
	mutations *mutations
}

func newView(ctx context.Context, mgr manager.Manager, key keyring.Key) (view, error) {
	informers := mgr.GetCache()
	for _, t := range sourceTypes {
		err := informers.IndexField(ctx, t.empty(), shortenedIndex, func(source client.Object) []string {
			if name := t.recordName(source.GetName()); name != t.prefix+source.GetName() {
				return []string{name}
			}
			return nil
		})
		if err != nil {
			return view{}, fmt.Errorf("watching %s: %w", t.kind, err)
		}
	}
	workloads, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(),
		DefaultTransform: trimManagedFields, ReaderFailOnMissingInformer: true,
	})
	if err == nil {
		_, err = workloads.GetInformer(ctx, &v1alpha1.Workload{})
	}
	if err != nil {
		return view{}, fmt.Errorf("watching Workload: %w", err)
	}
	return view{informers, workloads, key, &mutations{}}, mgr.Add(earlyCache{workloads})
}

// earlyCache has the method by which a manager knows to fill a cache before it starts the controllers.
type earlyCache struct{ cache.Cache }

func (c earlyCache) GetCache() cache.Cache { return c.Cache }

// monitors leaves out those that are being deleted.
func (v view) monitors(ctx context.Context, namespace string) (monitors, error) {
	stored, err := untyped.List(ctx, v.cache, monitorKind, client.InNamespace(namespace))
	all := make(monitors, 0, len(stored))
	for i := range stored {
		if raw := &stored[i]; raw.GetDeletionTimestamp() == nil {
			all = append(all, newStoredMonitor(raw, v.key))
		}
	}
	return all, err
}

// plan says what the record of that key needs.
func (v view) plan(ctx context.Context, all monitors, key client.ObjectKey) (step, error) {
	stored := &v1alpha1.Workload{}
	err := v.workloads.Get(ctx, key, stored, client.UnsafeDisableDeepCopy)
	if client.IgnoreNotFound(err) != nil {
		return step{}, err
	}
	if err != nil {
		stored = nil
		v.mutations.forget(key)
	}
	source, err := v.sourceOf(ctx, key)
	if err != nil {
		return step{}, err
	}
	next := plan(all, source, stored)
	if next.action == update && v.mutations.repeats(next.record) {
		next.action = leave
	}
	return next, nil
}

// sourceOf returns the object whose record has that key, or nil.
func (v view) sourceOf(ctx context.Context, record client.ObjectKey) (none *sourceObject, _ error) {
	i := slices.IndexFunc(sourceTypes, func(t *sourceType) bool { return strings.HasPrefix(record.Name, t.prefix) })
	if i < 0 {
		return none, nil
	}
	t := sourceTypes[i]
	source := t.empty()
	key := client.ObjectKey{Namespace: record.Namespace, Name: strings.TrimPrefix(record.Name, t.prefix)}
	err := v.cache.Get(ctx, key, source, client.UnsafeDisableDeepCopy)
	if err == nil {
		return &sourceObject{source, t}, nil
	}
	if !apierrors.IsNotFound(err) {
		return none, err
	}
	byRecord := client.MatchingFields{shortenedIndex: record.Name}
	shortened, err := list(ctx, v.cache, t.emptyList(), record.Namespace, byRecord)
	if len(shortened) == 0 {
		return none, err
	}
	return &sourceObject{shortened[0], t}, err
}

// records returns the keys of the records that concern a monitor: those that
// name it, and those of the sources that it selects.
func (v view) records(
	ctx context.Context, monitor client.ObjectKey, selector labels.Set,
) (sets.Set[client.ObjectKey], error) {
	byMonitor := matching(labels.Set{monitorLabel: monitor.Name})
	named, err := list(ctx, v.workloads, &v1alpha1.WorkloadList{}, monitor.Namespace, byMonitor)
	if err != nil {
		return nil, err
	}
	keys := make(sets.Set[client.ObjectKey], len(named))
	for _, record := range named {
		keys.Insert(client.ObjectKeyFromObject(record))
	}
	for _, t := range sourceTypes {
		sources, err := list(ctx, v.cache, t.emptyList(), monitor.Namespace, matching(selector))
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			keys.Insert(t.recordKey(source))
		}
	}
	return keys, nil
}

// pods is the kind's Observe.
func (v view) pods(ctx context.Context, _ *controllers.Cluster, m *v1alpha1.WorkloadMonitor) ([]client.Object, error) {
	return list(ctx, v.cache, podType.emptyList(), m.Namespace, matching(m.Spec.Selector))
}

func list(
	ctx context.Context, from client.Reader, into client.ObjectList, namespace string, filter client.ListOption,
) ([]client.Object, error) {
	return controllers.ListObjects(ctx, from, into, client.InNamespace(namespace), filter, client.UnsafeDisableDeepCopy)
}

// matching compares labels as storedMonitor.selects does, whether or not they are well-formed.
func matching(set labels.Set) client.ListOption {
	return client.MatchingLabelsSelector{Selector: labels.ValidatedSetSelector(set)}
}

// storedMonitor is a monitor that admission may not have seen. It serves one goroutine.
type storedMonitor struct {
	raw      *unstructured.Unstructured
	key      keyring.Key
	name     string
	selector labels.Set

	checked bool
	decoded *v1alpha1.WorkloadMonitor
}

func newStoredMonitor(raw *unstructured.Unstructured, key keyring.Key) *storedMonitor {
	// The schema admits only strings.
	selector, _, _ := unstructured.NestedStringMap(raw.Object, "spec", "selector")
	return &storedMonitor{raw: raw, key: key, name: raw.GetName(), selector: selector}
}

func (m *storedMonitor) selects(set labels.Set) bool {
	return labels.ValidatedSetSelector(m.selector).Matches(set)
}

// admitted returns the monitor if admission has stamped it, or nil. It checks on
// first use, since a record concerns few of its namespace's monitors.
func (m *storedMonitor) admitted() *v1alpha1.WorkloadMonitor {
	if !m.checked && stamp.Valid(m.key, m.raw) {
		if monitor, err := controllers.Decode[*v1alpha1.WorkloadMonitor](m.raw.Object); err == nil {
			m.decoded = monitor
		}
	}
	m.checked = true
	return m.decoded
}

// monitors are those of one namespace.
type monitors []*storedMonitor

// bestMatch returns the admitted monitor that labels the record of a source, or nil:
// of those that select it, the one with the most pairs and then the smallest name.
func (all monitors) bestMatch(set labels.Set) *v1alpha1.WorkloadMonitor {
	var best *storedMonitor
	for _, m := range all {
		if !m.selects(set) || m.admitted() == nil {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(len(best.selector), len(m.selector)), cmp.Compare(m.name, best.name)) < 0 {
			best = m
		}
	}
	if best == nil {
		return nil
	}
	return best.admitted()
}

func (all monitors) anyUnadmitted(concerned func(*storedMonitor) bool) bool {
	return slices.ContainsFunc(all, func(m *storedMonitor) bool { return concerned(m) && m.admitted() == nil })
}
