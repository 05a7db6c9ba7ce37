package offline

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	authnv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/finding"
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
	// takenForComplete has what the files lack, or delete, count as absent.
	takenForComplete bool
	// isInvalid says that the subject's validation has failed, so that of its pods would only repeat it.
	isInvalid bool
	// isSelected says that a guard has matched a subject which has no schema.
	isSelected bool
	// unread tells of the reads that the user may not make.
	unread finding.List

	mu          sync.Mutex
	assumptions []assumption
	// warnings are those of dry-runs.
	warnings []string
	// suspects has the unknown objects that are likely absent, with a hint if the files have one like it.
	suspects map[finding.Subject]string
}

func (v *view) isComplete() bool { return v.Complete || v.takenForComplete }

// asksCluster is false for an object that the change deletes there.
func (v *view) asksCluster(kind schema.GroupVersionKind, namespace, name string) bool {
	key := v.keyOf(kind, namespace)
	return v.Cluster != nil && (!v.takenForComplete || v.deleted[identity{key.kind, key.namespace, name}] == nil)
}

// assumption is what a verdict takes to be admitted: one entry, or all of a collection.
type assumption interface{ isBroken() bool }

func (e *entry) isBroken() bool      { return e.refused }
func (c *collection) isBroken() bool { return c.refusals > 0 }

func (v *view) assume(a assumption) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.assumptions = append(v.assumptions, a)
}

