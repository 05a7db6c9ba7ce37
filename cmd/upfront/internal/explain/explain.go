// Package explain tells what the rules check, from the metadata that they carry.
package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/webhooks/guards"
)

// Catalog holds the rules of each built-in kind, of the catalog, of upfront's own kinds, and then those of all kinds.
type Catalog []guards.RuleGroup

const allKinds = "All kinds"

// Load reads the metadata of the rules that come with upfront.
func Load() (Catalog, error) {
	groups, err := guards.RuleGroups(builtin.Guards())
	shared := slices.SortedFunc(slices.Values(finding.PipelineRules), func(a, b finding.Rule) int { return strings.Compare(a.ID, b.ID) })
	return append(groups, guards.RuleGroup{Name: allKinds, Rules: shared}), err
}

// Topics returns all that Explain takes.
func (c Catalog) Topics() []string {
	var topics []string
	for _, g := range c {
		if g.Name != allKinds {
			topics = append(topics, strings.TrimPrefix(g.Name, "Policy "))
		}
		for _, rule := range g.Rules {
			topics = append(topics, rule.ID)
		}
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}

// List writes one line for each rule.
func (c Catalog) List(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, g := range c {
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
func (c Catalog) Explain(out io.Writer, topic string) error {
	// A finding ends in [rule], which is what people copy.
	word := strings.Trim(topic, "[]/")
	is := func(name string) bool { return name != "" && strings.EqualFold(name, word) }
	var entries []string
	for _, g := range c {
		for _, rule := range g.Rules {
			if is(rule.ID) || is(g.Name) || is(g.Alias) {
				entries = append(entries, fmt.Sprintf("%s (%s; %s)\n  What: %s\n  Why:  %s\n  Fix:  %s\n",
					rule.ID, g.Name, effect(rule), finding.Printable(rule.Title), finding.Printable(rule.Reason), finding.Printable(rule.Fix)))
			}
		}
	}
	if len(entries) > 0 {
		_, err := io.WriteString(out, strings.Join(entries, "\n"))
		return err
	}
	if nearest, found := suggest.Nearest(word, c.Topics()); found {
		return fmt.Errorf("no rule or kind is named %q; did you mean %q?", topic, nearest)
	}
	return fmt.Errorf("no rule or kind is named %q; `upfront explain` lists them", topic)
}

func effect(rule finding.Rule) string {
	switch {
	case rule.Severity == finding.Warning:
		return "warns"
	case rule.Waivable:
		return "refuses"
	}
	return "refuses, cannot be waived"
}

// Of returns the rules of users' policies, each under the ID that its findings have.
func Of(policies []*guards.Policy) (c Catalog, err error) {
	for _, policy := range policies {
		name := policy.Object.Name
		group := guards.RuleGroup{Name: "Policy " + name, Alias: name}
		if group.Rules, err = guards.RulesOf(policy.Object); err != nil {
			return nil, fmt.Errorf("in Policy %q: %w", name, err)
		}
		for i, rule := range group.Rules {
			group.Rules[i].ID, group.Rules[i].Title = name+"/"+rule.ID, cmp.Or(rule.Title, "(its METADATA has no title)")
		}
		c = append(c, group)
	}
	return c, nil
}
