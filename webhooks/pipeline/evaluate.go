package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/metrics"
	"upfront.dev/upfront/webhooks/facts"
)

// evaluate runs the rules, and adds what the facts, the inspection and the schema have shown.
func evaluate(ctx context.Context, j *judgment) error {
	if j.evaluation == nil {
		return nil
	}
	defer metrics.ObserveStep(j.guard.Match.Kind.Kind, "rules", time.Now())
	findings, err := j.evaluation.Findings(ctx)
	if err != nil {
		return fmt.Errorf("evaluating rules: %w", err)
	}
	if j.review.User.Username == "" && !j.guard.OfPods {
		findings = j.guard.withoutUser(findings)
	}
	for i := range findings {
		if findings[i].Rule != finding.RuleNotChecked {
			findings[i].Rule = j.guard.ruleID(findings[i].Rule)
		}
	}
	findings = slices.Concat(findings, j.gathered.Findings(), j.gathered.UnreadWriters(findings))
	if j.guard.Inspect != nil {
		findings = append(findings, j.guard.Inspect(ctx, j.current.object, j.facts)...)
	}
	for i := range findings {
		j.gathered.Locate(&findings[i])
		j.gathered.Classify(&findings[i])
	}
	if j.findings = withoutRemoved(findings, j.current.faults); j.guard.Role >= RoleDefine {
		j.findings = withSchemaFaults(j.findings, j.current.faults)
	}
	return nil
}

// withoutUser replaces the findings of the rules that read the requester, where there is none, by one warning.
func (g *Guard) withoutUser(findings finding.List) finding.List {
	if len(g.UserRules) == 0 {
		return findings
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return slices.Contains(g.UserRules, f.Rule) })
	return append(findings, finding.Finding{
		Rule: finding.RuleNotChecked, Severity: finding.Warning, Path: fieldpath.New("kind"), Hint: facts.UnknownHint,
		Message: fmt.Sprintf("not checked: what Policy %q says of the requester, in %s", g.Name, strings.Join(g.UserRules, ", ")),
	})
}
