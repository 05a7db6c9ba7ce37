package kinds_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"upfront.dev/upfront/test/e2e"
)

const asTenant = "--as=tenant"

// withTenant returns a scope in which the user tenant may write engines.
func withTenant(t *testing.T) *e2e.Scope {
	t.Helper()
	s := suite.Scope(t)
	s.Run("create", "role", "author", "--verb=get,create,patch", "--resource=lmcacheengines")
	s.Run("create", "rolebinding", "author", "--role=author", "--user=tenant")
	return s
}

func entitleTenant(vault *e2e.Scope) {
	vault.Run("create", "role", "reader", "--verb=get", "--resource=secrets", "--resource-name=login")
	vault.Run("create", "rolebinding", "reader", "--role=reader", "--user=tenant")
	vault.Eventually(func() (string, error) {
		return vault.Try("", "get", "secret/login", asTenant)
	}).Should(ContainSubstring("login"))
}

func TestARotatedPasswordReachesTheCopyAndThePods(t *testing.T) {
	t.Parallel()
	vault := suite.Scope(t)
	vault.Apply(login("password: first, username: u, other: x"))
	s := runningEngine(t, engine(loginFrom(vault.Namespace)))
	copied := e2e.Lookup[corev1.Secret](s, "kv-resp-auth")
	s.Expect(copied()).To(HaveField("Data", map[string][]byte{"password": []byte("first"), "username": []byte("u")}))
	pods := func() []string { return strings.Fields(now(s, s.Field("pods", "{.items[*].metadata.uid}"))) }
	old := pods()

	vault.Run("patch", "secret/login", "-p", `{"data": {"username": null}, "stringData": {"password": "second"}}`)
	s.Eventually(copied).Should(HaveField("Data", map[string][]byte{"password": []byte("second")}))
	s.Eventually(pods).Should(And(HaveLen(3), Not(ContainElement(BeElementOf(old)))))
	s.AwaitReady("lmc/kv")

	vault.Run("patch", "secret/login", "-p", `{"data": {"password": null}}`)
	s.Eventually(engineState(s)).Should(Equal("Failed SecretIncomplete"))
	vault.Run("delete", "secret/login")
	s.Eventually(engineState(s)).Should(Equal("Pending WaitingForSecret"))
	s.Expect(s.Run("get", "lmc/kv", "--no-headers")).To(MatchRegexp(`^kv +Pending +3 +3 +WaitingForSecret `))
	s.Expect(copied()).To(HaveField("Data", HaveKeyWithValue("password", []byte("second"))))

	s.Apply(engine(""))
	s.Eventually(s.Field("secrets", "{.items}")).Should(Equal("[]"))
}

func TestAnAuthorLearnsNothingOfASecretTheyMayNotGet(t *testing.T) {
	t.Parallel()
	s, vault := withTenant(t), suite.Scope(t)
	manifest, requests := engine(loginFrom(vault.Namespace)), s.Requests()
	readOfTheSecret := Satisfy(func(e auditv1.Event) bool {
		return strings.HasSuffix(e.RequestURI, vault.Namespace+"/secrets/login")
	})

	reply := s.Refused(manifest, asTenant)
	s.Expect(reply).To(And(ContainSubstring("has 1 problem"), ContainSubstring("[secret-forbidden]")))
	for _, data := range []string{"username: u", "password: p"} {
		vault.Apply(login(data))
		s.Expect(s.Refused(manifest, asTenant)).To(Equal(reply))
		s.Expect(s.Refused(manifest, asTenant, "--dry-run=server")).To(Equal(reply))
	}
	s.Expect(requests()).NotTo(ContainElement(readOfTheSecret))

	s.Apply(manifest)
	s.Eventually(requests).Should(ContainElement(readOfTheSecret))
	// The tenant could otherwise send an admin's password to a host of their own.
	redirected := strings.Replace(manifest, "host: redis", "host: mine", 1)
	s.Expect(s.Refused(redirected, asTenant)).To(ContainSubstring("[secret-forbidden]"))
	entitleTenant(vault)
	s.Apply(redirected, asTenant)
}

func TestAnEngineStoredWithoutAdmissionCopiesNothingUntilVouchedFor(t *testing.T) {
	s, vault := withTenant(t), suite.Scope(t)
	vault.Apply(login("password: p"))
	manifest := engine(loginFrom(vault.Namespace))
	// Another namespace's engine has a true stamp for the same name and spec.
	stamp := now(s, runningEngine(t, manifest).Field("lmc/kv", `{.metadata.annotations.upfront\.dev/admitted}`))
	s.Expect(stamp).NotTo(BeEmpty())
	withoutAdmission(s, func() {
		s.Apply(manifest, asTenant)
		s.Run("annotate", "lmc/kv", "upfront.dev/admitted="+stamp, asTenant)
	})
	expectStalled := func() {
		t.Helper()
		s.Eventually(s.Field("lmc/kv", `{.status.phase} {.status.conditions[?(@.type=="Stalled")].message}`)).
			Should(MatchRegexp(`^Failed .*\[secret-forbidden\]`))
		s.Consistently(s.Field("secrets,daemonsets", "{.items}")).Should(Equal("[]"))
	}
	expectStalled()

	s.Run("label", "lmc/kv", "team=a")
	s.Run("annotate", "--overwrite", "lmc/kv", "upfront.dev/admitted=forged", asTenant)
	_, err := s.Try("", "annotate", "lmc/kv", "upfront.dev/resubmit=1", asTenant)
	s.Expect(err).To(MatchError(ContainSubstring("[secret-forbidden]")))
	expectStalled()

	// The audit must not tell the tenant what becomes of the Secret.
	vault.Apply(login(`password: ""`))
	s.Consistently(s.Field("reports.openreports.io", "{.items}"), "2s").Should(Equal("[]"))
	vault.Apply(login("password: p"))

	entitleTenant(vault)
	s.Run("annotate", "lmc/kv", "upfront.dev/resubmit=1", asTenant)
	s.AwaitReady("lmc/kv")
	s.Expect(e2e.Get[corev1.Secret](s, "kv-resp-auth").Data).To(HaveKeyWithValue("password", []byte("p")))
}
