// Package explain tells what the rules check, from the metadata that they carry.
package explain

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
)

// Groups holds the rules of each built-in kind, of the catalog, of upfront's own kinds, and then those of all kinds.
type Groups []guards.RuleGroup

const (
	allKinds = "All kinds"
	// policyPrefix starts the name of the group of a user's Policy.
	policyPrefix = "Policy "
)

// Load reads the metadata of the rules that come with upfront.
func Load() (Groups, error) {
	groups, err := guards.RuleGroups(builtin.Guards())
	byID := func(a, b finding.Rule) int { return strings.Compare(a.ID, b.ID) }
	shared := slices.SortedFunc(slices.Values(finding.PipelineRules()), byID)
	return append(groups, guards.RuleGroup{Name: allKinds, Rules: shared}), err
}

// Topics returns all that Explain takes.
func (groups Groups) Topics() []string {
	var topics []string
	for _, g := range groups {
		if g.Name != allKinds {
			topics = append(topics, strings.TrimPrefix(g.Name, policyPrefix))
		}
		for _, rule := range g.Rules {
			topics = append(topics, rule.ID)
		}
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

// List writes one line for each rule.
func (groups Groups) List(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, g := range groups {
		fmt.Fprintln(table, g.Name)
		for _, rule := range g.Rules {
			fmt.Fprintf(table, "  %s\t%s\t%s\n", rule.ID, rule.Severity, finding.Printable(rule.Title))
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, "`upfront explain RULE` says why, and how to fix it.")
	return table.Flush()
}

// Explain writes in full the rules of a kind, or a rule as each kind has it.
func (groups Groups) Explain(out io.Writer, topic string) error {
	// A finding ends in [rule], which is what people copy.
	word := strings.Trim(topic, "[]/")
	is := func(name string) bool { return name != "" && strings.EqualFold(name, word) }
	var entries []string
	for _, g := range groups {
		for _, rule := range g.Rules {
			if is(rule.ID) && g.Alias == "workloads" {
				// Several built-in kinds have its rules too, but most findings are on a workload.
				entries = slices.Insert(entries, 0, describe(g, rule))
			} else if is(rule.ID) || is(g.Name) || is(g.Alias) {
				entries = append(entries, describe(g, rule))
			}
		}
	}
	if len(entries) > 0 {
		_, err := io.WriteString(out, strings.Join(entries, "\n"))
		return err
	}
	hint := suggest.Hint(word, groups.Topics(), "`upfront explain` lists them")
	return fmt.Errorf("no rule or kind is named %q; %s", topic, hint)
}

func describe(group guards.RuleGroup, rule finding.Rule) string {
	text := fmt.Sprintf("%s (%s; %s)\n  What: %s\n  Why:  %s\n  Fix:  %s\n", rule.ID, group.Name, Effect(rule),
		finding.Printable(rule.Title), finding.Printable(rule.Reason), finding.Printable(rule.Fix))
	if strings.HasPrefix(group.Name, policyPrefix) {
		return text
	}
	return text + fmt.Sprintf("  See:  docs/reference/rules/%s.md#%s\n", Page(group), rule.ID)
}

// Page names a group's page of the rule reference, and the examples that are filed for it.
func Page(group guards.RuleGroup) string {
	return strings.ToLower(strings.ReplaceAll(path.Base(group.Name), " ", "-"))
}

// Effect says what a finding of the rule does to a request.
func Effect(rule finding.Rule) string {
	switch {
	case rule.Severity == finding.Warning:
		return "warns"
	case rule.Waivable:
		return "refuses"
	}
	return "refuses, cannot be waived"
}

// ofPolicies returns the rules of users' policies, each under the ID that its findings have.
func ofPolicies(policies []*guards.Policy) (groups Groups, err error) {
	for _, policy := range policies {
		name := policy.Object.Name
		group := guards.RuleGroup{Name: policyPrefix + name, Alias: name}
		group.Rules, err = guards.RulesOf(policy.Object)
		if err != nil {
			return nil, fmt.Errorf("in Policy %q: %w", name, err)
		}
		for i, rule := range group.Rules {
			group.Rules[i].ID = name + "/" + rule.ID
			group.Rules[i].Title = cmp.Or(rule.Title, "(its METADATA has no title)")
		}
		groups = append(groups, group)
	}
	return groups, nil
}

// ListEntries writes one line for each entry of the catalog.
func ListEntries(out io.Writer) error {
	all, err := catalog.Load()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tKINDS\tDESCRIPTION")
	for _, entry := range all.Entries {
		description := entry.Annotations[catalog.DescriptionAnnotation]
		fmt.Fprintf(table, "%s\t%d\t%s\n", entry.Name, len(KindNames(entry)), description)
	}
	return table.Flush()
}

// KindNames returns each kind that an entry judges once, whatever its versions.
func KindNames(entry *catalog.Entry) (names []string) {
	for _, kind := range entry.Kinds() {
		if !slices.Contains(names, kind.Kind) {
			names = append(names, kind.Kind)
		}
	}
	return names
}
