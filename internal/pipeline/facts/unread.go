package facts

import (
	"fmt"
	"strings"

	"upfront.dev/upfront/internal/model/finding"
)

// FailureHint goes with the warning for a read that has failed.
const FailureHint = "tell the cluster's admin if that persists"

// UnreadWriters warns of each Secret or ConfigMap whose writers could not all be read.
// An optional kind that upfront may not list is told only beside a refusal among found, which it might have spared.
func (s *Set) UnreadWriters(found finding.List) (warnings finding.List) {
	refuses := found.Refuses()
	tell := func(need describedNeed, expected Expected) {
		warn := func(kinds []string, cause, hint string) {
			warnings = append(warnings, finding.Finding{
				Rule: finding.RuleNotChecked, Severity: finding.Warning, Path: need.field(), Hint: hint,
				Message: fmt.Sprintf("not checked: whether any %s writes %v: %s", strings.Join(kinds, " or "), need, cause),
			})
		}
		if expected.failure != nil && !need.isQuiet() {
			warn(expected.UnreadWriters, expected.failure.Error(), FailureHint)
		}
		if len(expected.ungranted) > 0 && refuses {
			warn(expected.ungranted, "upfront may not list them", "if one does, ask the cluster's admin for that grant")
		}
	}
	for name, fact := range s.Secrets {
		tell(s.asked[needID{"secrets", name}].(SecretNeed), fact.Expected)
	}
	for name, fact := range s.ConfigMaps {
		tell(s.asked[needID{"configmaps", name}].(ConfigMapNeed), fact.Expected)
	}
	return warnings
}
