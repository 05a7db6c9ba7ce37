package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/cmd/upfront/internal/explain"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/offline"
)

type rulePage struct {
	Name, Title string
	Rules       []*shownRule
}

// shownRule has an example with its finding, or else the page that has an example of the same rule.
type shownRule struct {
	finding.Rule

	Example              cases.Example
	Finding, ExamplePage string
}

// rulePages gives each rule an example. Its error names the rules that have none.
func rulePages(ctx context.Context, groups explain.Groups, examples []cases.Example) ([]rulePage, error) {
	var pages []rulePage
	// Kinds share the rules on pods. Of the pages with an example, the last is that of the most general kind.
	pageOf := map[[2]string]string{}
	for _, group := range groups {
		page := rulePage{Name: explain.Page(group), Title: group.Name}
		for _, rule := range group.Rules {
			shown := withExample(ctx, rule, candidates(groups, page.Name, rule, examples))
			page.Rules = append(page.Rules, shown)
			if shown.Finding != "" {
				pageOf[[2]string{rule.ID, rule.Title}] = page.Name
			}
		}
		pages = append(pages, page)
	}
	var errs []error
	for _, page := range pages {
		for _, rule := range page.Rules {
			rule.ExamplePage = pageOf[[2]string{rule.ID, rule.Title}]
			if rule.ExamplePage == "" {
				errs = append(errs, fmt.Errorf("no example breaks the rule %s of %s; add one as test/cases/README.md says",
					rule.ID, page.Title))
			}
		}
	}
	return pages, errors.Join(errs...)
}

// candidates returns the examples that are filed for a page. If there are none, it takes those of groups that have
// no rule of that ID themselves: a Flux resource may show a rule of declarations.
func candidates(groups explain.Groups, page string, rule finding.Rule, examples []cases.Example) []cases.Example {
	declares := map[string]bool{}
	for _, group := range groups {
		hasID := func(other finding.Rule) bool { return other.ID == rule.ID }
		declares[explain.Page(group)] = slices.ContainsFunc(group.Rules, hasID)
	}
	var own, others []cases.Example
	for _, example := range examples {
		switch {
		case example.Rule != rule.ID:
		case example.Group == page:
			own = append(own, example)
		case !declares[example.Group]:
			others = append(others, example)
		}
	}
	isPage := func(kind guards.Builtin) bool { return strings.EqualFold(kind.Kind.Kind, page) }
	if len(own) > 0 || slices.ContainsFunc(builtin.Guards(), isPage) {
		return own
	}
	return others
}

// withExample takes the shortest example that draws a finding. One that only warns shows a refusing rule badly.
func withExample(ctx context.Context, rule finding.Rule, examples []cases.Example) *shownRule {
	cost := func(example cases.Example) int {
		if rule.Severity == finding.Error && !example.IsRefused {
			return math.MaxInt
		}
		return len(shorten(example.Documents))
	}
	slices.SortStableFunc(examples, func(a, b cases.Example) int { return cmp.Compare(cost(a), cost(b)) })
	for _, example := range examples {
		found := findingOf(ctx, example)
		if found != "" {
			return &shownRule{Rule: rule, Example: example, Finding: found}
		}
	}
	return &shownRule{Rule: rule}
}

// findingOf returns what the example's rule says of its last object, or "" if that is nothing or the verdict differs.
func findingOf(ctx context.Context, example cases.Example) string {
	if example.Finding != "" {
		return example.Finding + " [" + example.Rule + "]"
	}
	settings := guards.Settings{Kinds: builtin.Guards(), Namespace: "upfront-system", Catalog: offline.Enforced}
	inputs := manifest.Read([]string{manifest.Stdin}, strings.NewReader(strings.Join(example.Documents, "\n---\n")))
	verdicts := offline.Policies{Settings: settings}.Run(ctx, inputs, offline.Options{Complete: !example.Partial}).Verdicts
	if len(verdicts) == 0 || verdicts[len(verdicts)-1].Fails(false) != example.IsRefused {
		return ""
	}
	for _, found := range verdicts[len(verdicts)-1].Findings {
		// A Policy's name stands before the ID.
		if path.Base(found.Rule) == example.Rule {
			return found.String()
		}
	}
	return ""
}

// shorten writes documents whole but without comments, and with each small value on one line.
func shorten(documents []string) string {
	var texts []string
	for _, document := range documents {
		var root yaml.Node
		if yaml.Unmarshal([]byte(document), &root) == nil && len(root.Content) > 0 {
			fold(root.Content[0], 0)
			texts = append(texts, yamlText(root.Content[0]))
		}
	}
	return strings.Join(texts, "\n---\n")
}

// fold reports whether node now takes one line.
func fold(node *yaml.Node, depth int) bool {
	node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	fits := depth > 0 && !strings.Contains(node.Value, "\n")
	for i, child := range node.Content {
		var payload yaml.Node
		decoded, _ := base64.StdEncoding.DecodeString(child.Value)
		if bytes.HasPrefix(decoded, []byte("{")) && json.Valid(decoded) && yaml.Unmarshal(decoded, &payload) == nil {
			*child = *payload.Content[0]
			node.Content[max(i-1, 0)].HeadComment = "Shown decoded. The field holds this as JSON, in base64."
			fits = false
		}
		fits = fold(child, depth+1) && fits
	}
	if node.Kind == yaml.ScalarNode {
		return fits
	}
	node.Style = yaml.FlowStyle
	const keyWidth = 30
	if !fits || 2*depth+keyWidth+len(yamlText(node)) > width {
		node.Style = 0
	}
	return node.Style == yaml.FlowStyle
}

func yamlText(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(node), encoder.Close()); err != nil {
		log.Fatalf("writing an example: %v", err)
	}
	return strings.TrimSpace(text.String())
}
