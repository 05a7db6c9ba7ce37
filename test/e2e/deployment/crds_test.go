package deployment_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const monitor = `apiVersion: cozystack.io/v1alpha1
kind: WorkloadMonitor
metadata: {name: %s}
spec: {selector: {%s}, newerField: kept}
`

func crdNames(s *e2e.Scope) []string { return strings.Fields(s.Run("get", "crds", "-o", "name")) }

// installOriginalsCRD applies a CRD that takes any field, as another operator's installer would.
func installOriginalsCRD(s *e2e.Scope, group, kind string) {
	s.Apply(fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[2]s, plural: %[3]s}
  versions: [{name: v1alpha1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`, group, kind, strings.ToLower(kind)+"s"), "--server-side", "--force-conflicts", "--field-manager=original")
	s.Run("wait", "--for=condition=Established", "crds", "--all")
}

func TestTheRenderedManifestsReplaceAndDeleteNothingOfAnothers(t *testing.T) {
	s := newCluster(t)
	installOriginalsCRD(s, "cozystack.io", "WorkloadMonitor")
	installOriginalsCRD(s, "openreports.io", "Report")
	s.Apply(fmt.Sprintf(monitor, "stored", "a: b"))
	untouched := func() string {
		return s.Run("get", "crd/workloadmonitors.cozystack.io", "crd/reports.openreports.io", "workloadmonitor/stored",
			"-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	before := untouched()

	s.Run("apply", "-f", "config/namespace.yaml")
	s.Run("apply", "--server-side", "--field-manager=upfront", "--force-conflicts", "-k", "config")
	s.Upfront = startReplica(s)
	s.Expect(s.AwaitWebhooks(t.Context())).To(Succeed())
	s.Expect(s.Refused(db("db", base+", rpcPort: 4000"))).To(ContainSubstring("[port-clash]"))
	s.Apply(db("db", base))
	s.AwaitReady("gts/db")
	s.Expect(s.Run("get", "crds,clusterroles", "-o", "name")).NotTo(MatchRegexp(`servicepackage|/workloads\.cozystack`))

	t.Log("The kind whose CRD is another's is only guarded")
	s.Expect(s.Refused(fmt.Sprintf(monitor, "faulty", ""))).To(ContainSubstring("spec.selector"))
	s.Apply(fmt.Sprintf(monitor, "new", "a: b"))
	s.Expect(s.Field("workloadmonitor/new", "{.spec}{.status}")()).
		To(MatchJSON(`{"selector": {"a": "b"}, "newerField": "kept"}`))
	s.Expect(s.Metric(t, `upfront_foreign_crds\{kind="WorkloadMonitor"`)).To(Equal(1.0))
	s.Expect(logs(s)()).To(MatchRegexp(`only guarded.*workloadmonitors.cozystack.io`))

	expectAContendedChildToBeLeft(s)
	expectALaterOriginalToBeLeftItsKind(s)

	t.Log("Removing upfront deletes no CRD, no resource and no key")
	installed := crdNames(s)
	s.Run("delete", "-k", "config")
	s.Eventually(s.Field(webhooks, "{.items}")).Should(Equal("[]"))
	s.Expect(crdNames(s)).To(Equal(installed))
	s.Run("get", "greptimedbstandalone/db", "statefulset/db-standalone")
	s.In(t, cluster.Namespace).Run("get", keySecret)
	s.Expect(untouched()).To(Equal(before))
}

// expectALaterOriginalToBeLeftItsKind replaces upfront's CRD, whose label stays on it.
func expectALaterOriginalToBeLeftItsKind(s *e2e.Scope) {
	foreign := func() float64 { return s.Metric(s.T, `upfront_foreign_crds\{kind="GreptimeDBStandalone"`) }
	s.Expect(foreign()).To(BeZero())
	installOriginalsCRD(s, "greptime.io", "GreptimeDBStandalone")
	s.Eventually(foreign).Should(Equal(1.0))
	s.Eventually(func() (string, error) {
		return s.Try(db("later", base+", newerField: kept"), "apply", "-f", "-")
	}).Should(HaveSuffix("created"))
	s.Consistently(s.Field("statefulsets", "{.items[*].metadata.name}")).Should(Equal("db-standalone"))

	s.Restart(s.T, nil)
	s.Expect(foreign()).To(Equal(1.0))
	s.Expect(s.Field("greptimedbstandalone/later", "{.spec.newerField}{.status}")()).To(Equal("kept"))
}

func TestTheServerUpgradesItsCRDsAndNeverDowngradesOrDeletesOne(t *testing.T) {
	s := newCluster(t)
	redeploy := func(args ...string) {
		s.Restart(t, func() { s.Expect(s.Install(t.Context(), args...)).To(Succeed()) })
	}
	t.Log("CRDs that are applied by other means are left to those")
	s.Run("apply", "--server-side", "-f", "config/chart/files/crds/upfront.dev_policies.yaml", "-f",
		"config/chart/files/crds/upfront.dev_policyexceptions.yaml")
	off := []string{"audit.enabled=false"}
	for _, kind := range builtin.Kinds {
		off = append(off, "kinds."+kind.Name()+".mode=off")
	}
	deploy(s, "--set", strings.Join(off, ",")+",crds.install=false")
	release := s.Field("crd/policies.upfront.dev", `{.metadata.annotations.upfront\.dev/release}`)
	s.Expect(release()).To(BeEmpty())

	redeploy("--set", "crds.openReports=false")
	s.Expect(release()).NotTo(BeEmpty())
	s.Expect(crdNames(s)).To(
		And(ContainElement(HaveSuffix(".greptime.io")), Not(ContainElement(HaveSuffix(".openreports.io")))),
	)
	for _, request := range []string{"delete " + crd, "patch crd/certificates.cert-manager.io", "create crds"} {
		output, _ := s.Try("", append(strings.Fields("auth can-i "+request), "--as", cluster.Account)...)
		s.Expect(output).To(HaveSuffix("no"), request)
	}

	t.Log("An edit by hand does not make a CRD another's")
	s.Run("patch", crd, "--type=json", "-p", "[{op: remove, path: /spec/versions/0/additionalPrinterColumns}]")
	t.Log("A later release's CRD stays when an earlier replica starts")
	s.Run("annotate", "--overwrite", "crd/policies.upfront.dev", "upfront.dev/release=99.0.0", "upfront.dev/applied=later")
	// Values that are reused from an earlier version lack the key.
	redeploy("--set", "crds.openReports=null")
	s.Expect(release()).To(Equal("99.0.0"))
	s.Expect(s.Field(crd, "{.spec.versions[0].additionalPrinterColumns}")()).NotTo(BeEmpty())
	all := crdNames(s)
	s.Expect(all).To(ContainElement(HaveSuffix("/reports.openreports.io")))

	redeploy("--set", strings.Join(off, ","))
	s.Expect(crdNames(s)).To(Equal(all))
}
