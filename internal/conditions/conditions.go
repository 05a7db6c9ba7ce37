// Package conditions sets status conditions in the way that kstatus and `kubectl wait` read them.
package conditions

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The conditions that sum a resource up. Exactly one of them is true.
const (
	Ready       = "Ready"
	Reconciling = "Reconciling"
	Stalled     = "Stalled"
)

// maxMessage is the longest message that the API server accepts.
const maxMessage = 32768

// Observation is why the conditions of one generation are as they are.
type Observation struct {
	Generation      int64
	Reason, Message string
}

// Set sets one condition. Its transition time moves only with its status.
func Set(conditions *[]metav1.Condition, conditionType string, isTrue bool, why Observation) {
	status := metav1.ConditionFalse
	if isTrue {
		status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: conditionType, Status: status, ObservedGeneration: why.Generation,
		Reason: why.Reason, Message: Truncate(why.Message, maxMessage),
	})
}

// SetSummary makes summary, which is Ready, Reconciling or Stalled, the true one
// of the three. Ready is always present, and the others only while they are true.
func SetSummary(conditions *[]metav1.Condition, summary string, why Observation) {
	Set(conditions, Ready, summary == Ready, why)
	for _, abnormal := range []string{Reconciling, Stalled} {
		if summary == abnormal {
			Set(conditions, abnormal, true, why)
		} else {
			meta.RemoveStatusCondition(conditions, abnormal)
		}
	}
}

// Truncate cuts text to limit bytes, between characters, and marks the cut. The limit is at least 3.
func Truncate(text string, limit int) string {
	const ellipsis = "..."
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
