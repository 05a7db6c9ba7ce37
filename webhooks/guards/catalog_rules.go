package guards

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// CatalogRules returns the IDs of the rules whose effect an admin can set, and that an author can silence.
var CatalogRules = sync.OnceValues(func() ([]string, error) {
	groups, err := RuleGroups(nil)
	ids := slices.Clone(finding.RehearsalRules)
	for _, group := range groups {
		for _, rule := range group.Rules {
			if !group.Own {
				ids = append(ids, rule.ID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
})

const listRules = "`upfront explain` lists them"

func (c CatalogSettings) validateRules() error {
	if len(c.Rules) == 0 {
		return nil
	}
	known, err := CatalogRules()
	errs := []error{err}
	effects := []pipeline.Effect{pipeline.EffectOff, pipeline.EffectWarn, pipeline.EffectEnforce}
	for _, rule := range slices.Sorted(maps.Keys(c.Rules)) {
		if !slices.Contains(known, rule) {
			errs = append(errs, fmt.Errorf("the catalog has no rule %q; %s", rule, suggest.Hint(rule, known, listRules)))
		}
		if effect := c.Rules[rule]; !slices.Contains(effects, pipeline.Effect(effect)) {
			errs = append(errs, fmt.Errorf("%q is not an effect of a rule; use off, warn or enforce", effect))
		}
	}
	return errors.Join(errs...)
}

// inspectIgnored warns of the names in an object's annotation that silence nothing.
func inspectIgnored(_ context.Context, object *unstructured.Unstructured, _ facts.Source) (findings finding.List) {
	at := fieldpath.New("metadata", "annotations", pipeline.IgnoreAnnotation)
	for _, rule := range pipeline.Ignored(object) {
		known, err := CatalogRules()
		if err != nil {
			return finding.List{finding.Skipped(at, "the names of the rules", err)}
		}
		if slices.Contains(known, rule) || rule == finding.RuleServerWarning {
			continue
		}
		hint := suggest.Hint(rule, known, listRules)
		if strings.Contains(rule, "/") {
			hint = "only a PolicyException waives a Policy's rule"
		}
		message := fmt.Sprintf("the catalog has no rule %q", rule)
		findings = append(findings, finding.NewWarning(finding.RuleIgnoreUnknown, at, message, hint))
	}
	return findings
}
