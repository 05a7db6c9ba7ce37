package catalog_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhatIsInUseIsKept(t *testing.T) {
	s := enforced(t)
	s.Run("create", "configmap", "conf")
	s.Apply(together(secret("db", "user", "password", "spare"),
		deployment("web", reads("db", "password")+", envFrom: [{configMapRef: {name: conf}}]")))
	s.AwaitInUse("secret/db")
	s.Expect(s.Refused(together(secret("db", "user")))).To(Equal(`Secret "db" has 1 problem:
  data.password: Deployment "web" reads it at spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef; ` +
		`change that first [in-use]`))
	s.Expect(s.Apply(together(secret("db", "user", "password")))).NotTo(ContainSubstring("[in-use]"))
	_, err := s.Try("", "delete", "configmap/conf")
	s.Expect(err).To(
		MatchError(ContainSubstring(`Deployment "web" reads it at spec.template.spec.containers[0].envFrom[0]`)),
	)

	s.Run("annotate", "configmap/conf", "upfront.dev/in-use=ignore")
	s.Run("delete", "configmap/conf")
	s.Eventually(report(s)).Should(Equal("Deployment/web configmap-missing"))
	s.Run("create", "configmap", "conf")
	s.Eventually(report(s)).Should(BeEmpty())

	s.Run("label", "--overwrite", "namespace", s.Namespace, "upfront.dev/catalog=warn")
	s.Expect(s.Apply(together(secret("db", "user")))).To(MatchRegexp(`^Warning: Secret "db": data.password: .*\[in-use\]`))
	s.Eventually(report(s)).Should(Equal("Deployment/web secret-key"))
	s.Run("label", "--overwrite", "namespace", s.Namespace, "upfront.dev/catalog=off")
	s.Eventually(report(s)).Should(BeEmpty())
}

func TestWhatHasEndedUsesNothing(t *testing.T) {
	s := enforced(t)
	s.Apply(together(secret("job", "a"), secret("leaving", "a"),
		`{apiVersion: v1, kind: Pod, metadata: {name: done}, spec: {schedulerName: none, containers: [{name: a, image: a, `+
			reads("job", "a")+`}]}}`,
		strings.Replace(deployment("web", reads("leaving", "a")), "{name: web}",
			"{name: web, finalizers: [example.com/hold]}", 1)))
	s.AwaitInUse("secret/job")
	s.AwaitInUse("secret/leaving")
	s.Run("patch", "pod/done", "--subresource=status", "-p", `{"status": {"phase": "Succeeded"}}`)
	s.Run("delete", "deployment/web", "--wait=false")
	s.Expect(s.Run("delete", "secret/job", "secret/leaving")).NotTo(ContainSubstring("[in-use]"))
}

func TestTheGarbageCollectorAndTheNamespaceControllerAreNotHeldUp(t *testing.T) {
	s := enforced(t)
	s.Apply(together(secret("owned", "a"), secret("db", "a"), deployment("one", reads("owned", "a")),
		deployment("two", reads("db", "a"))))
	uid := s.Run("create", "serviceaccount", "owner", "-o", "jsonpath={.metadata.uid}")
	s.Run("patch", "secret/owned", "-p",
		fmt.Sprintf(`{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "ServiceAccount", "name": "owner",
  "uid": %q}]}}`, uid))
	s.AwaitInUse("secret/owned")
	s.Run("delete", "serviceaccount/owner")
	s.Eventually(s.Field("secrets", "{.items[*].metadata.name}")).Should(Equal("db"))
	s.Run("delete", "namespace", s.Namespace)
}

