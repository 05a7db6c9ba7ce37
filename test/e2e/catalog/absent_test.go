package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// marked gives the first object of a manifest more metadata.
func marked(manifest, metadata string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {"+metadata+", ", 1)
}

func TestAFolderIsAppliedAndDeletedInTheOrderOfItsFiles(t *testing.T) {
	for _, flags := range []string{"", "--server-side", "--server-side --field-manager=ci"} {
		t.Run(flags, func(t *testing.T) {
			s := enforced(t)
			sh := s.Terminal()
			sh.Save("app/a.yaml", together(deployment("web", reads("db", "password"))))
			sh.Save("app/b.yaml", together(secret("db", "password")))
			sh.Save("app/c.yaml", together(deployment("worker", reads("db", "password"))))
			kubectl := "kubectl -n " + s.Namespace
			s.Expect(sh.Must(kubectl + " apply -f app " + flags)).To(MatchRegexp(
				`Warning: Deployment "web": \S+: Secret "db" does not exist in namespace "%s"; `, s.Namespace))
			s.Eventually(dryRun(s, "", "delete", "secret/db")).Should(ContainSubstring(`"worker"`))
			for range 2 {
				sh.Must(kubectl + " replace --force -f app")
			}
			s.Expect(sh.Must(kubectl + " delete -f app")).To(ContainSubstring("[in-use]"))
		})
	}
}

func TestWhatNoFileCanBringBackIsNotDeletedWhileInUse(t *testing.T) {
	s := enforced(t)
	s.Run("create", "secret", "generic", "db", "--from-literal=password=a")
	s.Apply(together(deployment("web", reads("db", "password"))))
	s.AwaitInUse("secret/db")
	_, err := s.Try("", "delete", "secret/db")
	s.Expect(err).To(MatchError(ContainSubstring("[in-use]")))
	s.Run("annotate", "secret/db", "upfront.dev/ignore=in-use")
	s.Expect(s.Run("delete", "secret/db")).NotTo(ContainSubstring("Warning"))
}

func TestWhatHasFinishedWithASecretDoesNotKeepIt(t *testing.T) {
	withOperators(suite.Scope(t))
	const restore = `{apiVersion: pingcap.com/v1alpha1, kind: Restore, metadata: {name: a},
  spec: {br: {cluster: a}, gcs: {bucket: a, secretName: once}}}`
	const cluster = `{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: a}, spec: {instances: 1,
  bootstrap: {initdb: {postInitSQLRefs: {secretRefs: [{name: once, key: credentials}]}}}}}`
	for resource, c := range map[string]struct{ manifest, status string }{
		"restores.pingcap.com":        {restore, `{"phase": "Complete"}`},
		"clusters.postgresql.cnpg.io": {cluster, `{"currentPrimary": "a-1"}`},
	} {
		t.Run(resource, func(t *testing.T) {
			s := enforced(t)
			s.Run("create", "secret", "generic", "once", "--from-literal=credentials=a")
			s.Apply(together(c.manifest))
			s.AwaitInUse("secret/once")
			s.Run("patch", resource, "a", "--subresource=status", "--type=merge", "--patch", `{"status": `+c.status+`}`)
			s.Expect(s.Run("delete", "secret/once")).NotTo(ContainSubstring("[in-use]"))
		})
	}
}

// The API server's cache confirms that a Secret has no writer, so it must know one that came just before.
func TestAWriterThatIsAppliedJustBeforeItsConsumerCounts(t *testing.T) {
	withOperators(suite.Scope(t))
	s := enforced(t)
	const certificate = `{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: %[1]s},
  spec: {secretName: %[1]s, dnsNames: [example.com], issuerRef: {name: a, kind: Issuer, group: example.com}}}`
	s.Expect(s.Apply(together(deployment("alone", reads("none", "tls.crt"))))).To(ContainSubstring("[secret-missing]"))
	var objects []string
	for i := range 10 {
		name := fmt.Sprint("web", i)
		objects = append(objects, fmt.Sprintf(certificate, name), deployment(name, reads(name, "tls.crt")))
	}
	s.Expect(s.Try(together(objects...), "create", "-f", "-")).NotTo(ContainSubstring("[secret-missing]"))
}

func TestOnlyWhatTheRequesterMayGetIsSuggested(t *testing.T) {
	s := enforced(t)
	other, name := s.Scope(t), s.Namespace
	s.Apply(together(secret(name+"x", "a"), fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}", name)))
	other.Apply(together(secret(name, "a")))
	user := deployment("web", reads(name, "a"))
	apply := func(manifest string, args ...string) string {
		return dryRun(s, together(manifest), append([]string{"create", "-f", "-"}, args...)...)()
	}
	s.Expect(apply(user)).To(ContainSubstring(`; did you mean "%sx"? (there is one of kind ConfigMap, `+
		`and there is one in namespace %q) [secret-missing]`, name, other.Namespace))

	const plain = "; create it, or correct the name [secret-missing]"
	s.Expect(apply(marked(user, "labels: {kustomize.toolkit.fluxcd.io/name: apps}"))).To(ContainSubstring(plain))
	s.Run("create", "role", "author", "--verb=create", "--resource=deployments")
	s.Run("create", "rolebinding", "author", "--role=author", "--user=author")
	s.Eventually(apply).WithArguments(user, "--as=author").Should(ContainSubstring(plain))
}

func TestABuiltInKindRefusesAnAbsentSecretUnlessItIsOfARelease(t *testing.T) {
	s := enforced(t)
	const database = `{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone, metadata: {name: db},
  spec: {base: {main: {image: "greptimedb:1"}}, tls: {secretName: db-tls}}}`
	s.Expect(s.Refused(together(database))).To(ContainSubstring("[secret-missing]"))
	s.Expect(s.Apply(together(marked(database, "annotations: {meta.helm.sh/release-name: db}")))).
		To(ContainSubstring("[secret-missing]"))
}

func TestOnlyADryRunPassesALimitRange(t *testing.T) {
	s := enforced(t)
	s.Apply(together(`{apiVersion: v1, kind: LimitRange, metadata: {name: a},
  spec: {limits: [{type: Container, max: {memory: 1Gi}}]}}`))
	const large = "resources: {limits: {memory: 2Gi}}"
	database := `{apiVersion: greptime.io/v1alpha1, kind: GreptimeDBStandalone, metadata: {name: db},
  spec: {base: {main: {image: "greptimedb:1", ` + large + `}}}}`
	for _, manifest := range []string{together(deployment("web", large)), together(database)} {
		s.Eventually(s.Apply).WithArguments(manifest, "--dry-run=server").Should(ContainSubstring("[invalid-child]"))
		s.Expect(s.Refused(manifest)).To(ContainSubstring("[invalid-child]"))
	}
}

func TestAKeyThatTheOwnerOfASecretMayYetWriteOnlyWarns(t *testing.T) {
	s := enforced(t)
	s.InstallCRD("vault.example.com/v1", "Item")
	s.Apply(together("{apiVersion: vault.example.com/v1, kind: Item, metadata: {name: db}}"))
	uid := s.Run("get", "items.vault.example.com/db", "-o", "jsonpath={.metadata.uid}")
	owner := "ownerReferences: [{apiVersion: vault.example.com/v1, kind: Item, name: db, uid: " + uid + "}]"
	s.Expect(s.Apply(together(marked(secret("db", "a"), owner), deployment("web", reads("db", "new"))))).
		To(ContainSubstring("unless its Item writes it [secret-key]"))
}
