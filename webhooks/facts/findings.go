package facts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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

// holding is what the rules were told of a Secret or a ConfigMap.
type holding struct {
	keys []string
	// privileged says that it was read with upfront's own rights, and not from the user's files or with theirs.
	privileged bool
}

// Classify decides who may see the private hint of f. One that tells of nothing that was read with upfront's
// own rights is published. Any other gets its holders, so no rule has to say where its choices came from.
func (s *Set) Classify(f *finding.Finding) {
	private := f.Private
	if private == nil {
		return
	}
	holdings := s.holdings()
	for i := range private.Holders {
		private.Holders[i].Namespace = cmp.Or(private.Holders[i].Namespace, s.object.GetNamespace())
	}
	private.Holders = slices.DeleteFunc(private.Holders, func(named finding.Subject) bool {
		held, gathered := holdings[named]
		return gathered && !held.privileged
	})
	isSuggested := func(key string) bool { return strings.EqualFold(key, private.Suggested) }
	for holder, held := range holdings {
		if held.privileged && slices.ContainsFunc(held.keys, isSuggested) {
			private.Holders = append(private.Holders, holder)
		}
	}
	if len(private.Holders) == 0 {
		f.Publish()
	}
}

// holdings returns the Secrets and ConfigMaps among the facts. It is for a set that has stopped growing.
func (s *Set) holdings() map[finding.Subject]holding {
	if s.held != nil {
		return s.held
	}
	s.held = map[finding.Subject]holding{}
	add := func(kind, namespace, name string, keys []string, privileged bool) {
		holder := finding.Subject{Kind: kind, Namespace: cmp.Or(namespace, s.object.GetNamespace()), Name: name}
		earlier := s.held[holder]
		s.held[holder] = holding{slices.Concat(earlier.keys, keys), earlier.privileged || privileged}
	}
	for _, a := range s.asked {
		switch fact := a.fact.(type) {
		case *contract.Secret:
			need := a.need.(contract.SecretNeed)
			add(contract.SecretKind.Kind, need.Namespace, need.Name, fact.Keys, fact.Privileged)
		case *contract.ConfigMap:
			need := a.need.(contract.ConfigMapNeed)
			keys := slices.Concat(fact.Keys, fact.BinaryKeys)
			add(contract.ConfigMapKind.Kind, need.Namespace, need.Name, keys, fact.Privileged)
		case *contract.Objects:
			if a.need.(contract.ObjectsNeed).GroupVersionKind().GroupKind() != contract.ConfigMapKind.GroupKind() {
				continue
			}
			for _, item := range fact.Items {
				object := unstructured.Unstructured{Object: item}
				keys := slices.Concat(keysOf(item, "data"), keysOf(item, "binaryData"))
				add(contract.ConfigMapKind.Kind, object.GetNamespace(), object.GetName(), keys, fact.Privileged)
			}
		}
	}
	return s.held
}

// keysOf returns the keys in one field of a ConfigMap, in order. It is never nil.
func keysOf(configMap map[string]any, field string) []string {
	values, _ := configMap[field].(map[string]any)
	return append([]string{}, slices.Sorted(maps.Keys(values))...)
}
