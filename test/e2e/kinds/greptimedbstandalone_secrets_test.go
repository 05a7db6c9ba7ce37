package kinds_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/test/e2e"
)

func TestARotatedCredentialRollsThePodAndNeverLeaks(t *testing.T) {
	t.Parallel()
	const canary = "CANARY-1e5"
	s := suite.Scope(t)
	s.Apply(keys(canary + "-first"))
	replies := s.Refused(db(base+`, tls: {secretName: keys}, config: "password = `+canary+`"`)) + s.Apply(db(base+", "+s3))
	s.AwaitReady("gts/db")
	config := func() string { return string(e2e.Get[corev1.Secret](s, dbChild).Data["config.toml"]) }
	s.Expect(config()).To(ContainSubstring(canary + "-first"))
	first := e2e.Get[corev1.Pod](s, dbChild+"-0")

	s.Apply(keys(canary + "-second"))
	s.Eventually(e2e.Lookup[corev1.Pod](s, dbChild+"-0")).ShouldNot(HaveField("UID", first.UID))
	s.AwaitReady("gts/db")
	s.Expect(config()).To(ContainSubstring(canary + "-second"))

	s.Run("patch", "secret", "keys", "-p", `{"data": {"access-key-id": null}}`)
	s.Eventually(s.Field("gts/db", `{.status.standalonePhase} {.status.conditions[?(@.type=="Stalled")].message}`)).
		Should(Equal(`Error Secret "keys" has no value for the key "access-key-id"`))
	s.Eventually(s.Events).Should(ContainElement(HavePrefix("InvalidStandalone")))
	s.Expect(config()).To(ContainSubstring(canary + "-second"))

	log, err := os.ReadFile(s.Upfront.LogFile)
	s.Expect(err).NotTo(HaveOccurred())
	metrics, err := s.Upfront.Metrics(t.Context())
	s.Expect(err).NotTo(HaveOccurred())
	visible := replies + string(log) + metrics +
		s.Run("get", "gts,configmaps,statefulsets,pods,services,events", "-o", "yaml") +
		s.Run("get", "secret", dbChild, "-o", "jsonpath={.metadata}")
	s.Expect(strings.Contains(visible, canary) ||
		strings.Contains(visible, base64.StdEncoding.EncodeToString([]byte(canary[:9])))).To(BeFalse())

	s.Apply(keys("mended"))
	s.AwaitReady("gts/db")
}

func TestTheManagedSecretGoesWithTheLastCredential(t *testing.T) {
	t.Parallel()
	s := runningDatabase(t, keys("x")+"---\n"+db(base+", "+s3))
	s.Apply(db(base))
	s.AwaitReady("gts/db")
	s.Expect(s.Field("secrets", "{.items[*].metadata.name}")()).To(Equal("keys"))
}

func TestASecretAndItsResourceAppliedTogetherAreNeverRefused(t *testing.T) {
	t.Parallel()
	// This gives the race a chance. test/e2e/faults forces it, by stalling the watches.
	const pairs = 20
	var manifests []string
	for i := range pairs {
		pair := keys("x") + "---\n" + namedDatabase(fmt.Sprint("db", i), base+", replicas: 0, "+s3)
		manifests = append(manifests, strings.ReplaceAll(pair, "keys}", fmt.Sprintf("keys%d}", i)))
	}
	s := suite.Scope(t)
	output := s.Apply(strings.Join(manifests, "---\n"))
	s.Expect(strings.Count(output, " created")).To(Equal(2 * pairs))
	s.Expect(output).NotTo(ContainSubstring("Warning"))
}

func TestADryRunOfBothPassesBeforeEitherExists(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	both := keys("x") + "---\n" + db(base+", "+s3)
	s.Expect(s.Apply(both, "--dry-run=server")).To(ContainSubstring("this dry-run passes, but the real write is refused"))
	s.Expect(s.Refused(db(base + ", " + s3))).To(ContainSubstring("upfront.dev/await-secrets"))
	s.Apply(both)
	s.Expect(s.Apply(db(base+", tls: {secretName: next}"), "--dry-run=server")).To(ContainSubstring("[secret-missing]"))
}

func TestAnAwaitedSecretWakesTheResource(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.Apply(
		strings.Replace(db(base+", "+s3), "{name: db}", `{name: db, annotations: {upfront.dev/await-secrets: "true"}}`, 1),
	)
	s.Eventually(s.Field("gts/db", `{.status.conditions[?(@.type=="Reconciling")].reason}`)).
		Should(Equal("WaitingForSecret"))
	s.Expect(s.Field("statefulsets", "{.items}")()).To(Equal("[]"))
	s.Apply(keys("x"))
	s.AwaitReady("gts/db")
}

func TestACertificateAboutToWriteTheSecretOnlyWarns(t *testing.T) {
	t.Parallel()
	s := suite.Scope(t)
	s.InstallCRD("cert-manager.io/v1", "Certificate")
	s.Apply("apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {name: a}\nspec: {secretName: cert}")
	s.Expect(s.Apply(db(base + ", tls: {secretName: cert}"))).To(ContainSubstring(`Certificate "a" is about to write it`))
}

func TestALostSecretFreezesNothing(t *testing.T) {
	t.Parallel()
	s := runningDatabase(t, keys("x")+"---\n"+db(base+", "+s3))
	s.Run("delete", "secret", "keys")
	s.Run("label", "gts/db", "a=b")
	s.Expect(s.Apply(db(base + ", httpPort: 80, " + s3))).To(ContainSubstring("the stored object has this fault too"))
	s.Expect(s.Refused(db(base + ", " + strings.Replace(s3, "keys", "other", 1)))).To(ContainSubstring("[secret-missing]"))
	s.Run("delete", "gts/db")
}
