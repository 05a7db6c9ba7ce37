package facts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
)

// Writer is a kind whose objects make a controller write a Secret or a ConfigMap.
type Writer struct {
	Kind schema.GroupVersionKind
	// Writes is "Secret" or "ConfigMap".
	Writes string
	// Names selects strings, or objects that have one in NameField. One of Suffixes, if there are any, completes the name.
	Names     fieldpath.Selection
	NameField string
	Suffixes  []string
	// NamespaceField of such an object, or else Namespace, says where it is written; by default beside the writer.
	// Elsewhere says that writers are looked for in all namespaces.
	NamespaceField, Namespace string
	Elsewhere                 bool
	// Optional is for a kind of the catalog while that is off, since upfront is then given no right to list it.
	Optional bool
}

func (w Writer) writes(object *unstructured.Unstructured, need contract.SecretNeed) bool {
	return slices.ContainsFunc(w.Names.Find(object.Object), func(path fieldpath.Path) bool {
		value, _ := path.Lookup(object.Object)
		var namespace string
		if fields, isObject := value.(map[string]any); isObject {
			value = fields[w.NameField]
			namespace, _ = fields[w.NamespaceField].(string)
		}
		if cmp.Or(namespace, w.Namespace, object.GetNamespace(), need.Namespace) != need.Namespace {
			return false
		}
		stem, _ := value.(string)
		suffix, begins := strings.CutPrefix(need.Name, stem)
		return begins && (slices.Contains(w.Suffixes, suffix) || (len(w.Suffixes) == 0 && suffix == ""))
	})
}

// isAnnotation is true where an annotation asks another controller to write. That the kind is served then says nothing.
func (w Writer) isAnnotation() bool {
	onAnnotation := func(c fieldpath.Condition) bool { return slices.Contains(c.Steps, "annotations") }
	return slices.Contains(w.Names.Steps, "annotations") || slices.ContainsFunc(w.Names.When, onAnnotation)
}

// writerTime bounds the search for one object's writers, so that a kind whose list hangs costs no verdict.
const writerTime = 10 * time.Second

// writerSearch is what one kind of writer has shown. Err says why that may not be all.
type writerSearch struct {
	kind     string
	writers  []string
	served   bool
	optional bool
	err      error
}

// expected looks for the writers of an object of a kind, unless it exists with all the keys that need names.
func (s *Set) expected(
	ctx context.Context, kind string, need contract.SecretNeed, exists bool, keys []string,
) (contract.Expected, error) {
	lacks := func(key string) bool { return !slices.Contains(keys, key) }
	if s.Writers == nil || (exists && !slices.ContainsFunc(need.Keys, lacks)) {
		return contract.Expected{}, nil
	}
	writers := slices.DeleteFunc(slices.Clone(s.Writers()), func(w Writer) bool { return w.Writes != kind })
	need.WriterKinds = need.WriterKinds && !exists
	reading, cancel := WithPartOfTime(ctx, writerTime)
	defer cancel()
	searches, err := parallel.Map(ctx, writers, func(_ context.Context, w Writer) (writerSearch, error) {
		return s.search(reading, w, need), nil
	})
	return summarize(searches), err
}

func (s *Set) search(ctx context.Context, w Writer, need contract.SecretNeed) writerSearch {
	found := writerSearch{kind: w.Kind.Kind, optional: w.Optional}
	list := contract.ObjectNeed(w.Kind, need.Namespace, "")
	list.Reference, list.ForWriters = true, true
	if w.Elsewhere {
		list.Namespace = metav1.NamespaceAll
	}
	objects, err := s.source.Objects(ctx, list)
	found.err = err
	if err == nil && objects != nil {
		for _, item := range objects.Items {
			object := &unstructured.Unstructured{Object: item}
			if object.GetDeletionTimestamp() == nil && w.writes(object, need) {
				found.writers = append(found.writers, fmt.Sprintf("%s %q", w.Kind.Kind, object.GetName()))
			}
		}
	}
	if need.WriterKinds && !w.isAnnotation() {
		kind, err := s.source.Kind(ctx, list.KindNeed)
		found.served = err == nil && kind != nil && kind.Served
		found.err = cmp.Or(err, found.err)
	}
	return found
}

// summarize lets a failed read count only where no writer is known anyway.
func summarize(searches []writerSearch) (all contract.Expected) {
	for _, found := range searches {
		all.Writers = append(all.Writers, found.writers...)
		if found.served {
			all.WriterKinds = append(all.WriterKinds, found.kind)
		}
	}
	all.Writers, all.WriterKinds = sortedOnce(all.Writers), sortedOnce(all.WriterKinds)
	if len(all.Writers) > 0 {
		return all
	}
	for _, found := range searches {
		switch {
		case found.optional && isUngranted(found.err):
			all.Ungranted = append(all.Ungranted, found.kind)
		case found.err != nil:
			all.UnreadWriters = append(all.UnreadWriters, found.kind)
			all.Failure = cmp.Or(all.Failure, found.err)
		}
	}
	all.UnreadWriters, all.Ungranted = sortedOnce(all.UnreadWriters), sortedOnce(all.Ungranted)
	for _, kind := range all.UnreadWriters {
		all.Writers = append(all.Writers, fmt.Sprintf("perhaps an unreadable %s", kind))
	}
	return all
}

// isUngranted reports whether the admin has given upfront no right to a kind. An optional kind then counts
// as little as one that nobody has declared. Otherwise turning the catalog off would weaken every Policy.
func isUngranted(err error) bool {
	denial, denied := errors.AsType[*GrantError](err)
	return denied && denial.privileged
}

func sortedOnce(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}
