package controllers

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), value)).To(Succeed())
	return value
}

// unreadyPod takes the pod's name and revision, and then any of "waiting" and "foreign".
func unreadyPod(t *testing.T, description string) corev1.Pod {
	t.Helper()
	words := strings.Fields(description)
	pod := parse[corev1.Pod](t, fmt.Sprintf(
		"metadata: {name: %s, labels: {controller-revision-hash: %s}, ownerReferences: [{uid: set, controller: true}]}",
		words[0],
		words[1],
	))
	if strings.Contains(description, "waiting") {
		pod.Status = *parse[corev1.PodStatus](t, "containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]")
	}
	if strings.Contains(description, "foreign") {
		pod.OwnerReferences[0].UID = "another"
	}
	return *pod
}

func TestWhichPodsBlockARollout(t *testing.T) {
	const partitioned = "updateStrategy: {rollingUpdate: {partition: 1}}"
	for name, c := range map[string]struct {
		spec, pods, want string
		unobserved       bool
	}{
		"out of date":             {pods: "db-0 current, db-1 bad", want: "db-0 db-1"},
		"up to date":              {pods: "db-0 update"},
		"revisions not known yet": {pods: "db-0 bad", unobserved: true},
		"another's":               {pods: "db-0 bad foreign"},
		"being scaled away":       {pods: "db-3 bad"},
		"OnDelete":                {spec: "updateStrategy: {type: OnDelete}", pods: "db-0 bad"},
		"partition":               {spec: partitioned, pods: "db-0 bad, db-1 bad", want: "db-1"},
		"partition from a start": {
			spec: partitioned + ", ordinals: {start: 5}", pods: "db-5 bad, db-7 bad, db-8 bad", want: "db-7",
		},
		"running beside a bad start": {pods: "db-0 current, db-1 bad, db-2 update", want: "db-1"},
		"stuck beside a bad start":   {pods: "db-0 current waiting, db-2 update", want: "db-0"},
	} {
		set := parse[appsv1.StatefulSet](t, `{metadata: {name: db, uid: set, generation: 2}, spec: {replicas: 3, `+c.spec+`},
			status: {observedGeneration: 2, currentRevision: current, updateRevision: update}}`)
		if c.unobserved {
			set.Generation++
		}
		var pods []corev1.Pod
		for description := range strings.SplitSeq(c.pods, ",") {
			pods = append(pods, unreadyPod(t, description))
		}
		var got []string
		for _, pod := range blockingPods(set, pods) {
			got = append(got, pod.Name)
		}
		NewWithT(t).Expect(strings.Join(got, " ")).To(Equal(c.want), name)
	}
}
