package workloadmonitor

import (
	"crypto/sha256"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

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
