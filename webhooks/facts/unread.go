package facts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

// Findings reports the documents that were too large, and the facts that stayed unknown.
func (s *Set) Findings() finding.List {
	type reason struct {
		field  string
		failed bool
	}
	groups := map[reason][]unknown{}
	for _, u := range s.unknown {
		why := reason{u.path.String(), u.failure != nil}
		groups[why] = append(groups[why], u)
	}
	findings := slices.Collect(maps.Values(s.oversized))
	for why, group := range groups {
		slices.SortFunc(group, func(a, b unknown) int { return cmp.Compare(a.what, b.what) })
		if first := group[0]; why.failed {
			findings = append(findings, finding.Failed(first.path, listUnknown(group), first.failure))
		} else {
			findings = append(findings, finding.NeedsCluster(first.path, listUnknown(group)))
		}
	}
	return findings
}

func listUnknown(group []unknown) string {
	const listed = 3
	var names []string
	for _, u := range group {
		names = append(names, u.what)
	}
	names = slices.Compact(names)
	if len(names) > listed {
		names = append(names[:listed], fmt.Sprintf("%d more", len(names)-listed))
	}
	return strings.Join(names, ", ")
}

// UnreadWriters warns of each Secret or ConfigMap whose writers could not all be read.
// An optional kind that upfront may not list is told only beside a refusal among found, which it might have spared.
func (s *Set) UnreadWriters(found finding.List) (warnings finding.List) {
	refuses := found.Refuses()
	tell := func(need describedNeed, expected contract.Expected) {
		skipped := func(kinds []string, cause error) finding.Finding {
			return finding.Skipped(need.Field(), fmt.Sprintf("whether any %s writes %v", strings.Join(kinds, " or "), need), cause)
		}
		if expected.Failure != nil && !need.IsQuiet() {
			warnings = append(warnings, skipped(expected.UnreadWriters, expected.Failure))
		}
		if len(expected.Ungranted) > 0 && refuses {
			f := skipped(expected.Ungranted, errors.New("upfront may not list them"))
			f.Hint = "if one does, ask the cluster's admin for that grant"
			warnings = append(warnings, f)
		}
	}
	for name, fact := range s.Secrets {
		tell(s.asked[needID{"secrets", name}].(contract.SecretNeed), fact.Expected)
	}
	for name, fact := range s.ConfigMaps {
		tell(s.asked[needID{"configmaps", name}].(contract.ConfigMapNeed), fact.Expected)
	}
	return warnings
}
