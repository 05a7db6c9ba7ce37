package rehearsal

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/stamp"
)

func TestAResourcePastTheLimitMayNotGrow(t *testing.T) {
	resource := func(size int) map[string]any { return map[string]any{"spec": strings.Repeat("a", size)} }
	g, over := NewWithT(t), resource(MaxStoredBytes+1)
	g.Expect(CheckResourceSize(resource(MaxStoredBytes-100), nil)).To(BeEmpty())
	g.Expect(CheckResourceSize(over, nil)).To(HaveLen(1))
	g.Expect(CheckResourceSize(over, resource(MaxStoredBytes))).To(HaveLen(1))
	g.Expect(CheckResourceSize(over, over)).To(BeEmpty())

	admitted := map[string]any{"spec": over["spec"], "status": "ready", "metadata": map[string]any{
		"annotations": map[string]any{stamp.Annotation: "a"}, "finalizers": []any{"a"}, "managedFields": []any{"a"},
	}}
	g.Expect(CheckResourceSize(admitted, over)).To(BeEmpty())
	annotated := map[string]any{"spec": over["spec"], "metadata": map[string]any{"annotations": map[string]any{"a": "a"}}}
	g.Expect(CheckResourceSize(annotated, over)).To(HaveLen(1))
}

func TestAChildIsMeasuredAsEtcdStoresIt(t *testing.T) {
	withEnv := func(name, value string) []child.Child {
		set := statefulSet("db", 1)
		container := &set.Spec.Template.Spec.Containers[0]
		for i := range 1000 {
			container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint(name, i), Value: value})
		}
		return []child.Child{{Object: set}}
	}
	long := strings.Repeat("a", 1000)
	quotes := &corev1.ConfigMap{Data: map[string]string{"a": strings.Repeat(`"`, 1<<20)}}
	for name, test := range map[string]struct {
		plan     Plan
		tooLarge bool
	}{
		"values count once":         {plan: Plan{After: withEnv("a", long)}},
		"keys count twice":          {plan: Plan{After: withEnv(long, "a")}, tooLarge: true},
		"revisions are JSON":        {plan: Plan{After: withEnv("a", strings.Repeat(`"`, 1000))}, tooLarge: true},
		"config maps are not":       {plan: Plan{After: []child.Child{{Object: quotes}}}},
		"a stored one may change":   {plan: Plan{Before: withEnv(long, "a"), After: withEnv(long, "b")}},
		"a stored one may not grow": {plan: Plan{Before: withEnv(long, "a"), After: withEnv(long, "ab")}, tooLarge: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			findings, err := CheckChildSizes(test.plan)
			NewWithT(t).Expect(findings.Refuses(), err).To(Equal(test.tooLarge))
		})
	}
}
