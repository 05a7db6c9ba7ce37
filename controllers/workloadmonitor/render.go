package workloadmonitor

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

// sourceType is a type of object that gets records.
type sourceType struct {
	kind, prefix string
	// object and list are empty, and are only ever copied.
	object client.Object
	list   client.ObjectList
}

var (
	podType     = &sourceType{"Pod", "pod-", &corev1.Pod{}, &corev1.PodList{}}
	sourceTypes = []*sourceType{
		podType,
		{"PersistentVolumeClaim", "pvc-", &corev1.PersistentVolumeClaim{}, &corev1.PersistentVolumeClaimList{}},
		{"Service", "svc-", &corev1.Service{}, &corev1.ServiceList{}},
	}
)

func (t *sourceType) empty() client.Object { return t.object.DeepCopyObject().(client.Object) }
func (t *sourceType) emptyList() client.ObjectList {
	return t.list.DeepCopyObject().(client.ObjectList)
}

// recordName is the prefixed name, shortened and given a hash if it is too long.
func (t *sourceType) recordName(sourceName string) string {
	const kept = validation.DNS1123SubdomainMaxLength - len("-01234567")
	name := t.prefix + sourceName
	if len(name) <= validation.DNS1123SubdomainMaxLength {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", strings.TrimRight(name[:kept], "-."), sum[:4])
}

func (t *sourceType) recordKey(object client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: object.GetNamespace(), Name: t.recordName(object.GetName())}
}

// sourceObject is a record's source, with its type.
type sourceObject struct {
	client.Object

	of *sourceType
}

// hasNameOf reports whether owner is the source, or an earlier object of its name.
func (o *sourceObject) hasNameOf(owner metav1.OwnerReference) bool {
	return owner.APIVersion == "v1" && owner.Kind == o.of.kind && owner.Name == o.GetName()
}

// recordable is false for a Service that is no LoadBalancer.
func (o *sourceObject) recordable() bool {
	service, isService := o.Object.(*corev1.Service)
	return !isService || service.Spec.Type == corev1.ServiceTypeLoadBalancer
}
