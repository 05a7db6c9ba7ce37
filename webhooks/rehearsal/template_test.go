package rehearsal

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/sample"
)

func TestAStatefulSetsPodHasItsIdentityAndClaims(t *testing.T) {
	g := NewWithT(t)
	set := parse[appsv1.StatefulSet](t, `
metadata: {name: db, namespace: shop}
spec:
  replicas: 2
  ordinals: {start: 5}
  serviceName: peers
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {volumes: [{name: data, emptyDir: {}}, {name: tmp, emptyDir: {}}]}}
  volumeClaimTemplates: [{metadata: {name: logs}}, {metadata: {name: data}}]`)
	pod, replicas := podOf(set)
	g.Expect(replicas).To(BeEquivalentTo(2))
	g.Expect(pod).To(BeComparableTo(parse[corev1.Pod](t, `
metadata:
  name: db-5
  generateName: db-
  namespace: shop
  labels: {app: db, controller-revision-hash: db-0123456789,
    statefulset.kubernetes.io/pod-name: db-5, apps.kubernetes.io/pod-index: "5"}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: `+string(sample.UID)+`,
    controller: true, blockOwnerDeletion: true}]
spec:
  hostname: db-5
  subdomain: peers
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: data-db-5}}
    - {name: tmp, emptyDir: {}}
    - {name: logs, persistentVolumeClaim: {claimName: logs-db-5}}`)))
	g.Expect(claimsOf(set, pod)).
		To(HaveExactElements(HaveField("Name", "logs-db-5"), HaveField("Labels", set.Spec.Selector.MatchLabels)))
}

func TestADeploymentsPodBelongsToAReplicaSetWithAValidName(t *testing.T) {
	for _, name := range []string{"web", strings.Repeat("a", 253), strings.Repeat("a", 241) + ".example"} {
		deployment := &appsv1.Deployment{}
		deployment.Name = name
		pod, _ := podOf(deployment)
		g, controller := NewWithT(t), pod.OwnerReferences[0]
		g.Expect(controller.Kind).To(Equal("ReplicaSet"))
		g.Expect(controller.Name).To(HaveSuffix("-" + pod.Labels["pod-template-hash"]))
		g.Expect(validation.IsDNS1123Subdomain(controller.Name)).To(BeEmpty())
	}
}

func TestADaemonPodKeepsTheAuthorsTolerationsInPlace(t *testing.T) {
	pod, _ := podOf(parse[appsv1.DaemonSet](t, `spec: {template: {spec: {tolerations: [
  {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 5}, {key: gpu}]}}}`))
	g := NewWithT(t)
	g.Expect(pod.Spec.Tolerations).To(HaveLen(7))
	g.Expect(pod.Spec.Tolerations[:2]).
		To(HaveExactElements(HaveField("TolerationSeconds", BeNil()), HaveField("Key", "gpu")))
}

func TestMakingAPodLeavesTheWorkloadAlone(t *testing.T) {
	const spec = "spec: {template: {metadata: {labels: {a: b}}, spec: {affinity: {nodeAffinity: {}}}}}"
	for _, workload := range []client.Object{
		parse[appsv1.Deployment](t, spec), parse[appsv1.DaemonSet](t, spec), parse[appsv1.StatefulSet](t, spec),
	} {
		before := workload.DeepCopyObject()
		podOf(workload)
		NewWithT(t).Expect(workload).To(Equal(before))
	}
}

func TestAMirrorKeepsWhatPodSecurityJudges(t *testing.T) {
	NewWithT(t).Expect(mirrorOf(parse[corev1.Pod](t, `
spec:
  hostPID: true
  schedulingGates: [{name: a}]
  initContainers: [{name: a, envFrom: [{secretRef: {name: a}}], securityContext: {privileged: true}}]
  volumes: [{name: a, hostPath: {path: /}}, {name: b, secret: {}},
    {name: c, rbd: {secretRef: {}}}, {name: d, rbd: {}}]`))).
		To(BeComparableTo(parse[corev1.Pod](t, `
metadata: {annotations: {kubernetes.io/config.mirror: rehearsal}}
spec:
  hostPID: true
  nodeName: sample-node
  initContainers: [{name: a, securityContext: {privileged: true}}]
  volumes: [{name: a, hostPath: {path: /}}, {name: b, emptyDir: {}}, {name: c, emptyDir: {}}, {name: d, rbd: {}}]`)))
}
