package admission_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// controlled holds for the pods that Kubernetes' controllers make. The tests show that by running such pods under it.
const controlled = `has(object.metadata.ownerReferences) && object.metadata.ownerReferences.exists(owner,
  owner.controller && owner.blockOwnerDeletion && owner.apiVersion == 'apps/v1' &&
  object.metadata.generateName == owner.name + '-' && (
    owner.kind == 'ReplicaSet' && owner.name.endsWith('-' + object.metadata.labels['pod-template-hash']) ||
    owner.kind == 'StatefulSet' && object.metadata.labels['controller-revision-hash'].startsWith(owner.name + '-') &&
      object.metadata.labels['statefulset.kubernetes.io/pod-name'] == object.metadata.name &&
      object.metadata.name == owner.name + '-' + object.metadata.labels['apps.kubernetes.io/pod-index'] ||
    owner.kind == 'DaemonSet' &&
      ['controller-revision-hash', 'pod-template-generation'].all(key, key in object.metadata.labels) &&
      object.spec.tolerations.filter(t, t.key.startsWith('node.kubernetes.io/') && !has(t.tolerationSeconds)).size() ==
        (has(object.spec.hostNetwork) ? 7 : 6) &&
      object.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.all(term,
        !has(term.matchExpressions) && term.matchFields[0].key == 'metadata.name')))`

func TestRehearsedPodsPassWhereRealOnesDo(t *testing.T) {
	s := suite.In(t, packages)
	require(s, "controlled", "pods", controlled)
	require(s, "labelled", "persistentvolumeclaims", "has(object.metadata.labels)")
	s.Eventually(dryRun(s, barePod("bare"))).Should(ContainSubstring("against controlled"))
	const claim = "metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	s.Eventually(dryRun(s, "{apiVersion: v1, kind: PersistentVolumeClaim, "+claim+"}")).
		Should(ContainSubstring("against labelled"))
	defer s.Run("label", "namespace", packages, "example.com/controlled-", "example.com/labelled-")

	for _, manifest := range []string{
		database("main: {" + image + "}"),
		"apiVersion: lmcache.lmcache.ai/v1alpha1\nkind: LMCacheEngine\nmetadata: {name: kv}\nspec: {l1: {sizeGB: 8}}\n",
		servicePackage(s, "owned", fmt.Sprintf(`
workload:
  deployments: [{name: web, spec: %s}]
  statefulSets: [{name: store, spec: %s}]
  daemonSets:
    - name: agent
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec:
            hostNetwork: true
            containers: [{name: a, image: "a:1"}]
            tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute,
              tolerationSeconds: 5}]
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms: [{matchExpressions: [{key: absent, operator: DoesNotExist}]}]`,
			workloadSpec("web", ""), workloadSpec("store", "ordinals: {start: 3}, volumeClaimTemplates: [{"+claim+"}]"))),
	} {
		s.Apply(manifest)
		s.AwaitConverged(manifest)
	}
}

func TestPodSecurityIsJudgedBeforeTheDefaultAccountExists(t *testing.T) {
	t.Parallel()
	gate := suite.Scope(t)
	require(gate, "accountless", "serviceaccounts", "false")
	gate.Eventually(dryRun(gate, "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}")).
		Should(ContainSubstring("against accountless"))
	accountless := func(name, level string) *e2e.Scope {
		gate.Expect(gate.Client.Create(t.Context(),
			&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
				"example.com/accountless": "", "pod-security.kubernetes.io/enforce": level,
			}}})).To(Succeed())
		s := *gate
		s.Namespace = name
		return &s
	}
	// A mirror pod may have none of these.
	const withSecrets = `imagePullSecrets: [{name: a}],
  volumes: [{name: a, secret: {secretName: a, optional: true}},
    {name: b, projected: {sources: [{serviceAccountToken: {path: t}}]}}],
  main: {` + image + `, env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: a, optional: true}}}]}`
	refused := And(ContainSubstring("denied the request"), ContainSubstring("[pod-security]"))
	admitted := And(ContainSubstring("created"), ContainSubstring(`ServiceAccount "default" does not exist`),
		Not(ContainSubstring("would be rejected")))

	restricted, baseline := accountless("new-restricted", "restricted"), accountless("new-baseline", "baseline")
	gate.Expect(dryRun(restricted, database(withSecrets))()).To(refused)
	gate.Expect(dryRun(restricted, database("serviceAccountName: later, "+withSecrets))()).To(refused)
	gate.Expect(dryRun(baseline, database("hostNetwork: true, "+withSecrets))()).To(refused)
	gate.Expect(dryRun(baseline, database(withSecrets))()).To(admitted)
	gate.Expect(dryRun(accountless(cluster.PodSecurityExempt, "restricted"), database(withSecrets))()).To(admitted)
}
