package guards

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/pipeline"
)

// frozenFields are those of Kubernetes' kinds that no update may change, or next to none.
var frozenFields = map[string][]string{
	"Pod":                   {"spec"},
	"PersistentVolumeClaim": {"spec"},
	"Service":               {"spec.clusterIP", "spec.clusterIPs", "spec.loadBalancerClass"},
	"Deployment.apps":       {"spec.selector"},
	"DaemonSet.apps":        {"spec.selector"},
	"ReplicaSet.apps":       {"spec.selector"},

	"StatefulSet.apps": {"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy"},
	"Job.batch": {
		"spec.template", "spec.selector", "spec.completions", "spec.completionMode",
		"spec.podFailurePolicy", "spec.successPolicy",
	},
}

// policyRules are those of a Policy for one kind. The Policy's name precedes their IDs.
type policyRules struct {
	pipeline.Rules

	name  string
	reads pipeline.Reads
	// frozen are the fields that the API server lets no update change, so that no default may.
	frozen []fieldpath.Path
}

// rules returns what judges a kind, or nil if the policy has nothing for it.
func (p *Policy) rules(kind schema.GroupVersionKind) (pipeline.Rules, error) {
	inner, err := p.Declared.Rules(kind)
	if p.Rego != nil {
		inner = pipeline.Join(pipeline.Rego(p.Rego), inner)
	} else {
		inner = pipeline.Join(p.template, inner)
	}
	if inner == nil {
		return inner, err
	}
	rules := &policyRules{Rules: inner, name: p.Object.Name, reads: inner.Reads()}
	rules.reads.Requester = p.requesterRules
	rules.reads.Field = (&Policy{Object: p.Object}).Mentions
	for _, field := range frozenFields[kind.GroupKind().String()] {
		rules.frozen = append(rules.frozen, fieldpath.Parse(field, nil))
	}
	return rules, err
}

func (r *policyRules) Reads() pipeline.Reads { return r.reads }

func (r *policyRules) Rule(id string) (finding.Rule, bool) {
	own, isOwn := strings.CutPrefix(id, r.name+"/")
	rule, declared := r.Rules.Rule(own)
	return rule, isOwn && declared
}

func (r *policyRules) Defaults(ctx context.Context, review engine.Review) (kept []engine.FieldDefault, _ error) {
	defaults, err := r.Rules.Defaults(ctx, review)
	if review.OldObject == nil {
		return defaults, err
	}
	for _, d := range defaults {
		if value, settable := r.settable(review.OldObject, d); settable {
			kept = append(kept, engine.FieldDefault{Path: d.Path, Value: value})
		}
	}
	return kept, err
}

// settable returns what a default may set. In a field that cannot change that is only what the stored object has there.
func (r *policyRules) settable(old map[string]any, d engine.FieldDefault) (value any, ok bool) {
	overlaps := func(frozen fieldpath.Path) bool { return d.Path.HasPrefix(frozen) || frozen.HasPrefix(d.Path) }
	if !slices.ContainsFunc(r.frozen, overlaps) {
		return d.Value, true
	}
	fields, isObject := d.Value.(map[string]any)
	if !isObject {
		return d.Path.Lookup(old)
	}
	kept := map[string]any{}
	for name, part := range fields {
		if value, ok := r.settable(old, engine.FieldDefault{Path: d.Path.Child(name), Value: part}); ok {
			kept[name] = value
		}
	}
	return kept, len(kept) > 0
}

func (r *policyRules) Start(review engine.Review) (pipeline.Evaluation, error) {
	evaluation, err := r.Rules.Start(review)
	return &policyEvaluation{evaluation, r, review.User.Username != ""}, err
}

type policyEvaluation struct {
	pipeline.Evaluation

	rules        *policyRules
	hasRequester bool
}

// Findings replaces those of the rules that read the requester, where there is none, by one warning.
func (e *policyEvaluation) Findings(ctx context.Context) (finding.List, error) {
	findings, err := e.Evaluation.Findings(ctx)
	if ids := e.rules.reads.Requester; len(ids) > 0 && !e.hasRequester {
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return slices.Contains(ids, f.Rule) })
		what := fmt.Sprintf("what Policy %q says of the requester, in %s", e.rules.name, strings.Join(ids, ", "))
		findings = append(findings, finding.NeedsCluster(fieldpath.New("kind"), what))
	}
	for i, f := range findings {
		if f.Rule != finding.RuleNotChecked {
			findings[i].Rule = e.rules.name + "/" + f.Rule
		}
	}
	return findings, err
}