// previous returns the entry that the subject updates, or nil. The same object in another
// input file is its twin instead: a variant, as for another environment, that is judged apart.
// So is an old one, if the paths do not tell which of several the subject updates.
func (v *view) previous() (updated, twin *entry) {
	name := v.subject.object.GetName()
	collection := v.collection(v.subject.object.GroupVersionKind(), v.subject.object.GetNamespace())
	earlier := until(collection.named[name], v.subject.file.start)
	if len(earlier) > 0 && !earlier[len(earlier)-1].old {
		twin = earlier[len(earlier)-1]
	}
	updated = collection.latest(name, v.subject.order)
	if updated != nil && updated.file == v.subject.file {
		v.assume(updated)
		return updated, twin
	}
	old, tied := nearest(v.subject, until(collection.named[name], v.firstInput), sameEnding)
	switch {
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
	found := v.variant(v.collection(contract.SecretKind, need.Namespace).named[need.Name])
	provided := v.provided(contract.SecretKind, need.Namespace, need.Name)
	switch {
	case len(found) > 0:
		return describeSecret(found), nil
	case v.asksCluster(contract.SecretKind, need.Namespace, need.Name):
		return v.Cluster.Secret(ctx, need)
	case provided != nil && provided.Keys != nil:
		return provided.secret(), nil
	case v.isAbsent(contract.SecretKind, need.Namespace, need.Name):
		return &contract.Secret{}, nil
	}
	return unknown, nil
}

// variant returns the entries of one object that the subject would meet. If several files have
// it, the one nearest to the subject's is taken, and an old one only if no input has it.
func (v *view) variant(found []*entry) []*entry {
	if v.hasLostVariant(until(found, v.firstInput)) {
		return nil
	}
	if old := until(found, v.firstInput); len(old) < len(found) {
		found = found[len(old):]
	}
	if own := within(found, v.subject.file); len(own) > 0 {
		return own
	}
	found, _ = nearest(v.subject, found, sameFolders)
	return found
}

// hasLostVariant reports whether the change deletes that one of an object's old variants which the subject met.
func (v *view) hasLostVariant(old []*entry) bool {
	if !slices.ContainsFunc(old, func(e *entry) bool { return e.isDeleted }) {
		return false
	}
	previous, _ := v.previous()
	if previous == nil {
		return false
	}
	met, tied := nearest(previous, old, sameFolders)
	return !tied && met[0].isDeleted
}

// Objects implements facts.Source. Of two inputs that clash only the later is refused, so an
// input sees just the earlier ones of its own kind. Other kinds count wherever they stand,
// and even if they are refused, so that one fault is not told again by all that name its object.
func (v *view) Objects(ctx context.Context, need contract.ObjectsNeed) (unknown *contract.Objects, _ error) {
	kind, before := need.GroupVersionKind(), anywhere
	if kind.GroupKind() == v.subject.object.GroupVersionKind().GroupKind() && !need.Reference {
		before = v.subject.order
	}
	collection := v.collection(kind, need.Namespace)
	fact := &contract.Objects{Items: []map[string]any{}}
	if need.Name == "" {
		if before != anywhere {
			v.assume(collection)
		}
		fact = collection.list(need, before, !v.hasAll(kind, need.Namespace))
	} else if found := v.named(collection, need.Name, before); found != nil {
		return &contract.Objects{Items: []map[string]any{found.stored()}}, nil
	}
	provided := v.provided(kind, need.Namespace, need.Name)
	switch {
	case v.asksCluster(kind, need.Namespace, need.Name):
		return v.withLive(ctx, need, fact, func(stored metav1.Object) bool {
			return need.Name == "" && collection.latest(collection.nameOf(stored), before) != nil
		})
	case need.Name != "" && provided != nil && provided.Keys != nil:
		return provided.object(need), nil
	case len(fact.Items) > 0:
	case !v.isAbsent(kind, need.Namespace, need.Name), need.UnlessMade && v.mayMake(kind.Kind, need.Namespace):
		return unknown, nil
	}
	return fact, nil
}

// named returns what is stored under a name, or nil.
func (v *view) named(in *collection, name string, before int) *entry {
	if before != anywhere {
		found := in.latest(name, before)
		if found != nil {
			v.assume(found)
		}
		return found
	}
	if found := v.variant(in.named[name]); len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}

// withLive adds the cluster's objects that the files do not replace, even by one that the selection leaves out.
func (v *view) withLive(
	ctx context.Context, need contract.ObjectsNeed, fact *contract.Objects, isReplaced func(metav1.Object) bool,
) (*contract.Objects, error) {
	live, err := v.Cluster.Objects(ctx, need)
	if err != nil {
		return nil, err
	}
	if need.Narrows() {
		live = live.Subset(facts.Select(live, need))
	}
	items := slices.Clip(fact.Items)
	for _, item := range live.Items {
		if !isReplaced(&unstructured.Unstructured{Object: item}) {
			items = append(items, item)
		}
	}
	return &contract.Objects{Items: items, Narrowed: need.Narrows()}, nil
}

// Kind implements facts.Source.
func (v *view) Kind(ctx context.Context, need contract.KindNeed) (*contract.Kind, error) {
	kind := need.GroupVersionKind()
	if plural, defined := v.scopes.plurals[kind]; defined || (v.Cluster == nil && apiserver.IsStable(kind)) {
		return &contract.Kind{Served: true, Namespaced: !v.scopes.clusterWide[kind.GroupKind()], Plural: plural}, nil
	}
	if v.Cluster == nil {
		return nil, nil //nolint:nilnil // The fact is unknown.
	}
	return v.Cluster.Kind(ctx, need)
}

// Access implements facts.Source.
func (v *view) Access(ctx context.Context, user authnv1.UserInfo, need contract.AccessNeed) (*contract.Access, error) {
	if v.Cluster == nil {
		return nil, nil //nolint:nilnil // The fact is unknown.
	}
	return v.Cluster.Access(ctx, user, need)
}

// Source returns the facts of a cluster that stores objects, and nothing else.
func Source(ctx context.Context, objects []*manifest.Object) facts.Source {
	options := Options{Namespace: metav1.NamespaceDefault, Guards: guards.New(nil, nil, nil), Complete: true}
	nobody := &entry{object: &unstructured.Unstructured{}, source: &manifest.Object{}, file: &span{}}
	return &view{store: newStore(ctx, objects, options), subject: nobody}
}

// describeSecret returns what applying one Secret's entries in turn leaves.
// It decodes no value, so those that SOPS has encrypted do as well as any.
func describeSecret(entries []*entry) *contract.Secret {
	secret := &corev1.Secret{Data: map[string][]byte{}}
	// kubectl removes what it once wrote under data, but knows nothing of what stringData put there.
	lingering := map[string][]byte{}
	for _, e := range entries {
		content := e.object.Object
		if content["data"] == nil && content["stringData"] == nil {
			// Its own verdict tells of a misspelt field.
			repaired, _ := e.repaired()
			content = repaired.Object
		}
		written := facts.Presence(content["stringData"])
		secret.Data = maps.Clone(lingering)
		maps.Copy(secret.Data, facts.Presence(content["data"]))
		maps.Copy(secret.Data, written)
		maps.Copy(lingering, written)
		secretType, _ := e.object.Object["type"].(string)
		secret.Type = cmp.Or(corev1.SecretType(secretType), corev1.SecretTypeOpaque)
	}
	if manifest.IsCiphertext(string(secret.Type)) {
		secret.Type = ""
	}
	last := entries[len(entries)-1].object
	secret.Labels, secret.OwnerReferences = last.GetLabels(), last.GetOwnerReferences()
	return facts.Describe(secret)
}

// Several files may hold the same object, as variants for environments. Their paths tell which belong together.

// nearest returns the entries of the file that is most like subject's, and whether another file is as much so.
func nearest(subject *entry, entries []*entry, likeness func(a, b []string) int) (chosen []*entry, tied bool) {
	if len(entries) == 0 || entries[0].file == entries[len(entries)-1].file {
		return entries, false
	}
	var best *span
	own, most := steps(subject), -1
	for _, e := range entries {
		if score := likeness(own, steps(e)); e.file != best && score >= most {
			best, most, tied = e.file, score, score == most
		}
	}
	return within(entries, best), tied
}

func steps(e *entry) []string {
	return strings.Split(filepath.Clean(e.source.File()), string(filepath.Separator))
}

// sameFolders suits files of one tree, and sameEnding a file and its earlier version in another.
func sameFolders(a, b []string) (shared int) {
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

func sameEnding(a, b []string) int {
	a, b = slices.Clone(a), slices.Clone(b)
	slices.Reverse(a)
	slices.Reverse(b)
	return sameFolders(a, b)
}
