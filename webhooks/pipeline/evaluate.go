package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"upfront.dev/upfront/internal/metrics"
)

// evaluate runs the rules, and adds what the facts, the inspection and the schema have shown.
func evaluate(ctx context.Context, j *Judgment) error {
	if j.evaluation == nil {
		return nil
	}
	defer metrics.ObserveStep(j.Guard.Match.Kind.Kind, "rules", time.Now())
	findings, err := j.evaluation.Findings(ctx)
	if err != nil {
		return fmt.Errorf("evaluating rules: %w", err)
	}
	findings = slices.Concat(findings, j.gathered.Findings(), j.gathered.UnreadWriters(findings))
	if inspect := j.Guard.Hooks.Inspect; inspect != nil {
		findings = append(findings, inspect(ctx, j.Object, j.Facts)...)
	}
	for i := range findings {
		j.gathered.Locate(&findings[i])
		j.gathered.Classify(&findings[i])
	}
	j.Findings = withoutRemoved(findings, j.faults)
	if j.Guard.CRD != nil {
		j.Findings = withSchemaFaults(j.Findings, j.faults)
	}
	return nil
}
