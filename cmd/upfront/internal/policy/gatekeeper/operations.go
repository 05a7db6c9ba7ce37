package gatekeeper

import (
	"errors"
	"slices"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/discovery"
)

const (
	opCreate = "CREATE"
	opUpdate = "UPDATE"
	opDelete = "DELETE"
)

var errOnlyConnect = errors.New("its template is only for CONNECT, which upfront does not judge")

func covers[S ~string](list []S, name string) bool {
	return slices.Contains(list, discovery.Any) || slices.Contains(list, S(name))
}

// operations returns those that a template is run for, of the ones that upfront judges.
func (t target) operations() []string {
	return slices.DeleteFunc([]string{opCreate, opUpdate, opDelete}, func(operation string) bool {
		return len(t.Operations) > 0 && !covers(t.Operations, operation)
	})
}

// setOperations has a Policy judge the requests that both reached Gatekeeper and ran its template.
func (in *installation) setOperations(d *draft) {
	var operations, unsent []string
	for _, operation := range d.target.operations() {
		if in.webhook.isDefault() {
			if operation != opDelete || d.asksForDeletes() {
				operations = append(operations, operation)
			}
			continue
		}
		sent, missed := in.webhook.sends(operation, d.Spec.Match.Kinds)
		if sent {
			operations = append(operations, operation)
			unsent = append(unsent, missed...)
		}
	}
	slices.Sort(unsent)
	scope := in.webhook.scope()
	if len(operations) == 0 || (scope != "" && d.Spec.Match.Scope != "" && scope != d.Spec.Match.Scope) {
		d.Spec.Mode = v1alpha1.ModeAudit
		if len(d.target.Operations) > 0 {
			// These still hold if somebody changes the mode.
			d.Spec.Match.Operations = d.target.operations()
		}
		d.warn("Gatekeeper's webhook is sent no request that it judges, so its Policy has the mode audit")
		return
	}
	d.Spec.Gatekeeper.Webhook.Scope = scope
	if !slices.Equal(operations, []string{opCreate, opUpdate}) {
		d.Spec.Match.Operations = operations
	}
	if len(unsent) > 0 && d.Spec.Mode != v1alpha1.ModeAudit {
		d.warn("stricter: the rules of Gatekeeper's webhook leave out some requests on " +
			strings.Join(slices.Compact(unsent), ", ") + ", and its Policy does not")
	}
}

// asksForDeletes reports whether a Constraint is meant for deletes, which by default Gatekeeper is not sent.
func (d *draft) asksForDeletes() bool {
	return slices.Contains(d.target.Operations, opDelete) || d.rego.asksForDeletes
}

// sends reports whether the webhook gets an operation for any of kinds, and names those that it does not get in full.
func (w *webhook) sends(operation string, kinds []v1alpha1.Kind) (sent bool, missed []string) {
	isSubresource := func(name string) bool { return strings.Contains(name, "/") }
	exact := ptr.Deref(w.MatchPolicy, "") == admissionregistrationv1.Exact
	for _, written := range kinds {
		kind := toGVK(written)
		whole := false
		resource := discovery.GuessResource(kind.GroupKind()).Resource
		for _, rule := range w.Rules {
			resources := slices.DeleteFunc(slices.Clone(rule.Resources), isSubresource)
			if slices.Contains(rule.Resources, "*/*") {
				resources = []string{discovery.Any}
			}
			hasGroup, hasResource := covers(rule.APIGroups, kind.Group), covers(resources, resource)
			if !covers(rule.Operations, operation) || len(resources) == 0 {
				continue
			}
			sent = sent || ((hasGroup || kind.Group == discovery.Any) && (hasResource || kind.Kind == discovery.Any))
			hasVersions := covers(rule.APIVersions, kind.Version) || !exact
			whole = whole || (hasGroup && hasResource && hasVersions && scopeOf(rule) == w.scope())
		}
		if !whole {
			missed = append(missed, kind.GroupKind().String())
		}
	}
	return sent, missed
}

func scopeOf(rule admissionregistrationv1.RuleWithOperations) string {
	return strings.TrimPrefix(string(ptr.Deref(rule.Scope, "")), discovery.Any)
}

// scope returns the one that all rules are limited to, or "".
func (w *webhook) scope() (scope string) {
	for i, rule := range w.Rules {
		if i > 0 && scopeOf(rule) != scope {
			return ""
		}
		scope = scopeOf(rule)
	}
	return scope
}

// sendsStatus reports whether the webhook gets the updates of a kind's status.
func (w *webhook) sendsStatus(kind schema.GroupKind) bool {
	resource := discovery.GuessResource(kind).Resource
	isStatus := func(name string) bool {
		parent, subresource, _ := strings.Cut(name, "/")
		return covers([]string{subresource}, "status") && (covers([]string{parent}, resource) || resource == discovery.Any)
	}
	return slices.ContainsFunc(w.Rules, func(rule admissionregistrationv1.RuleWithOperations) bool {
		return covers(rule.Operations, opUpdate) && covers(rule.APIGroups, kind.Group) &&
			slices.ContainsFunc(rule.Resources, isStatus)
	})
}
