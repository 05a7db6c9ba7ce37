package deployment_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

// originalsChildren are as the original operator leaves them: made by an update, with the credential in clear.
const originalsChildren = `
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: &name NAME-standalone
      ownerReferences: &owner [{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone, name: NAME, uid: UID,
        controller: true}]
      annotations: &annotations {controller.greptime.io/last-applied-resource-spec: in-clear}
    data: {config.toml: 'secret_access_key = "in-clear"'}
  - apiVersion: v1
    kind: Service
    metadata: {name: *name, ownerReferences: *owner, annotations: *annotations,
      labels: &labels {app.greptime.io/component: *name}}
    spec:
      selector: *labels
      ports: [{name: grpc, port: 4001}, {name: http, port: 4000}, {name: mysql, port: 4002},
        {name: postgres, port: 4003}]
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: *name, ownerReferences: *owner, annotations: *annotations, labels: *labels}
    spec:
      selector: {matchLabels: *labels}
      template:
        metadata: {labels: *labels}
        spec:
          containers:
            - name: standalone
              image: greptime/greptimedb:v1.1.4
              ports: [{name: grpc, containerPort: 4001}, {name: http, containerPort: 4000}]
              volumeMounts: [{name: datanode, mountPath: /data/greptimedb}]
      volumeClaimTemplates:
        - metadata: {name: datanode, labels: *labels}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
`

func storeAsTheOriginal(s *e2e.Scope, name, manifest string) {
	s.Apply(manifest)
	uid := s.Run("get", "gts/"+name, "-o", "jsonpath={.metadata.uid}")
	children := strings.NewReplacer("NAME", name, "UID", uid).Replace(originalsChildren)
	s.Expect(s.Try(children, "create", "--field-manager=manager", "-f", "-")).Error().NotTo(HaveOccurred())
	s.Run("rollout", "status", "statefulset/"+name+"-standalone")
}

func TestGuardModeAndThenATakeover(t *testing.T) {
	s := newCluster(t)
	s.InstallCRD("greptime.io/v1alpha1", "GreptimeDBStandalone")
	s.Run("patch", crd, "--type=merge", "-p", `{"spec": {"names": {"shortNames": ["gts"]}}}`)
	s.Eventually(func() (string, error) {
		return s.Try("", "api-resources", "--api-group=greptime.io")
	}).Should(ContainSubstring("gts"))
	s.Apply(
		"apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\nstringData: {access-key-id: id, secret-access-key: in-clear}",
	)
	valid := base + ", objectStorage: {s3: {bucket: b, region: r, root: x, secretName: keys}}"
	storeAsTheOriginal(s, "valid", db("valid", valid))
	storeAsTheOriginal(s, "invalid", db("invalid", base+", rpcPort: 4000"))
	s.Run("annotate", "gts/invalid", "upfront.dev/admitted="+strings.Repeat("0", 64))

	for _, flags := range [][]string{nil, {"--take-ownership"}} {
		s.Expect(s.Install(t.Context(), flags...)).
			To(MatchError(ContainSubstring("kinds.GreptimeDBStandalone.takeover=true")))
	}
	guardOnly(s)

	identities := func(name string) func() (string, error) {
		return func() (string, error) {
			return s.Try("", "get", "statefulset/"+name, "service/"+name, "configmap/"+name, "pvc/datanode-"+name+"-0",
				"-o", "jsonpath={.items[*].metadata.uid} {..clusterIP} {..selector}")
		}
	}
	adopted, err := identities("valid-standalone")()
	s.Expect(err).NotTo(HaveOccurred())
	writes := s.Writes()
	deploy(s, "--set", "kinds.GreptimeDBStandalone.takeover=true")

	s.AwaitReady("gts/valid")
	s.Expect(
		s.Run("get", "statefulset/valid-standalone", "service/valid-standalone", "configmap/valid-standalone", "-o", "yaml"),
	).
		NotTo(ContainSubstring("in-clear"))
	s.Apply(db("valid", valid+", httpPort: 8080"))
	s.AwaitReady("gts/valid")
	s.Expect(s.Field("service/valid-standalone", "{.spec.ports[*].port}")()).To(Equal("4001 8080 4002 4003"))
	s.Expect(identities("valid-standalone")()).To(Equal(adopted))

	stalled := s.Field("gts/invalid", `{.status.standalonePhase} {.status.conditions[?(@.type=="Stalled")].message}`)
	s.Eventually(stalled).Should(
		And(HavePrefix("Error "), ContainSubstring("spec.rpcPort: 4000 is already spec.httpPort")),
	)
	s.Run("label", "gts/invalid", "still=editable")
	stolen := s.Run("get", "gts/valid", "-o", `jsonpath={.metadata.annotations.upfront\.dev/admitted}`)
	s.Run("annotate", "--overwrite", "gts/invalid", "upfront.dev/admitted="+stolen)
	s.Expect(s.Apply(db("invalid", base+", rpcPort: 4000, version: edited"))).
		To(ContainSubstring("the stored object has this fault too"))
	s.Eventually(s.Field("gts/invalid", "{.status.observedGeneration}")).
		Should(Equal(s.Run("get", "gts/invalid", "-o", "jsonpath={.metadata.generation}")))
	s.Expect(stalled()).To(HavePrefix("Error "))
	s.Expect(writes()).NotTo(ContainElement(ContainSubstring("invalid-standalone")))

	s.Apply(db("invalid", base+", rpcPort: 5001"))
	s.AwaitReady("gts/invalid")
}

// guardOnly deploys in front of the original, and expects refusals and no write but the audit's.
func guardOnly(s *e2e.Scope) {
	var modes []string
	for _, kind := range builtin.Kinds {
		modes = append(modes, fmt.Sprintf("kinds.%s.mode=guard", kind.Name()))
	}
	deploy(s, "--set", strings.Join(modes, ","), "--set", "shutdownDelaySeconds=1,catalog.rehearsal=false")
	s.Expect(strings.Fields(s.Run("get", "crds", "-l", "app.kubernetes.io/part-of=upfront", "-o", "name"))).
		To(HaveEach(Or(HaveSuffix(".upfront.dev"), HaveSuffix(".openreports.io"))))
	for _, resource := range []string{
		"pods", "statefulsets", "deployments", "daemonsets", "services", "secrets", "nodes", "gts",
	} {
		for _, verb := range []string{"create", "patch"} {
			answer, _ := s.Try("", "auth", "can-i", verb, resource, "--as", cluster.Account)
			s.Expect(answer).To(HaveSuffix("no"), "%s %s", verb, resource)
		}
	}

	requests := s.Requests()
	for _, c := range cases.Load(s.T, "greptimedbstandalone") {
		if c.Verdict == "refuse" {
			scope := s.Scope(s.T)
			scope.RunCase(c)
			s.Expect(s.Client.DeleteAllOf(s.T.Context(), &v1alpha1.GreptimeDBStandalone{}, client.InNamespace(scope.Namespace))).
				To(Succeed())
		}
	}
	s.Apply(db("guarded", base+", unknownToUpfront: 1"))
	s.Expect(s.Field("gts/guarded", "{.spec}{.status}")()).
		To(MatchJSON(`{"base": {"main": {"image": "greptime/greptimedb:v1.1.4"}}, "unknownToUpfront": 1}`))
	s.Run("delete", "gts/guarded")
	for _, request := range requests() {
		if request.ObjectRef != nil && !slices.Contains([]string{"leases", "selfsubjectaccessreviews", "reports", "events"},
			request.ObjectRef.Resource) {
			s.Expect(request.Verb).To(BeElementOf("get", "list", "watch"), request.RequestURI)
		}
	}
}
