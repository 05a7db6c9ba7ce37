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

	"upfront.dev/upfront/internal/gitops"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
)

// writerTime bounds the search for one object's writers, so that a kind whose list hangs costs no verdict.
const writerTime = 10 * time.Second

// writerSearch is what one kind of writer has shown. Err says why that may not be all.
type writerSearch struct {
	kind    string
	writers []string
	// keys has those of each writer, or nil where they are unknown. Privileged is that of the list.
	keys       [][]string
	privileged bool

	served   bool
	optional bool
	err      error
}

// originOf reads who maintains a stored Secret or ConfigMap.
func originOf(object metav1.Object) contract.Origin {
	origin := contract.Origin{OfHelmRelease: gitops.IsOf(gitops.HelmRelease, object)}
	for _, owner := range object.GetOwnerReferences() {
		// Kubernetes' own workloads own what is only to be deleted with them, and their groups have no dot.
		if strings.Contains(owner.APIVersion, ".") {
			origin.Owner = owner.Kind
		}
	}
	return origin
}

// expected looks for the writers of an object of a kind, unless it exists with all the keys that need names.
func (s *Set) expected(
	ctx context.Context, kind string, need contract.SecretNeed, exists bool, keys []string, origin *contract.Origin,
) (contract.Expected, error) {
	lacks := func(key string) bool { return !slices.Contains(keys, key) }
	if s.Writers == nil || (exists && !slices.ContainsFunc(need.Keys, lacks)) {
		return contract.Expected{}, nil
	}
	if origin.Owner != "" {
		return contract.Expected{Writers: []string{"its " + origin.Owner}}, nil
	}
	// Flux applies a Kustomization's workloads before its HelmReleases, and stops at the first refusal.
	if origin.OfHelmRelease && gitops.IsOf(gitops.Kustomization, s.object) {
		return contract.Expected{Writers: []string{"its HelmRelease"}}, nil
	}
	writers := slices.DeleteFunc(slices.Clone(s.Writers()), func(w Writer) bool {
		return w.Writes != kind || (w.OnlyUpdates && !exists)
	})
	need.WriterKinds = need.WriterKinds && !exists
	reading, cancel := WithPartOfTime(ctx, writerTime)
	defer cancel()
	searches, err := parallel.Map(ctx, writers, func(_ context.Context, w Writer) (writerSearch, error) {
		return s.search(reading, w, need), nil
	})
	all := summarize(searches)
	if !exists {
		all.WrittenKeys = writtenKeys(searches)
		origin.Privileged = slices.ContainsFunc(searches, func(found writerSearch) bool { return found.privileged })
	}
	return all, err
}

// writtenKeys returns nil unless those of every writer are known.
func writtenKeys(searches []writerSearch) (all []string) {
	for _, found := range searches {
		for _, keys := range found.keys {
			if len(keys) == 0 {
				return nil
			}
			all = append(all, keys...)
		}
	}
	return sortedOnce(all)
}

func (s *Set) search(ctx context.Context, w Writer, need contract.SecretNeed) writerSearch {
	found := writerSearch{kind: w.Kind.Kind, optional: w.Optional}
	list := contract.ObjectNeed(w.Kind, need.Namespace, "")
	list.Reference, list.ForWriters = true, true
	if w.Elsewhere {
		list.Namespace = metav1.NamespaceAll
	}
	if w.Kind == contract.ConfigMapKind && w.Writes == w.Kind.Kind && w.namesItself() {
		// A list of ConfigMaps may be very large.
		list.Name = need.Name
	}
	objects, err := s.source.Objects(ctx, list)
	found.err = err
	if err == nil && objects != nil {
		for _, item := range objects.Items {
			object := &unstructured.Unstructured{Object: item}
			if object.GetDeletionTimestamp() == nil && w.writes(object, need) {
				found.writers = append(found.writers, describeWriter(w, object, list.Name != ""))
				found.keys, found.privileged = append(found.keys, w.keys(item)), objects.Privileged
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

func describeWriter(w Writer, object metav1.Object, isItself bool) string {
	if isItself {
		return "the controller that it is marked for"
	}
	return fmt.Sprintf("%s %q", w.Kind.Kind, object.GetName())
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
