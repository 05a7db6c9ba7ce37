package facts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

type unknown struct {
	path    fieldpath.Path
	what    string
	failure error
}

// Findings reports the documents that were too large, and the facts that stayed unknown.
func (s *Set) Findings() finding.List {
	type reason struct {
		field  string
		failed bool
	}
	groups := map[reason][]unknown{}
	for id, a := range s.asked {
		list, _ := a.fact.(*contract.Objects)
		if id.category == "documents" || (a.fact != nil && (list == nil || !list.Partial)) {
			continue
		}
		if need := a.need.(describedNeed); a.failure != nil || !need.IsQuiet() {
			why := reason{need.Field().String(), a.failure != nil}
			groups[why] = append(groups[why], unknown{need.Field(), need.String(), a.failure})
		}
	}
	findings := slices.Collect(maps.Values(s.oversized))
	for why, group := range groups {
		slices.SortFunc(group, func(a, b unknown) int { return cmp.Compare(a.what, b.what) })
		first := group[0]
		if why.failed {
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
			what := fmt.Sprintf("whether any %s writes %v", strings.Join(kinds, " or "), need)
			return finding.Skipped(need.Field(), what, cause)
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
		tell(s.asked[needID{"secrets", name}].need.(contract.SecretNeed), fact.Expected)
	}
	for name, fact := range s.ConfigMaps {
		tell(s.asked[needID{"configmaps", name}].need.(contract.ConfigMapNeed), fact.Expected)
	}
	return warnings
}

// Describe words each need with its fact, in order. It gives no value of a document or of an object.
func (s *Set) Describe(names *strings.Replacer) (lines []string) {
	for id, a := range s.asked {
		asked, fact := fmt.Sprint(a.need), "unknown"
		if need, isDocument := a.need.(contract.DocumentNeed); isDocument {
			asked = "the document at " + need.Field().String()
			if parsed := s.Documents[id.name]; parsed != nil {
				fact = map[bool]string{true: "it parses", false: "it does not parse"}[parsed.Error == nil]
			}
		} else if list, isList := a.fact.(*contract.Objects); isList {
			fact = fmt.Sprintf("%d found", len(list.Items))
		} else if a.fact != nil {
			text, _ := json.Marshal(a.fact) // Facts are plain.
			fact = string(text)
		}
		lines = append(lines, fmt.Sprintf("needs.%s[%s], %s: %s", id.category, names.Replace(id.name), asked, fact))
	}
	slices.Sort(lines)
	return lines
}

// Locate gives f the value that it is about, its anchor and, inside a document, its position.
func (s *Set) Locate(f *finding.Finding) {
	f.Value, _ = f.Path.Lookup(s.object.Object)
	var content any
	for _, doc := range s.embedded {
		if len(f.Key) > 0 && slices.Equal(doc.path, f.Path) {
			content = doc.fact.Value
			f.Value, _ = f.Key.Lookup(content)
			at := doc.positions.Position(f.Key)
			f.Line, f.Column = at.Line, at.Column
		}
	}
	f.Anchor = f.Path.ByNames(s.object.Object) + " " + f.Key.ByNames(content)
}
