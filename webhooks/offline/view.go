package offline

import (
	"context"
	"math"
	"slices"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/pipeline"
)

// view is the store as one input finds it. It is a facts.Source.
type view struct {
	*store

	subject *entry
	trace   *pipeline.Trace
	mu      sync.Mutex
	saw     assumptions
}

// assumptions are what a verdict takes to be stored: single entries, and all of some collections.
type assumptions struct {
	entries     []*entry
	collections []*collection
}

// misled reports whether some of it has been refused.
func (a assumptions) misled() bool {
	return slices.ContainsFunc(a.entries, func(e *entry) bool { return e.refused }) ||
		slices.ContainsFunc(a.collections, func(c *collection) bool { return c.refusals > 0 })
}

func (v *view) see(e *entry) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.saw.entries = append(v.saw.entries, e)
}

func (v *view) seeAll(c *collection) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.saw.collections = append(v.saw.collections, c)
}

// previous returns the entry that the subject updates, or nil. The same object in another
// input file is its twin instead: a variant, as for another environment, that is judged apart.
// So is an old one, if the paths do not tell which of several the subject updates.
func (v *view) previous() (updated, twin *entry) {
	name := v.subject.object.GetName()
	collection := v.collection(v.subject.object.GroupVersionKind(), v.subject.object.GetNamespace())
	if earlier := until(collection.named[name], v.subject.file.start); len(earlier) > 0 && !earlier[len(earlier)-1].old {
		twin = earlier[len(earlier)-1]
	}
	if updated = collection.latest(name, v.subject.order); updated != nil && updated.file == v.subject.file {
		v.see(updated)
		return updated, twin
	}
	switch old, tied := nearest(v.subject, until(collection.named[name], v.firstInput), sameEnding); {
	case len(old) == 0:
		return nil, twin
	case tied:
		return nil, old[0]
	default:
		return old[len(old)-1], twin
	}
}

// Secret implements facts.Source. A Secret counts wherever it stands among the inputs.
func (v *view) Secret(ctx context.Context, need contract.SecretNeed) (unknown *contract.Secret, _ error) {
	switch found := v.variant(v.collection(secretKind, need.Namespace).named[need.Name]); {
	case len(found) > 0:
		return describeSecret(found), nil
	case v.cluster != nil:
		return v.cluster.Secret(ctx, need)
	case v.complete:
		return &contract.Secret{}, nil
	}
	return unknown, nil
}

// variant returns the entries of one object that the subject would meet. If several files have
// it, the one nearest to the subject's is taken, and an old one only if no input has it.
func (v *view) variant(found []*entry) []*entry {
	if old := until(found, v.firstInput); len(old) < len(found) {
		found = found[len(old):]
	}
	if own := within(found, v.subject.file); len(own) > 0 {
		return own
	}
	found, _ = nearest(v.subject, found, sameFolders)
	return found
}

// Objects implements facts.Source. Of two inputs that clash only the later is refused, so an
// input sees just the earlier ones of its own kind. Other kinds count wherever they stand.
func (v *view) Objects(ctx context.Context, need contract.ObjectsNeed) (unknown *contract.Objects, err error) {
	kind, before := need.GroupVersionKind(), math.MaxInt
	if kind.GroupKind() == v.subject.object.GroupVersionKind().GroupKind() && !need.Reference {
		before = v.subject.order
	}
	collection := v.collection(kind, need.Namespace)
	fact := &contract.Objects{Items: []map[string]any{}}
	if need.Name == "" {
		v.seeAll(collection)
		if v.cluster != nil {
			// An input replaces the cluster's object even if the selection no longer has it.
			need.Selection = contract.Selection{}
		}
		fact, err = collection.list(need, before, !v.complete)
	} else if found := v.named(collection, need.Name, before); found != nil {
		v.see(found)
		object, err := found.stored()
		if err != nil {
			return nil, err
		}
		return &contract.Objects{Items: []map[string]any{object.Object}}, nil
	}
	switch {
	case err != nil:
		return nil, err
	case v.cluster != nil:
		return v.withLive(ctx, need, fact)
	case len(fact.Items) == 0 && !v.complete:
		return unknown, nil
	}
	return fact, nil
}

// named returns what is stored under a name, or nil.
func (v *view) named(in *collection, name string, before int) *entry {
	if before == math.MaxInt {
		for _, e := range slices.Backward(v.variant(in.named[name])) {
			if !e.refused {
				return e
			}
		}
	}
	return in.latest(name, before)
}

// withLive adds the cluster's objects that the files do not replace.
func (v *view) withLive(ctx context.Context, need contract.ObjectsNeed, fact *contract.Objects) (*contract.Objects, error) {
	live, err := v.cluster.Objects(ctx, need)
	if err != nil {
		return nil, err
	}
	name := func(item map[string]any) string {
		return cache.MetaObjectToName(&unstructured.Unstructured{Object: item}).String()
	}
	replaced := map[string]bool{}
	for _, item := range fact.Items {
		replaced[name(item)] = true
	}
	kept := slices.DeleteFunc(live.Items, func(item map[string]any) bool { return replaced[name(item)] })
	return &contract.Objects{Items: append(slices.Clip(fact.Items), kept...)}, nil
}

// Kind implements facts.Source.
func (v *view) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	kind := need.GroupVersionKind()
	if plural, defined := v.scopes.plurals[kind]; defined || (v.cluster == nil && alwaysServed(kind)) {
		return &contract.Kind{Served: true, Namespaced: !v.scopes.clusterWide[kind.GroupKind()], Plural: plural}, nil
	}
	if v.cluster == nil {
		return nil, nil //nolint:nilnil // The fact is unknown.
	}
	return v.cluster.Kind(ctx, need)
}

// Access implements facts.Source.
func (v *view) Access(ctx context.Context, user authenticationv1.UserInfo, need contract.AccessNeed) (*contract.Access, error) {
	if v.cluster == nil {
		return nil, nil //nolint:nilnil // The fact is unknown.
	}
	return v.cluster.Access(ctx, user, need)
}

// Source returns the facts of a cluster that stores objects, and nothing else.
func Source(ctx context.Context, objects []*manifest.Object) facts.Source {
	options := Options{Namespace: metav1.NamespaceDefault, Guards: guards.New(nil, nil, nil), Complete: true}
	s := newStore(ctx, objects, options)
	return &view{store: s, subject: &entry{object: &unstructured.Unstructured{}, source: &manifest.Object{}, file: &span{}}}
}
