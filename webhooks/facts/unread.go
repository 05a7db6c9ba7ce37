package facts

import (
	"fmt"
	"strings"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
)

// FailureHint goes with the warning for a read that has failed.
const FailureHint = "tell the cluster's admin if that persists"

// UnreadWriters warns of each Secret or ConfigMap whose writers could not all be read.
// An optional kind that upfront may not list is told only beside a refusal among found, which it might have spared.
func (s *Set) UnreadWriters(found finding.List) (warnings finding.List) {
	refuses := found.Refuses()
	tell := func(need describedNeed, expected contract.Expected) {
		warn := func(kinds []string, cause, hint string) {
			warnings = append(warnings, finding.Finding{
				Rule: finding.RuleNotChecked, Severity: finding.Warning, Path: need.Field(), Hint: hint,
				Message: fmt.Sprintf("not checked: whether any %s writes %v: %s", strings.Join(kinds, " or "), need, cause),
			})
		}
		if expected.Failure != nil && !need.IsQuiet() {
			warn(expected.UnreadWriters, expected.Failure.Error(), FailureHint)
		}
		if len(expected.Ungranted) > 0 && refuses {
			warn(expected.Ungranted, "upfront may not list them", "if one does, ask the cluster's admin for that grant")
		}
	}
	for name, fact := range s.Secrets {
		tell(s.asked[needID{"secrets", name}].(contract.SecretNeed), fact.Expected)
	}
	for name, fact := range s.ConfigMaps {
		tell(s.asked[needID{"configmaps", name}].(contract.ConfigMapNeed), fact.Expected)
	}
	return warnings
}
