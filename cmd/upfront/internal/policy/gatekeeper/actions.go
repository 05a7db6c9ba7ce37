package gatekeeper

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"upfront.dev/upfront/api/upfront/v1alpha1"
)

// Gatekeeper's enforcement points.
const (
	pointWebhook = "validation.gatekeeper.sh"
	pointVAP     = "vap.k8s.io"
	pointAudit   = "audit.gatekeeper.sh"
	pointGator   = "gator.gatekeeper.sh"
)

var modes = map[string]v1alpha1.Mode{
	"": v1alpha1.ModeEnforce, "deny": v1alpha1.ModeEnforce, "warn": v1alpha1.ModeWarn, "dryrun": v1alpha1.ModeAudit,
}

// setMode gives a Policy the strictest action that a write met.
func (in *installation) setMode(d *draft) {
	c, points := d.constraint, []string{pointWebhook}
	if in.hasVAP(d) {
		points = append(points, pointVAP)
	}
	d.Spec.Mode = c.modeAt(points...)
	d.Spec.FailurePolicy = in.webhook.failurePolicy()
	d.Spec.Gatekeeper.Audit.Disabled = c.isScoped() && c.modeAt(pointAudit) == ""
	if d.Spec.Mode != "" {
		return
	}
	d.Spec.Mode = v1alpha1.ModeAudit
	if !c.isScoped() {
		action := c.Spec.EnforcementAction
		d.warn(fmt.Sprintf("its enforcementAction %q does nothing at admission, so its Policy only audits", action))
	} else if d.Spec.Gatekeeper.Audit.Disabled {
		d.warn("none of its enforcement points acts in the cluster, so its Policy only audits")
	}
}

// hasVAP reports whether Gatekeeper makes a ValidatingAdmissionPolicy for a Constraint. Its
// version and flags have a say, so in a cluster only the binding that it has made counts.
func (in *installation) hasVAP(d *draft) bool {
	cel := d.target.cel()
	switch {
	case cel == nil:
		return false
	case in.FromCluster:
		return in.bound.Has(binding{"gatekeeper-" + strings.ToLower(d.constraint.Kind), d.constraint.Name})
	}
	return ptr.Deref(cel.GenerateVAP, true)
}

// cel returns the source for Kubernetes' own engine, or nil.
func (t target) cel() *source {
	for _, code := range t.Code {
		if code.Engine == "K8sNativeValidation" {
			return &code.Source
		}
	}
	return nil
}

func (c *constraint) isScoped() bool { return c.Spec.EnforcementAction == "scoped" }

// modeAt returns the strictest action at some enforcement points, or "" if there is none that Gatekeeper knows.
func (c *constraint) modeAt(points ...string) (mode v1alpha1.Mode) {
	if !c.isScoped() {
		return modes[c.Spec.EnforcementAction]
	}
	for _, action := range []string{"dryrun", "warn", "deny"} {
		for _, scoped := range c.Spec.ScopedEnforcementActions {
			for _, point := range scoped.EnforcementPoints {
				if scoped.Action == action && (point.Name == "*" || slices.Contains(points, point.Name)) {
					mode = modes[action]
				}
			}
		}
	}
	return mode
}
