package report

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/conditions"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/offline"
)

var (
	unusableRule = newSARIFRule(finding.Rule{
		ID: unusable, Title: "Every input can be read and judged",
		Reason: "An input without a verdict may hide a fault.", Fix: "Correct what the message names.",
	})
	leftOutRule = newSARIFRule(finding.Rule{
		ID: "too-many-results", Title: "The results fit in one upload",
		Reason: "Code scanning rejects a run with more than 25,000 results.",
		Fix:    "Check fewer files at a time, or use another output format.",
	})
)

// sarifRules describes the rules that a run's results name.
type sarifRules struct {
	byID    map[string]sarifRule
	builtin func() ([]guards.RuleGroup, error)
}

func newSARIFRules() *sarifRules {
	return &sarifRules{byID: map[string]sarifRule{}, builtin: sync.OnceValues(builtinRules)}
}

func builtinRules() ([]guards.RuleGroup, error) {
	groups, err := guards.RuleGroups(builtin.Guards())
	return append(groups, guards.RuleGroup{Rules: finding.PipelineRules}), err
}

// add prefers the words of the verdict's own guard, since kinds may share an ID.
func (r *sarifRules) add(verdict offline.Verdict, id string) error {
	if _, known := r.byID[id]; known {
		return nil
	}
	rule, _ := verdict.Rule(id)
	help := "Run: upfront explain " + id
	if policy, _, ofPolicy := strings.Cut(id, "/"); ofPolicy {
		help = "See the rule's METADATA in the Policy " + policy
	} else if rule.Title == "" {
		groups, err := r.builtin()
		if err != nil {
			return err
		}
		for _, group := range groups {
			i := slices.IndexFunc(group.Rules, func(rule finding.Rule) bool { return rule.ID == id })
			if i >= 0 && (rule.Title == "" || group.Name == verdict.Kind) {
				rule = group.Rules[i]
			}
		}
	}
	rule.ID = id
	rule.Fix = strings.TrimSpace(rule.Fix + " " + help)
	r.byID[id] = newSARIFRule(rule)
	return nil
}

// newSARIFRule gives code scanning the texts that it requires: none empty, and none over 1,024 characters.
func newSARIFRule(rule finding.Rule) sarifRule {
	text := func(s string) sarifText { return sarifText{conditions.Truncate(finding.Printable(s), 1000)} }
	title := cmp.Or(rule.Title, rule.ID)
	return sarifRule{rule.ID, text(title), text(cmp.Or(rule.Reason, title)), text(rule.Fix)}
}
