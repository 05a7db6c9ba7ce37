package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/policies/contract"
)

// FieldDefault is a value for a field that is absent. An object fills field by field.
type FieldDefault struct {
	Path  fieldpath.Path `json:"path"`
	Value any            `json:"value"`
}

// Defaults evaluates the policy's defaults. The caller must not change them.
func (p *Policy) Defaults(ctx context.Context, review Review) ([]FieldDefault, error) {
	if p.defaults == nil {
		return nil, nil
	}
	if last := p.lastDefaults.Load(); last != nil && isConstant(p.defaults) {
		return last.defaults, nil
	}
	input, err := p.Input(review)
	if err != nil {
		return nil, err
	}
	result, err := p.evaluate(ctx, p.defaults, input)
	if err != nil {
		return nil, err
	}
	term := result["defaults"]
	if last := p.lastDefaults.Load(); last != nil && last.term == term {
		return last.defaults, nil
	}
	var defaults []FieldDefault
	if err := decode(term, &defaults); err != nil {
		return nil, fmt.Errorf("defaults: %w", err)
	}
	if input.spent <= largeEvaluation {
		p.lastDefaults.Store(&decodedDefaults{term, defaults})
	}
	return defaults, nil
}

type decodedDefaults struct {
	term     *ast.Term
	defaults []FieldDefault
}

// Needs evaluates what the policy must know, given the facts so far. It leaves out what its last call has returned.
func (p *Policy) Needs(ctx context.Context, input *Input) (needs contract.Needs, _ error) {
	if p.needs == nil {
		return needs, nil
	}
	result, err := p.evaluate(ctx, p.needs, input)
	if err != nil {
		return needs, err
	}
	asked := result["needs"]
	if countNeeds(asked) > contract.MaxFacts {
		return needs, contract.ErrTooManyFacts
	}
	if added := withoutEarlier(asked, input.asked, needsDepth); added != nil {
		if err := decode(added, &needs); err != nil {
			return needs, fmt.Errorf("needs: %w", err)
		}
	}
	input.asked = asked
	return needs, nil
}

// needsDepth is where the document has its needs: below a category and a name.
const needsDepth = 2

// withoutEarlier returns the parts of value, down to a depth, that earlier lacks or has otherwise, or nil.
func withoutEarlier(value, earlier *ast.Term, depth int) *ast.Term {
	if value.Equal(earlier) {
		return nil
	}
	fields, isObject := value.Value.(ast.Object)
	if !isObject || earlier == nil || depth == 0 {
		return value
	}
	added := ast.NewObject()
	fields.Foreach(func(name, field *ast.Term) {
		if part := withoutEarlier(field, earlier.Get(name), depth-1); part != nil {
			added.Insert(name, part)
		}
	})
	return ast.NewTerm(added)
}

// countNeeds spares decoding more needs than could be gathered.
func countNeeds(asked *ast.Term) (count int) {
	if categories, isObject := asked.Value.(ast.Object); isObject {
		categories.Foreach(func(_, category *ast.Term) {
			if needs, isObject := category.Value.(ast.Object); isObject {
				count += needs.Len()
			}
		})
	}
	return count
}

// Findings evaluates the policy's rules.
func (p *Policy) Findings(ctx context.Context, input *Input) (finding.List, error) {
	if p.findings == nil {
		return nil, nil
	}
	result, err := p.evaluate(ctx, p.findings, input)
	if err != nil {
		return nil, err
	}
	var findings finding.List
	for decision, severity := range severities {
		if result[decision] == nil {
			continue
		}
		// Compile has made sure of these types.
		err := result[decision].Value.(ast.Object).Iter(func(key, reports *ast.Term) error {
			id, _ := key.Value.(ast.String)
			rule, declared := p.rules[string(id)]
			if !declared {
				return fmt.Errorf("%s has findings of a rule that its library does not declare", decision)
			}
			for _, term := range reports.Value.(ast.Set).Slice() {
				found, err := toFinding(term, rule, severity)
				if err != nil {
					return err
				}
				findings = append(findings, found)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return findings, nil
}

// report is a finding as a rule writes it.
type report struct {
	Path     fieldpath.Path   `json:"path"`
	Key      fieldpath.Path   `json:"key"`
	Line     int              `json:"line"`
	Column   int              `json:"column"`
	Message  string           `json:"message"`
	Hint     string           `json:"hint"`
	Severity finding.Severity `json:"severity"`
	Subject  struct {
		finding.Subject
		Keys []string `json:"keys"`
	} `json:"subject"`
	Absent *finding.Absence `json:"absent"`
	// Edit distance needs recursion, which Rego lacks.
	DidYouMean struct {
		Word    string   `json:"word"`
		Choices []string `json:"choices"`
	} `json:"did_you_mean"`
	Private *struct {
		finding.Subject

		Hint string `json:"hint"`
	} `json:"private"`
}

func toFinding(term *ast.Term, rule finding.Rule, severity finding.Severity) (finding.Finding, error) {
	var r report
	err := decode(term, &r)
	switch {
	case err != nil:
		return finding.Finding{}, fmt.Errorf("a finding of rule %s: %w", rule.ID, err)
	case r.Message == "" || len(r.Path) == 0:
		return finding.Finding{}, fmt.Errorf("a finding of rule %s lacks its path or message", rule.ID)
	case r.Severity != "" && r.Severity != finding.Warning:
		return finding.Finding{}, fmt.Errorf(`a finding of rule %s may set its severity only to "warning"`, rule.ID)
	case r.Absent != nil && (r.Subject.Kind == "" || r.Subject.Name == ""):
		return finding.Finding{}, fmt.Errorf("a finding of rule %s must name what is absent as its subject", rule.ID)
	case r.Private != nil && (r.Private.Hint == "" || r.Private.Name == "" || !contract.HasKeys(r.Private.Kind)):
		return finding.Finding{},
			fmt.Errorf("a finding of rule %s must give private a hint, a name and the kind Secret or ConfigMap", rule.ID)
	}
	found := finding.Finding{
		Rule: rule.ID, Severity: cmp.Or(r.Severity, severity), Message: r.Message, Hint: cmp.Or(r.Hint, rule.Fix),
		Path: r.Path, Key: r.Key, Line: r.Line, Column: r.Column,
		Subject: r.Subject.Subject, SubjectKeys: r.Subject.Keys, Absent: r.Absent, Private: r.privateHint(),
	}
	if rule.ID == finding.RuleNotChecked {
		found.Unknown = finding.Unsupported
	}
	return found, nil
}

// privateHint takes every suggestion for private, since only the facts show where its choices came from.
func (r report) privateHint() *finding.Private {
	var private finding.Private
	if r.Private != nil {
		private.Hint, private.Holders = r.Private.Hint, []finding.Subject{r.Private.Subject}
	}
	if nearest, found := suggest.Nearest(r.DidYouMean.Word, r.DidYouMean.Choices); found {
		private.Hint, private.Suggested = suggest.DidYouMean(nearest), nearest
	}
	if private.Hint == "" {
		return nil
	}
	return &private
}
