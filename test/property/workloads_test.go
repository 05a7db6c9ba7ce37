package property_test

import (
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// workload is a StatefulSet, a DaemonSet or a Deployment.
type workload struct {
	metav1.ObjectMeta

	template                        *corev1.PodTemplateSpec
	observed                        int64
	wanted, created, ready, updated int32
	// held is true if OnDelete or a partition keeps pods from being replaced.
	held bool
	// revision is what a StatefulSet's pods are to have.
	revision string
}

// descendants is what Kubernetes has made of one example's children.
type descendants struct {
	workloads []workload
	pods      []*corev1.Pod
	// rejections are the messages of FailedCreate events.
	rejections []string
}

// descendants returns them by the example's id.
func (r *run) descendants() map[string]descendants {
	var (
		events      corev1.EventList
		pods        corev1.PodList
		replicaSets appsv1.ReplicaSetList
	)
	r.list(&events, &pods, &replicaSets)
	made, live := map[string]descendants{}, sets.New[types.UID]()
	note := func(name string, edit func(*descendants)) {
		d := made[idIn(name)]
		edit(&d)
		made[idIn(name)] = d
	}
	for _, w := range r.workloads() {
		if w.DeletionTimestamp == nil {
			live.Insert(w.UID)
			note(w.Name, func(d *descendants) { d.workloads = append(d.workloads, w) })
		}
	}
	for _, set := range replicaSets.Items {
		live.Insert(set.UID)
	}
	for _, event := range events.Items {
		// A controller that acts on a stale cache repeats its own work, and then recovers.
		if live.Has(event.InvolvedObject.UID) && !strings.HasSuffix(event.Message, "already exists") {
			note(event.InvolvedObject.Name, func(d *descendants) { d.rejections = append(d.rejections, event.Message) })
		}
	}
	for i := range pods.Items {
		note(pods.Items[i].Name, func(d *descendants) { d.pods = append(d.pods, &pods.Items[i]) })
	}
	return made
}

func (r *run) list(lists ...client.ObjectList) {
	for _, list := range lists {
		r.Expect(r.watched.List(r.T.Context(), list, client.InNamespace(r.namespace))).To(Succeed())
	}
}

func (r *run) workloads() (all []workload) {
	var (
		statefulSets appsv1.StatefulSetList
		daemonSets   appsv1.DaemonSetList
		deployments  appsv1.DeploymentList
	)
	r.list(&statefulSets, &daemonSets, &deployments)
	for _, w := range statefulSets.Items {
		strategy := w.Spec.UpdateStrategy
		all = append(all, workload{
			ObjectMeta: w.ObjectMeta, template: &w.Spec.Template, observed: w.Status.ObservedGeneration,
			revision: w.Status.UpdateRevision,
			wanted:   *w.Spec.Replicas, created: w.Status.Replicas, ready: w.Status.ReadyReplicas,
			updated: w.Status.UpdatedReplicas,
			held: strategy.Type == appsv1.OnDeleteStatefulSetStrategyType || strategy.RollingUpdate != nil &&
				ptr.Deref(strategy.RollingUpdate.Partition, 0) > 0,
		})
	}
	for _, w := range daemonSets.Items {
		all = append(all, workload{
			ObjectMeta: w.ObjectMeta, template: &w.Spec.Template, observed: w.Status.ObservedGeneration,
			wanted: w.Status.DesiredNumberScheduled, created: w.Status.CurrentNumberScheduled, ready: w.Status.NumberReady,
			updated: w.Status.UpdatedNumberScheduled, held: w.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType,
		})
	}
	for _, w := range deployments.Items {
		all = append(all, workload{
			ObjectMeta: w.ObjectMeta, template: &w.Spec.Template, observed: w.Status.ObservedGeneration,
			wanted: *w.Spec.Replicas, created: w.Status.Replicas, ready: w.Status.ReadyReplicas,
			updated: w.Status.UpdatedReplicas,
		})
	}
	return all
}

// rolledOut reports whether all its pods are ready and, unless they are held, up to date.
func (w workload) rolledOut() bool {
	return w.created == w.wanted && w.ready == w.wanted && (w.held || w.updated == w.wanted)
}

// unplaced reports whether no scheduler will place a pod that the spec asks for. One that is out of date is no excuse.
func (d descendants) unplaced() bool {
	return slices.ContainsFunc(d.pods, func(pod *corev1.Pod) bool {
		outdated := slices.ContainsFunc(d.workloads, func(w workload) bool {
			return w.revision != "" && !w.held && metav1.IsControlledBy(pod, &w.ObjectMeta) &&
				pod.Labels[appsv1.StatefulSetRevisionLabel] != w.revision
		})
		unschedulable := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse &&
				c.Reason != corev1.PodReasonSchedulerError
		})
		return !outdated && (unschedulable || pod.Spec.SchedulerName != corev1.DefaultSchedulerName)
	})
}
