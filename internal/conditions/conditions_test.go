package conditions

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"
)

func TestOneSummaryIsTrueAndOtherConditionsStay(t *testing.T) {
	all := []metav1.Condition{{Type: "Other", Status: metav1.ConditionTrue, Reason: "Kept"}}
	for i, step := range []struct {
		summary string
		want    []string
	}{
		{Reconciling, []string{"Ready=False Why 0", "Reconciling=True Why 0"}},
		{Stalled, []string{"Ready=False Why 1", "Stalled=True Why 1"}},
		{Ready, []string{"Ready=True Why 2"}},
	} {
		SetSummary(&all, step.summary, Observation{Generation: int64(i), Reason: "Why"})
		var got []string
		for _, c := range all {
			got = append(got, fmt.Sprintf("%s=%s %s %d", c.Type, c.Status, c.Reason, c.ObservedGeneration))
		}
		NewWithT(t).Expect(got).To(Equal(append([]string{"Other=True Kept 0"}, step.want...)))
	}
}

func TestTheTransitionTimeMovesOnlyWithTheStatus(t *testing.T) {
	g := NewWithT(t)
	long := metav1.Unix(1, 0)
	all := []metav1.Condition{{Type: Ready, Status: metav1.ConditionFalse, LastTransitionTime: long}}
	Set(&all, Ready, false, Observation{Reason: "Another"})
	g.Expect(all[0].LastTransitionTime).To(Equal(long))
	Set(&all, Ready, true, Observation{Reason: "Another"})
	g.Expect(all[0].LastTransitionTime).NotTo(Equal(long))
}

func TestKubernetesAcceptsAnyMessage(t *testing.T) {
	var all []metav1.Condition
	SetSummary(&all, Stalled, Observation{Reason: "Why", Message: strings.Repeat("é", maxMessage)})
	NewWithT(t).Expect(validation.ValidateConditions(all, nil)).To(BeEmpty())
}

func TestTruncate(t *testing.T) {
	for text, want := range map[string]string{"abcdef": "abcdef", "abcdefg": "abc...", "abéééé": "ab..."} {
		NewWithT(t).Expect(Truncate(text, 6)).To(Equal(want))
	}
}
