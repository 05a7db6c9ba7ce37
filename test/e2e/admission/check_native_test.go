package admission_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func deployment(labels, spec, pod string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
  spec: {%s selector: {matchLabels: %s}, template: {metadata: {labels: %[2]s}, spec: {%s}}}}`, spec, labels, pod)
}

func object(apiVersion, kind, fields string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: it}, %s}\n", apiVersion, kind, fields)
}

func TestCheckJudgesAnUpdateOfKubernetesOwnKindsAsKubectlApplyFares(t *testing.T) {
	t.Parallel()
	const pod = "containers: [{name: app, image: 'example.com/app:1'}]"
	web := func(labels, spec string) string { return "---\n" + deployment(labels, spec, pod) }
	job := func(spec, image string) string {
		template := "template: {spec: {restartPolicy: Never, containers: [{name: app, image: '" + image + "'}]}}"
		return object("batch/v1", "Job", "spec: {suspend: true, "+spec+template+"}")
	}
	service := func(spec string) string { return object("v1", "Service", "spec: {"+spec+"ports: [{port: 80}]}") }
	claim := func(spec string) string {
		return object("v1", "PersistentVolumeClaim", "spec: {"+spec+", resources: {requests: {storage: 1Gi}}}")
	}
	binding := func(role string) string {
		return object("rbac.authorization.k8s.io/v1", "RoleBinding", "roleRef: {kind: ClusterRole, name: "+role+"}")
	}
	bare := func(spec string) string { return object("v1", "Pod", "spec: {"+spec+"}") }
	for name, c := range map[string]struct{ before, after, immutable string }{
		"a selector":            {web("{a: b}", ""), web("{a: c}", ""), "spec.selector"},
		"a strategy":            {web("{a: b}", ""), web("{a: b}", "strategy: {type: Recreate},"), ""},
		"a Job's image":         {job("", "a:1"), job("", "a:2"), "spec.template"},
		"a Job's parallelism":   {job("", "a:1"), job("parallelism: 2, ", "a:1"), ""},
		"a Service's address":   {service(""), service("clusterIP: None, "), "spec.clusterIP"},
		"a Service's type":      {service("type: LoadBalancer, externalTrafficPolicy: Local, "), service(""), ""},
		"a Service's selector":  {service("type: NodePort, "), service("type: NodePort, selector: {a: b}, "), ""},
		"a claim's modes":       {claim("accessModes: [ReadWriteOnce]"), claim("accessModes: [ReadWriteMany]"), "spec"},
		"a claim as it was":     {claim("accessModes: [ReadWriteOnce]"), claim("accessModes: [ReadWriteOnce]"), ""},
		"a binding's role":      {binding("view"), binding("edit"), "roleRef"},
		"a Pod's image":         {bare(pod), bare(strings.Replace(pod, "app:1", "app:2", 1)), ""},
		"a Pod's restartPolicy": {bare(pod), bare(pod + ", restartPolicy: Never"), "spec"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := suite.Scope(t)
			s.Eventually(s.Try).WithArguments(c.before, "apply", "-f", "-").ShouldNot(BeEmpty())
			stored, err := s.Try(c.before, "get", "-f", "-", "-o", "yaml")
			s.Expect(err).NotTo(HaveOccurred())
			output, err := s.Try(c.after, "apply", "--dry-run=server", "-f", "-")
			s.Expect(err != nil).To(Equal(c.immutable != ""), output)
			findings, _ := check(s, stored)
			s.Expect(rules(findings, "error")).To(BeEmpty(), "what is stored")
			want := BeEmpty()
			if c.immutable != "" {
				want = ConsistOf(HavePrefix("immutable " + c.immutable))
			}
			// Helm and Flux leave no record of what they have applied.
			unrecorded := strings.ReplaceAll(stored, "kubectl.kubernetes.io/last-applied-configuration", "example.com/note")
			for from, args := range map[string][]string{
				"the earlier file": {"--old", file(s, c.before)}, "kubectl get": {"--old", file(s, stored)},
				"another tool's object": {"--old", file(s, unrecorded)}, "the cluster": {"--cluster"},
			} {
				findings, _ := check(s, c.after, args...)
				s.Expect(rules(findings, "error")).To(want, from)
			}
		})
	}
}

func TestCheckLetsABoundClaimGrow(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(fmt.Sprintf(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s},
  provisioner: example.com/disk, allowVolumeExpansion: true}`, s.Namespace))
	claim := func(size string) string {
		return object("v1", "PersistentVolumeClaim", fmt.Sprintf(
			"spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}",
			s.Namespace, size))
	}
	s.Apply(claim("2Gi"))
	s.Eventually(s.Field("pvc/it", "{.status.phase}")).Should(Equal("Bound"))
	for size, works := range map[string]bool{"3Gi": true, "1Gi": false} {
		output, err := s.Try(claim(size), "apply", "--dry-run=server", "-f", "-")
		s.Expect(err == nil).To(Equal(works), output)
		findings, code := check(s, claim(size), "--old", file(s, claim("2Gi")))
		s.Expect(code == 0).To(Equal(works), "%v", findings)
	}
}

