package facts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	authnv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
)

// Set gathers the facts that one policy asks for about one object.
type Set struct {
	contract.Facts

	// Writers, if set, returns those that are known. Most requests never ask.
	Writers func() []Writer
	// FailOpen makes the fact of a failed read unknown, so that it costs only the rules that need it.
	FailOpen bool

	source *Memo
	object *unstructured.Unstructured
	old    map[string]any
	user   authnv1.UserInfo
	// asked holds each need as it was last answered.
	asked map[needID]answer
	// These two are by the name of a document's need.
	embedded  map[string]embedded
	oversized map[string]finding.Finding
	// held is worked out when a finding first has a private hint.
	held map[finding.Subject]holding
}

type needID struct{ category, name string }

// answer is a need, and what has come of it.
type answer struct {
	need any
	// fact is nil if it is not known, and failure then says if a read has failed.
	fact    any
	failure error
}

// NewSet returns an empty set of facts about object, as submitted by user. Old is what it updates, or nil.
func NewSet(source Source, object *unstructured.Unstructured, old map[string]any, user authnv1.UserInfo) *Set {
	return &Set{source: Memoize(source), object: object, old: old, user: user}
}

// open makes room for facts. Many policies ask for none.
func (s *Set) open() {
	s.Facts = contract.Facts{
		Documents: map[string]*contract.Parsed{}, Objects: map[string]*contract.Objects{},
		Secrets: map[string]*contract.Secret{}, ConfigMaps: map[string]*contract.ConfigMap{},
		Kinds: map[string]*contract.Kind{}, Access: map[string]*contract.Access{},
	}
	s.asked, s.embedded, s.oversized = map[needID]answer{}, map[string]embedded{}, map[string]finding.Finding{}
}

var errNoAnswer = errors.New("the API server did not answer in time")

// read fetches one fact. It runs beside others, so it leaves storing to the function that it returns.
type read func(context.Context) (store func(), err error)

// Gather answers the needs that are new or have changed, and reports whether there were any.
func (s *Set) Gather(ctx context.Context, needs contract.Needs) (grew bool, err error) {
	if needs.IsEmpty() {
		return false, nil
	} else if s.asked == nil {
		s.open()
	}
	documents := unanswered(s, "documents", needs.Documents, s.Documents)
	reads := slices.Concat(
		readsOf(s, "secrets", needs.Secrets, s.Secrets, s.secret),
		readsOf(s, "configmaps", needs.ConfigMaps, s.ConfigMaps, s.configMap),
		readsOf(s, "objects", needs.Objects, s.Objects, s.objects),
		readsOf(s, "kinds", needs.Kinds, s.Kinds, s.source.Kind),
		readsOf(s, "access", needs.Access, s.Access, s.access),
	)
	if len(s.asked) > contract.MaxFacts {
		return false, contract.ErrTooManyFacts
	}
	for _, name := range documents {
		delete(s.embedded, name)
		delete(s.oversized, name)
		if err := cmp.Or(context.Cause(ctx), s.addDocument(ctx, name, needs.Documents[name])); err != nil {
			return false, fmt.Errorf("needs.documents[%q]: %w", name, err)
		}
	}
	reading := ctx
	if deadline, bounded := ctx.Deadline(); bounded && s.FailOpen && len(reads) > 0 {
		// A read that hangs must leave time for the rules that do without it.
		var cancel context.CancelFunc
		reading, cancel = context.WithTimeoutCause(ctx, time.Until(deadline)*3/4, errNoAnswer)
		defer cancel()
	}
	stores, err := parallel.Map(ctx, reads, func(_ context.Context, r read) (func(), error) { return r(reading) })
	if err != nil {
		return false, err
	}
	for _, store := range stores {
		store()
	}
	return len(documents)+len(reads) > 0, nil
}

// unanswered names the needs that are new or have changed, and drops their earlier answers.
func unanswered[N, F any](s *Set, category string, needs map[string]N, answers map[string]*F) (open []string) {
	for name, need := range needs {
		id := needID{category, name}
		if earlier, asked := s.asked[id].need.(N); asked && reflect.DeepEqual(earlier, need) {
			continue
		}
		s.asked[id] = answer{need: need}
		open = append(open, name)
		delete(answers, name)
	}
	return open
}

type describedNeed interface {
	fmt.Stringer
	Field() fieldpath.Path
	IsQuiet() bool
}

func readsOf[N describedNeed, F any](
	s *Set, category string, needs map[string]N, answers map[string]*F, fetch func(context.Context, N) (*F, error),
) []read {
	var reads []read
	for _, name := range unanswered(s, category, needs, answers) {
		reads = append(reads, func(ctx context.Context) (func(), error) {
			fact, err := fetch(ctx, needs[name])
			_, isInvalid := errors.AsType[invalidNeedError](err)
			// To a rule, an unknown access check means that the facts are the author's own files.
			if err != nil && (isInvalid || category == "access" || !s.FailOpen) {
				return nil, fmt.Errorf("checking %v: %w", needs[name], err)
			}
			return func() {
				id := needID{category, name}
				result := answer{need: s.asked[id].need, failure: err}
				if err == nil && fact != nil {
					answers[name] = fact
					result.fact = fact
				}
				s.asked[id] = result
			}, nil
		})
	}
	return reads
}

// AllAccessGranted reports whether every access check that was asked for is known to pass.
func (s *Set) AllAccessGranted() bool {
	for id := range s.asked {
		if id.category == "access" && (s.Access[id.name] == nil || !s.Access[id.name].Allowed) {
			return false
		}
	}
	return true
}

func (s *Set) secret(ctx context.Context, need contract.SecretNeed) (*contract.Secret, error) {
	need.Namespace = cmp.Or(need.Namespace, s.object.GetNamespace())
	shared, err := s.source.Secret(ctx, need)
	if err != nil || shared == nil {
		return nil, err
	}
	fact := *shared
	fact.Expected, err = s.expected(ctx, contract.SecretKind.Kind, need, fact.Exists, fact.Keys, &fact.Origin)
	return &fact, err
}

func (s *Set) access(ctx context.Context, need contract.AccessNeed) (*contract.Access, error) {
	return s.source.Access(ctx, s.user, need)
}

func (s *Set) configMap(ctx context.Context, need contract.ConfigMapNeed) (*contract.ConfigMap, error) {
	if need.Name == "" {
		return &contract.ConfigMap{}, nil
	}
	need.Namespace = cmp.Or(need.Namespace, s.object.GetNamespace())
	found, err := s.source.Objects(ctx, contract.ObjectNeed(contract.ConfigMapKind, need.Namespace, need.Name))
	if err != nil || found == nil {
		return nil, err
	}
	fact := &contract.ConfigMap{Exists: len(found.Items) > 0}
	if fact.Exists {
		fact.Origin = originOf(&unstructured.Unstructured{Object: found.Items[0]})
		fact.Keys, fact.BinaryKeys = keysOf(found.Items[0], "data"), keysOf(found.Items[0], "binaryData")
	}
	fact.Privileged = found.Privileged
	kind, keys := contract.ConfigMapKind.Kind, slices.Concat(fact.Keys, fact.BinaryKeys)
	fact.Expected, err = s.expected(ctx, kind, contract.SecretNeed(need), fact.Exists, keys, &fact.Origin)
	return fact, err
}
