package facts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/api/upfront/v1alpha1"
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

	source *Memo
	object *unstructured.Unstructured
	stored map[string]any
	user   authenticationv1.UserInfo
	// asked holds each need as it was last answered.
	asked   map[needID]any
	unknown map[needID]unknown
	// These two are by the name of a document's need.
	embedded  map[string]embedded
	oversized map[string]finding.Finding
	// held is worked out when a finding first has a private hint.
	held map[finding.Holder]holding
}

type needID struct{ category, name string }

type unknown struct {
	path fieldpath.Path
	what string
}

// NewSet returns an empty set of facts about object, as submitted by user. Stored is what it updates, or nil.
func NewSet(source Source, object *unstructured.Unstructured, stored map[string]any, user authenticationv1.UserInfo) *Set {
	return &Set{
		Facts: contract.Facts{
			Documents: map[string]*contract.Parsed{}, Secrets: map[string]*contract.Secret{}, Objects: map[string]*contract.Objects{},
			ConfigMaps: map[string]*contract.ConfigMap{}, Kinds: map[string]*contract.Kind{}, Access: map[string]*contract.Access{},
		},
		source: Memoize(source), object: object, stored: stored, user: user,
		asked: map[needID]any{}, unknown: map[needID]unknown{}, embedded: map[string]embedded{}, oversized: map[string]finding.Finding{},
	}
}

// read fetches one fact. It runs beside others, so it leaves storing to the function that it returns.
type read func(context.Context) (store func(), err error)

// Gather answers the needs that are new or have changed, and reports whether there were any.
func (s *Set) Gather(ctx context.Context, needs contract.Needs) (grew bool, err error) {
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
	for name, need := range documents {
		delete(s.embedded, name)
		delete(s.oversized, name)
		if err := cmp.Or(context.Cause(ctx), s.addDocument(name, need)); err != nil {
			return false, fmt.Errorf("needs.documents[%q]: %w", name, err)
		}
	}
	stores, err := parallel.Map(ctx, reads, func(ctx context.Context, r read) (func(), error) { return r(ctx) })
	if err != nil {
		return false, err
	}
	for _, store := range stores {
		store()
	}
	return len(documents)+len(reads) > 0, nil
}

// unanswered returns the needs that are new or have changed, and drops their earlier answers.
func unanswered[N, F any](s *Set, category string, needs map[string]N, answers map[string]*F) map[string]N {
	var open map[string]N
	for name, need := range needs {
		id := needID{category, name}
		if earlier, asked := s.asked[id].(N); asked && reflect.DeepEqual(earlier, need) {
			continue
		}
		if open == nil {
			open = map[string]N{}
		}
		s.asked[id], open[name] = need, need
		delete(answers, name)
		delete(s.unknown, id)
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
	for name, need := range unanswered(s, category, needs, answers) {
		reads = append(reads, func(ctx context.Context) (func(), error) {
			fact, err := fetch(ctx, need)
			if err != nil {
				return nil, fmt.Errorf("checking %v: %w", need, err)
			}
			return func() {
				if fact != nil {
					answers[name] = fact
				}
				if list, isList := any(fact).(*contract.Objects); !need.IsQuiet() && (fact == nil || (isList && list.Partial)) {
					s.unknown[needID{category, name}] = unknown{need.Field(), need.String()}
				}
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
	fact.Expected, err = s.expected(ctx, contract.SecretKind.Kind, need, fact.Exists, fact.Keys)
	return &fact, err
}

func (s *Set) objects(ctx context.Context, need contract.ObjectsNeed) (*contract.Objects, error) {
	switch kind := need.GroupVersionKind(); {
	case kind.Group == "" && strings.HasPrefix(strings.ToLower(kind.Kind), "secret"):
		return nil, errors.New("a policy cannot read Secrets as objects; use needs.secrets")
	case kind.Group == v1alpha1.GroupVersion.Group:
		return nil, errors.New("a policy cannot read policies or exceptions")
	case need.Fields != nil && need.Name != "":
		return nil, errors.New("fields are for a list, not for one object")
	}
	if need.Namespace = cmp.Or(need.Namespace, s.object.GetNamespace()); need.Namespace == "*" && need.Name == "" {
		need.Namespace = metav1.NamespaceAll
	}
	return s.source.Objects(ctx, need)
}

func (s *Set) access(ctx context.Context, need contract.AccessNeed) (*contract.Access, error) {
	return s.source.Access(ctx, s.user, need)
}

// UnknownHint goes with the warning for what is not known.
const UnknownHint = "the inputs do not tell, but --cluster would"

// Findings reports the documents that were too large, and the facts that stayed unknown.
func (s *Set) Findings() finding.List {
	const listed = 3
	byField := map[string][]unknown{}
	for _, u := range s.unknown {
		byField[u.path.String()] = append(byField[u.path.String()], u)
	}
	findings := slices.Collect(maps.Values(s.oversized))
	for _, group := range byField {
		var names []string
		for _, u := range group {
			names = append(names, u.what)
		}
		slices.Sort(names)
		if names = slices.Compact(names); len(names) > listed {
			names = append(names[:listed], fmt.Sprintf("%d more", len(names)-listed))
		}
		findings = append(findings, finding.Finding{
			Rule: finding.RuleNotChecked, Severity: finding.Warning, Path: group[0].path,
			Message: "not checked: " + strings.Join(names, ", "),
			Hint:    UnknownHint,
		})
	}
	return findings
}
