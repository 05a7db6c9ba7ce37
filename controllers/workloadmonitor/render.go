package workloadmonitor

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/internal/child"
)

const (
	labelPrefix  = "workloads.cozystack.io/"
	monitorLabel = labelPrefix + "monitor"
	// managedLabelsAnnotation lists the labels that upfront has set on a record, so that it removes no others.
	managedLabelsAnnotation = "upfront.dev/managed-labels"
)

// kubeVirtLabels maps annotations of a virtual machine's Pod to labels of its record.
var kubeVirtLabels = map[string]string{
	"kubevirt.io/cluster-instancetype-name":    labelPrefix + "kubevirt-vmi-instance-type",
	"kubevirt.io/cluster-instanceprofile-name": labelPrefix + "kubevirt-vmi-instance-profile",
}

// render returns the record of source. What is not ours in stored, which may be nil, is
// kept: labels, annotations, finalizers and other owners. The result shares memory with stored.
func render(
	monitor *v1alpha1.WorkloadMonitor, source *sourceObject, used usage, stored *v1alpha1.Workload,
) *v1alpha1.Workload {
	record := &v1alpha1.Workload{Status: v1alpha1.WorkloadStatus{
		Kind: monitor.Spec.Kind, Type: monitor.Spec.Type, Resources: used.resources, Operational: used.operational,
	}}
	if stored != nil {
		record.ObjectMeta = stored.ObjectMeta
		// The cache holds only some entries. Sending none leaves the stored ones alone.
		record.ManagedFields = nil
	}
	record.Namespace, record.Name = source.GetNamespace(), source.of.recordName(source.GetName())
	record.OwnerReferences = owners(source, record.OwnerReferences)
	managed := recordLabels(monitor, source)
	record.Labels = child.Merge(othersLabels(record), managed)
	record.Annotations = child.Merge(record.Annotations, map[string]string{managedLabelsAnnotation: keyList(managed)})
	if stored != nil && !isOurs(stored) {
		record.Annotations[adoptedAnnotation] = string(stored.UID)
	}
	return record
}

func keyList(labels map[string]string) string {
	return strings.Join(slices.Sorted(maps.Keys(labels)), ",")
}

// othersLabels returns the labels that somebody else has added to record. Every cached record has the annotation.
func othersLabels(record *v1alpha1.Workload) map[string]string {
	labels := maps.Clone(record.Labels)
	for key := range strings.SplitSeq(record.Annotations[managedLabelsAnnotation], ",") {
		delete(labels, key)
	}
	return labels
}

func recordLabels(monitor *v1alpha1.WorkloadMonitor, source *sourceObject) map[string]string {
	labels := map[string]string{}
	for key, value := range monitor.Labels {
		if strings.HasPrefix(key, labelPrefix) {
			labels[key] = value
		}
	}
	maps.Copy(labels, source.GetLabels())
	labels[monitorLabel] = monitor.Name
	if source.of == podType {
		for annotation, label := range kubeVirtLabels {
			value, found := source.GetAnnotations()[annotation]
			if found && len(validation.IsValidLabelValue(value)) == 0 {
				labels[label] = value
			}
		}
	}
	return labels
}

// owners puts source among stored, in place of any earlier object of its name.
func owners(source *sourceObject, stored []metav1.OwnerReference) []metav1.OwnerReference {
	own := metav1.OwnerReference{
		APIVersion: "v1", Kind: source.of.kind, Name: source.GetName(), UID: source.GetUID(),
		Controller: new(false), BlockOwnerDeletion: new(true),
	}
	all := []metav1.OwnerReference{own}
	for _, ref := range stored {
		if !source.hasNameOf(ref) {
			all = append(all, ref)
		}
	}
	slices.SortStableFunc(all, func(a, b metav1.OwnerReference) int { return cmp.Compare(a.UID, b.UID) })
	return slices.CompactFunc(all, func(a, b metav1.OwnerReference) bool { return a.UID == b.UID })
}

func sameRecord(a, b *v1alpha1.Workload) bool {
	return a.Status.Kind == b.Status.Kind && a.Status.Type == b.Status.Type &&
		a.Status.Operational == b.Status.Operational &&
		maps.EqualFunc(a.Status.Resources, b.Status.Resources, sameQuantity) &&
		a.Annotations[managedLabelsAnnotation] == b.Annotations[managedLabelsAnnotation] &&
		a.Annotations[adoptedAnnotation] == b.Annotations[adoptedAnnotation] &&
		maps.Equal(a.Labels, b.Labels) && reflect.DeepEqual(a.OwnerReferences, b.OwnerReferences)
}
