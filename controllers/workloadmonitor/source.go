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
	empty        func() client.Object
	emptyList    func() client.ObjectList
}

var (
	podType = &sourceType{
		kind: "Pod", prefix: "pod-",
		empty:     func() client.Object { return &corev1.Pod{} },
		emptyList: func() client.ObjectList { return &corev1.PodList{} },
	}
	claimType = &sourceType{
		kind: "PersistentVolumeClaim", prefix: "pvc-",
		empty:     func() client.Object { return &corev1.PersistentVolumeClaim{} },
		emptyList: func() client.ObjectList { return &corev1.PersistentVolumeClaimList{} },
	}
	serviceType = &sourceType{
		kind: "Service", prefix: "svc-",
		empty:     func() client.Object { return &corev1.Service{} },
		emptyList: func() client.ObjectList { return &corev1.ServiceList{} },
	}
	sourceTypes = []*sourceType{podType, claimType, serviceType}
)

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

// origin is a record's source, with its type.
type origin struct {
	client.Object

	of *sourceType
}

// hasNameOf reports whether owner is the source, or an earlier object of its name.
func (o *origin) hasNameOf(owner metav1.OwnerReference) bool {
	return owner.APIVersion == "v1" && owner.Kind == o.of.kind && owner.Name == o.GetName()
}

// recordable is false for a Service that is no LoadBalancer.
func (o *origin) recordable() bool {
	service, isService := o.Object.(*corev1.Service)
	return !isService || service.Spec.Type == corev1.ServiceTypeLoadBalancer
}
