package guards

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/glob"
	"upfront.dev/upfront/internal/suggest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/guards/declared"
	"upfront.dev/upfront/webhooks/workloads"
)

// exceptionCheck finds the parts of an exception that can match nothing. Rego has no clock, and cannot read policies.
type exceptionCheck struct {
	warnings finding.List
	// kinds are those that its rules judge. They are not all known if open is set.
	kinds []schema.GroupKind
	open  bool
}

func (s Settings) inspectException(ctx context.Context, raw *unstructured.Unstructured,
	source facts.Source) finding.List {
	exception, err := decode[v1alpha1.PolicyException](raw)
	if err != nil {
		// The schema and the rules say why.
		return nil
	}
	c := &exceptionCheck{}
	spec := fieldpath.New("spec")
	if expires := exception.Spec.Expires; !expires.IsZero() && expires.Time.Before(time.Now()) {
		c.warn(spec.Child("expires"), "has passed", "give a later time, or delete the exception")
	}
	for i, rule := range exception.Spec.Rules {
		if policy, id, ofPolicy := strings.Cut(rule, "/"); ofPolicy {
			known := !glob.IsPattern(policy) && c.checkPolicy(ctx, spec.Child("rules").At(i), policy, id, source)
			c.open = c.open || !known
		} else {
			c.addOwnKinds(s.Kinds)
			// The API server may warn of any kind.
			c.open = c.open || rule == finding.RuleServerWarning
		}
	}
	var names []string
	for _, kind := range c.kinds {
		names = append(names, kind.Kind, kind.String())
	}
	for i, objects := range exception.Spec.Objects {
		fits := func(name string) bool { return glob.Match(objects.Kind, name) }
		if !c.open && objects.Kind != "" && !slices.ContainsFunc(names, fits) {
			hint := suggest.Hint(objects.Kind, names, "name a kind that they judge")
			c.warn(spec.Child("objects").At(i).Child("kind"), fmt.Sprintf("its rules judge no %q", objects.Kind), hint)
		}
	}
	return c.warnings
}

func (c *exceptionCheck) warn(at fieldpath.Path, message, hint string) {
	c.warnings = append(c.warnings, finding.NewWarning(finding.RuleExceptionUnused, at, message, hint))
}

func (c *exceptionCheck) add(kinds ...schema.GroupVersionKind) {
	for _, kind := range kinds {
		c.kinds = append(c.kinds, kind.GroupKind())
		c.open = c.open || kind.Kind == discovery.Any
	}
	if slices.Contains(kinds, workloads.PodKind) {
		for _, workload := range workloads.Kinds {
			c.add(workload.GroupVersionKind)
		}
	}
}

func (c *exceptionCheck) addOwnKinds(builtins []Builtin) {
	for _, builtin := range builtins {
		c.add(builtin.Kind)
	}
	if all, err := catalog.Load(); err == nil {
		for _, entry := range all.Entries {
			c.add(entry.Kinds()...)
		}
	}
	c.add(contract.SecretKind)
}

// checkPolicy is false if the Policy's kinds stay unknown.
func (c *exceptionCheck) checkPolicy(ctx context.Context, at fieldpath.Path, name, id string, from facts.Source) bool {
	need := contract.ObjectNeed(PolicyKind, "", name)
	need.Live = true
	found, err := from.Objects(ctx, need)
	if err != nil || found == nil {
		return false
	}
	if len(found.Items) == 0 {
		c.warn(at, fmt.Sprintf("there is no Policy %q", name), "correct the name, unless it is about to be applied")
		return false
	}
	policy, err := decode[v1alpha1.Policy](&unstructured.Unstructured{Object: found.Items[0]})
	if err != nil {
		return false
	}
	c.add(declared.MatchedKinds(policy.Spec.Match)...)
	rules, err := RulesOf(policy)
	var waivable []string
	for _, rule := range rules {
		if rule.Waivable {
			waivable = append(waivable, rule.ID)
		}
	}
	if err == nil && !slices.ContainsFunc(waivable, func(rule string) bool { return glob.Match(id, rule) }) {
		hint := suggest.Hint(id, waivable, "`upfront explain "+name+"/` lists its rules")
		c.warn(at, fmt.Sprintf("Policy %q has no rule %q that can be waived", name, id), hint)
	}
	return true
}
