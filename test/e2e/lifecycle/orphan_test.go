package lifecycle_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
)

const everything = childTypes + ",pvc"

const keepOwners = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["", apps], apiVersions: [v1], operations: [UPDATE],
      resources: [services, serviceaccounts, statefulsets]}]
  validations:
    - expression: '!request.name.contains("%[1]s") || has(object.metadata.ownerReferences)'
      message: held
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`

// holdCollector keeps the garbage collector from releasing the children, until the returned function is called.
func (s subject) holdCollector() (release func()) {
	s.T.Helper()
	s.Apply(fmt.Sprintf(keepOwners, s.name))
	child := s.list("services,statefulsets")[0]
	s.Eventually(func() (string, error) {
		output, _ := s.Try("", "patch", child.GetKind(), child.GetName(), "--dry-run=server", "--type=merge", "-p",
			`{"metadata": {"ownerReferences": null}}`)
		return output, nil
	}).Should(ContainSubstring("held"))
	return func() { s.Run("delete", "validatingadmissionpolicybinding", s.name) }
}

func (s subject) finalizers() (string, error) {
	return s.Try("", "get", s.object, "--ignore-not-found", "-o", "jsonpath={.metadata.finalizers[*]}")
}

// pins returns the nodes' labels that name the subject.
func (s subject) pins() (pins []string) {
	for label := range strings.SplitSeq(s.Run("get", "nodes", "-o", "jsonpath={..labels}"), ",") {
		if strings.Contains(label, s.name) {
			pins = append(pins, strings.Trim(strings.Fields(label)[0], "{}"))
		}
	}
	return pins
}

func TestOrphaningKeepsEverythingWhenTheCollectorIsLate(t *testing.T) {
	t.Parallel()
	forEach(t, allKinds, func(s subject) {
		s.converge()
		s.awaitPods()
		before, pins := s.identities(everything)(), len(s.pins())
		release := s.holdCollector()
		s.Run("delete", s.object, "--cascade=orphan", "--wait=false")
		s.Eventually(s.finalizers).Should(BeElementOf("orphan", ""))
		release()
		s.Run("wait", "--for=delete", s.object, "--timeout=2m")
		s.Expect(s.identities(everything)()).To(Equal(before))
		s.Expect(s.pins()).To(HaveLen(pins))

		s.converge()
		s.Expect(s.identities(everything)()).To(Equal(before))
	})
}

func TestOrphaningKeepsEverythingWhenUpfrontIsLate(t *testing.T) {
	var subjects []subject
	var before [][]string
	for _, k := range allKinds {
		s := newSubject(t, k)
		s.converge()
		s.awaitPods()
		subjects, before = append(subjects, s), append(before, s.identities(everything)())
	}
	suite.Restart(t, func() {
		for _, s := range subjects {
			s.Run("delete", s.object, "--cascade=orphan", "--wait=false")
			s.Eventually(s.finalizers).ShouldNot(ContainSubstring("orphan"))
		}
	})
	for i, s := range subjects {
		s.Run("wait", "--for=delete", s.object, "--timeout=2m")
		s.Expect(s.identities(everything)()).To(Equal(before[i]))
	}
}

func TestAPackageLeavesAloneWhatAnEarlierOneOrphaned(t *testing.T) {
	t.Parallel()
	s := newSubject(t, servicePackage)
	s.converge()
	orphans := s.identities(childTypes)()
	s.Run("delete", s.object, "--cascade=orphan")
	s.converge("NAME", "NAME-next")
	s.Run("delete", s.object)
	s.Expect(s.identities(childTypes)()).To(Equal(orphans))
}

func TestAPassUnderWayDoesNotTakeBackAnOrphan(t *testing.T) {
	g := NewWithT(t)
	proxy, err := suite.StartProxy(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	defer proxy.Close()
	suite.Upfront.Kill()
	defer suite.Restart(t, nil)
	suite.Upfront, err = suite.StartReplica(t.Context(), "--kubeconfig="+proxy.Kubeconfig, "--leader-elect=false")
	g.Expect(err).NotTo(HaveOccurred())

	// The engine is orphaned while a pass that repairs its Service waits to read that, or to write it.
	for _, method := range []string{http.MethodGet, http.MethodPatch} {
		s := newSubject(t, engine)
		s.converge()
		held, orphaned := make(chan struct{}), make(chan struct{})
		hold := sync.OnceFunc(func() { close(held) })
		heal := proxy.Inject(func(w http.ResponseWriter, r *http.Request, apiServer http.Handler) {
			if r.Method == method && strings.HasSuffix(r.URL.Path, "/services/"+s.name) {
				hold()
				select {
				case <-orphaned:
				case <-r.Context().Done():
				}
			}
			apiServer.ServeHTTP(w, r)
		})
		s.Run("patch", "service", s.name, "-p", `{"spec": {"selector": {"a": "b"}}}`)
		s.Eventually(held).Should(BeClosed())
		before := s.identities(childTypes)()
		s.Run("delete", s.object, "--cascade=orphan")
		close(orphaned)
		heal()

		s.Settle()
		s.Expect(s.identities(childTypes)()).To(Equal(before), method)
		s.Expect(s.Field(childTypes, "{..ownerReferences}")()).To(BeEmpty(), method)
	}
}