func TestCheckRejectsThePodsThatANamespaceRejects(t *testing.T) {
	t.Parallel()
	const small = "containers: [{name: app, image: a, resources: {limits: {cpu: 100m}}}]"
	const eager = "containers: [{name: app, image: a, resources: {requests: {cpu: 1}}}]"
	limits := object("v1", "LimitRange", "spec: {limits: [{type: Container, max: {cpu: 500m}}]}")
	quota := object("v1", "ResourceQuota", "spec: {hard: {limits.cpu: 2}}")
	for name, c := range map[string]struct{ level, around, pod, rejection string }{
		"a level":                   {"baseline", "", "hostPID: true, " + small, "violates PodSecurity"},
		"a level that is met":       {"baseline", "", small, ""},
		"a maximum":                 {"privileged", limits, strings.Replace(small, "100m", "1", 1), "maximum cpu usage"},
		"a request above a default": {"privileged", limits, eager, "cpu"},
		"a quota that needs limits": {"privileged", quota, "containers: [{name: app, image: a}]", "must specify limits.cpu"},
		"a quota and a default":     {"privileged", quota + limits, "containers: [{name: app, image: a}]", ""},
		"an absent account":         {"privileged", "", "serviceAccountName: absent, " + small, "(?i)ServiceAccount"},
		"an absent class":           {"privileged", "", "priorityClassName: absent, " + small, "PriorityClass"},
		"a class of every cluster":  {"privileged", "", "priorityClassName: system-node-critical, " + small, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := suite.Scope(t)
			around := fmt.Sprintf("---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s: %s}}}\n%s",
				s.Namespace, "pod-security.kubernetes.io/enforce", c.level, c.around)
			s.Apply(around)
			pod := object("v1", "Pod", "spec: {"+c.pod+"}")
			// The namespace's account and a quota's status take a moment.
			s.Eventually(func(g Gomega) {
				output, err := s.Try(pod, "create", "--dry-run=server", "-f", "-")
				g.Expect(err != nil).To(Equal(c.rejection != ""), output)
				g.Expect(output).To(MatchRegexp(c.rejection))
			}).Should(Succeed())
			want := BeEmpty()
			if c.rejection != "" {
				want = ContainElement(HaveField("Message", MatchRegexp(c.rejection)))
			}
			for _, subject := range []string{pod, "---\n" + deployment("{a: b}", "", c.pod)} {
				ofFiles, _ := check(s, around+subject, "--complete")
				ofCluster, _ := check(s, subject, "--cluster")
				for _, findings := range [][]finding{ofFiles, ofCluster} {
					s.Expect(findings).To(want)
				}
			}
		})
	}
}

// The API server's code, which check links, would take these for a registry that nothing serves.
func TestTheServersQueuesHaveTheirMetrics(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	for _, queue := range []string{"audit", "audit-reports", "in-use", "greptimedbstandalone"} {
		s.Eventually(s.Upfront.Metrics).WithArguments(t.Context()).
			Should(ContainSubstring(`workqueue_adds_total{controller=%q,name=%[1]q}`, queue))
	}
}
