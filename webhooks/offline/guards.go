package offline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/version"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/guards"
)

// Enforced is the catalog as check and audit have it.
var Enforced = guards.CatalogSettings{Mode: string(v1alpha1.ModeEnforce), Rehearse: true}

// findGuards gives an entry the guards of its kind, and the findings on a kind that is almost a guarded one.
func (s *store) findGuards(ctx context.Context, e *entry) (err error) {
	written := e.object.GroupVersionKind()
	e.guards, err = s.Guards.Guards(written)
	if err != nil || s.Guards.IsBuiltin(written) {
		return err
	}
	var others []schema.GroupVersionKind
	for _, kind := range s.kinds {
		switch {
		case kind == written:
		case !s.Guards.IsBuiltin(kind):
			if isSameKind(kind, written) {
				others = append(others, kind)
			}
		case isSameKind(kind, written):
			e.unserved = apiserver.Misnamed(written, kind)
		case kind.Group != guards.PolicyKind.Group && isMisspelling(written, kind) && !s.isServed(ctx, written):
			e.unserved = apiserver.Misnamed(written, kind)
		}
	}
	// Each policy is told once, with the newest version that it matches.
	slices.SortFunc(others, func(a, b schema.GroupVersionKind) int {
		return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
	})
	noted := sets.New[string]()
	for _, kind := range others {
		if err := s.noteOtherVersion(e, kind, noted); err != nil {
			return err
		}
	}
	return nil
}

// isServed is true for a kind that the files or the cluster show to be somebody's own.
func (s *store) isServed(ctx context.Context, kind schema.GroupVersionKind) bool {
	fact, err := (&view{store: s}).Kind(ctx, contract.NeedOf(kind))
	return err == nil && fact != nil && fact.Served
}

// noteOtherVersion warns of the policies that need the API server to convert the object, unless they have been noted.
func (s *store) noteOtherVersion(e *entry, kind schema.GroupVersionKind, noted sets.Set[string]) error {
	guards, err := s.Guards.Guards(kind)
	for _, guard := range guards {
		if !e.hasGuard(guard.Name) && !noted.Has(guard.Name) {
			noted.Insert(guard.Name)
			e.unconverted = append(e.unconverted, finding.NotChecked(fieldpath.New("apiVersion"),
				fmt.Sprintf("Policy %q, which matches %s %s", guard.Name, kind.GroupVersion(), kind.Kind),
				"only the API server converts between versions, so write the object in that one"))
		}
	}
	return err
}

// isMisspelling is true for a kind with a letter or two wrong, without its group, or in another of its maker's groups.
func isMisspelling(got, want schema.GroupVersionKind) bool {
	written, kind := folded(got), folded(want)
	near := func(a, b string) bool { return len(a) <= len(b)+2 && levenshtein.ComputeDistance(a, b) <= 2 }
	if written.Kind != kind.Kind {
		return written.Group == kind.Group && near(written.Kind, kind.Kind)
	}
	labels := strings.Split(kind.Group, ".")
	maker := labels[max(len(labels)-2, 0)]
	sameMaker := slices.Contains(strings.Split(written.Group, "."), maker)
	return written.Group == "" || near(written.Group, kind.Group) || sameMaker
}

// isSameKind ignores the version and letter case, so that a slip there is refused rather than passed over.
func isSameKind(a, b schema.GroupVersionKind) bool {
	return strings.EqualFold(a.Kind, b.Kind) && strings.EqualFold(a.Group, b.Group)
}

func folded(kind schema.GroupVersionKind) schema.GroupKind {
	return schema.GroupKind{Group: strings.ToLower(kind.Group), Kind: strings.ToLower(kind.Kind)}
}
