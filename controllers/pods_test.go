package controllers

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

func TestACachedPodSaysWhyItIsStuck(t *testing.T) {
	for status, want := range map[string]stuckPod{
		`containerStatuses: [{name: a, state: {running: {}}}]`: {},
		`conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no room}]`: {
			"PodNotScheduled", `pod "p" is not scheduled: Unschedulable: no room`,
		},
		`initContainerStatuses: [{name: i, state: {waiting: {reason: RunContainerError, message: a value}}}]`: {
			"ContainerWaiting", `container "i" of pod "p" is waiting: RunContainerError`,
		},
		`containerStatuses: [{name: a, state: {waiting: {reason: PodInitializing}}}]`: {},
	} {
		pod := parse[corev1.Pod](t, "{metadata: {name: p}, status: {"+status+"}}")
		trimPod(pod)
		NewWithT(t).Expect(whyStuck(pod)).To(Equal(want))
	}
}

func TestOnlyAnUnreadyPodIsTracedToItsWorkload(t *testing.T) {
	const ofSet = "ownerReferences: [{kind: StatefulSet, name: db, controller: true}]"
	const ofReplicaSet = "ownerReferences: [{kind: ReplicaSet, name: a-b-f, controller: true}]"
	for text, want := range map[string]string{
		`metadata: {` + ofSet + `}`:                                                          "StatefulSet/db",
		`metadata: {labels: {pod-template-hash: f}, ` + ofReplicaSet + `}`:                   "Deployment/a-b",
		`metadata: {deletionTimestamp: "2020-01-01T00:00:00Z", ` + ofSet + `}`:               "/",
		`{metadata: {` + ofSet + `}, status: {conditions: [{type: Ready, status: "True"}]}}`: "/",
	} {
		pod := parse[corev1.Pod](t, text)
		trimPod(pod)
		kind, name := workloadOf(pod)
		NewWithT(t).Expect(kind+"/"+name).To(Equal(want), text)
	}
}
