package workloadmonitor

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/cozystack/v1alpha1"
	"upfront.dev/upfront/controllers"
)

type amounts = map[string]v1alpha1.Quantity

func TestTheAnnotationOverridesSummedRequests(t *testing.T) {
	c := corev1.Container{
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("250m")}},
	}
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{c, c}, InitContainers: []corev1.Container{c}}}
	for annotation, want := range map[string]amounts{
		`{"cpu": "2", "gpu": "1"}`:    {"cpu": "2", "gpu": "1"},
		`{"cpu": "lots", "gpu": "1"}`: {"cpu": "500m", "gpu": "1"},
		`{"cpu": 2, "gpu": "1"}`:      {"cpu": "500m"},
		`{"cpu": "1e-999999999"}`:     {"cpu": "500m"},
	} {
		pod.Annotations = map[string]string{resourcesAnnotation: annotation}
		NewWithT(t).Expect(usageOf(pod).resources).To(Equal(want), annotation)
	}
}

func TestAClaimWithoutAClassIsOfTheDefault(t *testing.T) {
	claim := &corev1.PersistentVolumeClaim{}
	claim.Status.Capacity = corev1.ResourceList{"storage": resource.MustParse("1Gi")}
	for _, claim.Spec.StorageClassName = range []*string{nil, new("")} {
		NewWithT(
			t,
		).Expect(usageOf(claim).resources).
			To(Equal(amounts{"default.storageclass.storage.k8s.io/requests.storage": "1Gi"}))
	}
}

func TestARecreatedSourceReplacesOnlyItsOwnReference(t *testing.T) {
	source := &sourceObject{&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "3"}}, podType}
	other := metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "a", UID: "2"}
	stored := []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: "a", UID: "1"}, other, other}
	NewWithT(t).Expect(owners(source, stored)).To(HaveExactElements(other, HaveField("UID", source.GetUID())))
}

func TestQuantitiesCompareByValue(t *testing.T) {
	g := NewWithT(t)
	g.Expect(sameQuantity("1024Mi", "1Gi")).To(BeTrue())
	g.Expect(sameQuantity("1G", "1Gi")).To(BeFalse())
}

func TestOnlyAnAdmittedMonitorCounts(t *testing.T) {
	g, monitor := NewWithT(t), &v1alpha1.WorkloadMonitor{}
	pods := []client.Object{&corev1.Pod{}}
	status(monitor, controllers.Outcome{State: controllers.Stalled, Reason: controllers.ReasonNotAdmitted, Observed: pods})
	g.Expect(monitor.Status).To(BeZero())
	g.Expect(status(monitor, controllers.Outcome{State: controllers.Applied, Observed: pods}).Ready).To(BeTrue())
	g.Expect(monitor.Status).To(Equal(v1alpha1.WorkloadMonitorStatus{ObservedReplicas: 1, Operational: new(true)}))
}