func TestBuiltInKindsAndUsersPoliciesCountAsUsers(t *testing.T) {
	s := enforced(t)
	s.InstallCRD("in-use.example.com/v1", "Gadget")
	s.Apply(together(secret("cert", "tls.crt", "tls.key"), secret("token", "a", "b"),
		`{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone, metadata: {name: db},
  spec: {base: {main: {image: a}}, tls: {secretName: cert}}}`,
		`{apiVersion: in-use.example.com/v1, kind: Gadget, metadata: {name: g}, spec: {token: {name: token, key: a}}}`))
	sh := s.Terminal()
	sh.Save("gadgets/policy.yaml", `{apiVersion: upfront.dev/v1alpha1, kind: Policy, metadata: {name: in-use},
  spec: {match: {kinds: [{apiVersion: in-use.example.com/v1, kind: Gadget}], namespaces: [`+s.Namespace+`]},
    references: [{path: spec.token, kind: Secret}]}}`)
	sh.Must("upfront policy pack --with-role gadgets | kubectl apply -f -")
	s.AwaitInUse("secret/cert")
	s.AwaitInUse("secret/token")
	s.Expect(s.Refused(together(secret("cert", "tls.crt")))).
		To(ContainSubstring(`data["tls.key"]: GreptimeDBStandalone "db" reads it at spec.tls.secretName`))
	s.Expect(s.Refused(together(secret("token", "b")))).To(ContainSubstring(`data.a: Gadget "g" reads it at spec.token`))
}

// It counts all calls of the webhook, so it is not parallel.
func TestValuesStayInTheAPIServerOrAreDropped(t *testing.T) {
	const canary = "canary-7f3a9c"
	s := inMode(t, "enforce")
	withValues := func(keys ...string) string {
		return together(strings.ReplaceAll(secret("db", keys...), "YQ==", base64.StdEncoding.EncodeToString([]byte(canary))))
	}
	s.Apply(together(secret("db", "a", "b"), deployment("web", reads("db", "a"))))
	s.AwaitInUse("secret/db")
	calls := func() float64 {
		return s.Metric(t, `controller_runtime_webhook_requests_total\{.*webhook="/catalog/in-use"`)
	}
	before := calls()
	s.Apply(withValues("a", "b", "c"))
	s.Expect(before).To(And(BeNumerically(">", 0), Equal(calls())))

	seen := s.Refused(withValues("b")) + dryRun(s, "", "delete", "secret/db")()
	s.Run("annotate", "secret/db", "upfront.dev/in-use=ignore")
	s.Run("patch", "secret/db", "-p", `{"data": {"a": null}}`)
	s.Eventually(report(s)).Should(Equal("Deployment/web secret-key"))
	metrics, err := s.Upfront.Metrics(t.Context())
	s.Expect(err).NotTo(HaveOccurred())
	logs, err := filepath.Glob(filepath.Join(s.Dir, "upfront-*.log"))
	s.Expect(logs, err).NotTo(BeEmpty())
	for _, name := range logs {
		log, err := os.ReadFile(name)
		s.Expect(err).NotTo(HaveOccurred())
		seen += string(log)
	}
	audited, _ := s.Terminal().Shell("upfront audit -n " + s.Namespace)
	seen += audited + metrics + s.Run("get", "reports.openreports.io,events", "-o", "yaml")
	s.Expect(seen).NotTo(Or(ContainSubstring(canary), ContainSubstring(base64.StdEncoding.EncodeToString([]byte(canary)))))
}

// It stops upfront, so it is not parallel.
func TestNoWriteFailsWhileUpfrontIsDown(t *testing.T) {
	s := inMode(t, "enforce")
	s.Apply(together(secret("db", "a"), deployment("web", reads("db", "a"))))
	suite.Restart(t, func() {
		s.Apply(together(secret("db", "b"), deployment("faulty", reads("absent", "a")),
			`{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: b}}`))
		s.Run("delete", "secret/db", "configmap/a")
	})
	s.Eventually(report(s)).Should(Equal("Deployment/faulty secret-missing\nDeployment/web secret-missing"))

	// A new replica's first reads of the writers start their watches, and may be late. Later tests must not meet that.
	s.Eventually(func() string {
		output, _ := s.Try(together(deployment("new", reads("absent", "a"))), "create", "-f", "-")
		return output
	}).Should(And(ContainSubstring("[secret-missing]"), Not(ContainSubstring("[not-checked]"))))
}
