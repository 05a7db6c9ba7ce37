// Package workloads has what is special to the kinds of which Kubernetes makes pods: judging a workload
// by the rules on Pods, the waivers of a rollback and of an inherited fault, and the pod's rehearsal.
package workloads

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/owners"
	"upfront.dev/upfront/webhooks/pipeline"
)

// PodKind is what workloads make.
var PodKind = corev1.SchemeGroupVersion.WithKind("Pod")

// Kind is one of Kubernetes' own workloads.
type Kind struct {
	schema.GroupVersionKind

	// Template is where it has its pod's.
	Template fieldpath.Path
	// Makes is the kind that its controller creates, and controller is the one that creates its pods.
	Makes, controller string
	// History is the kind that keeps its earlier templates at historyTemplate, if one does.
	History         schema.GroupVersionKind
	historyTemplate []string
}

var (
	apps, batch        = appsv1.SchemeGroupVersion, batchv1.SchemeGroupVersion
	template           = fieldpath.New("spec", "template")
	replicaSet         = apps.WithKind("ReplicaSet")
	controllerRevision = apps.WithKind("ControllerRevision")
	revisionTemplate   = []string{"data", "spec", "template"}
)

// Kinds are all of them.
var Kinds = []Kind{
	{apps.WithKind("Deployment"), template, "ReplicaSet", "replicaset", replicaSet, revisionTemplate[1:]},
	{GroupVersionKind: replicaSet, Template: template, Makes: "Pod", controller: "replicaset"},
	{apps.WithKind("StatefulSet"), template, "Pod", "statefulset", controllerRevision, revisionTemplate},
	{apps.WithKind("DaemonSet"), template, "Pod", "daemon-set", controllerRevision, revisionTemplate},
	{
		GroupVersionKind: batch.WithKind("CronJob"), Makes: "Job", controller: "job",
		Template: fieldpath.New("spec", "jobTemplate", "spec", "template"),
	},
	{GroupVersionKind: batch.WithKind("Job"), Template: template, Makes: "Pod", controller: "job"},
}

// Lookup returns the workload of a kind, if it is one.
func Lookup(kind schema.GroupVersionKind) (Kind, bool) {
	i := slices.IndexFunc(Kinds, func(k Kind) bool { return k.GroupVersionKind == kind })
	if i < 0 {
		return Kind{}, false
	}
	return Kinds[i], true
}

const controllerAccounts = "system:serviceaccount:kube-system:"

// podCreator is the requester of the kind's pods.
func (k Kind) podCreator() authenticationv1.UserInfo {
	return authenticationv1.UserInfo{
		Username: controllerAccounts + k.controller + "-controller",
		Groups:   []string{"system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"},
	}
}

// isController reports whether the requester is one of Kubernetes' own. Anybody can write an owner reference.
func isController(requester authenticationv1.UserInfo) bool {
	return strings.HasPrefix(requester.Username, controllerAccounts) || requester.Username == user.KubeControllerManager
}

// createdByController reports whether one of Kubernetes' controllers is making the object of its owner's template.
func createdByController(r *pipeline.Review) bool {
	return isController(r.User) && r.Operation() == admissionv1.Create && owners.MakerOf(r.Object) == owners.Workload
}
