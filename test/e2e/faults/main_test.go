// Package faults_test breaks what upfront depends on, and overloads it. Its tests share one proxy, so none is parallel.
package faults_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
	"upfront.dev/upfront/test/samples"
)

const noVerdict = "could not be judged, so it is not admitted"

// rig is upfront behind the proxy, with the samples' prerequisites in a namespace.
type rig struct {
	*e2e.Scope

	proxy *cluster.Proxy
	// stall is locked while watches deliver nothing.
	stall *sync.RWMutex
}

func TestFaults(t *testing.T) {
	g, suite := NewWithT(t), e2e.Start(t)
	g.Expect(suite.Install(t.Context(), cluster.ConvergeAll...)).To(Succeed())
	proxy, err := suite.StartProxy(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(proxy.Close)
	stall := &sync.RWMutex{}
	proxy.OnWatch = func(body io.ReadCloser) io.ReadCloser { return stallable{body, stall} }
	rig{suite.Scope(t), proxy, stall}.startUpfront()
	g.Expect(suite.AwaitWebhooks(t.Context())).To(Succeed())

	for _, test := range []struct {
		name string
		run  func(rig)
	}{
		// First, since the events of a reconciler are written for minutes afterwards.
		{"reviews store only the Events of refusals", reviewsStoreOnlyEvents},
		{"a failed read gives no verdict", failedReads},
		{"a silent API server is outrun", silentAPIServer},
		{"stalled watches refuse no new Secret", stalledWatches},
		{"a deleted resource gets no child again", deletedWithinAPass},
		{"the largest update passes", largestUpdate},
		{"too many children are refused unrehearsed", tooManyChildren},
		{"huge requests starve no small one", hugeRequests},
		{"everything converges afterwards", convergence},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(rig{suite.Scope(t), proxy, stall}) })
	}
}

// startUpfront does without a Lease, for which a successor would have to wait.
func (r rig) startUpfront() {
	r.T.Helper()
	replica, err := r.StartReplica(r.T.Context(), "--kubeconfig="+r.proxy.Kubeconfig, "--leader-elect=false")
	r.Expect(err).NotTo(HaveOccurred())
	r.Upfront = replica
}

// sample creates the prerequisites of a kind's sample, and returns the sample.
func (r rig) sample(kind string) *unstructured.Unstructured {
	r.T.Helper()
	sample, prerequisites := samples.Load(r.T, kind, r.Namespace)
	for _, object := range prerequisites {
		r.Expect(client.IgnoreAlreadyExists(r.Client.Create(r.T.Context(), object))).To(Succeed())
	}
	r.Expect(r.AwaitNamespace(r.T.Context(), sample.GetNamespace())).To(Succeed())
	return sample
}

func (r rig) allSamples() (all []*unstructured.Unstructured) {
	r.T.Helper()
	for _, kind := range builtin.Kinds {
		all = append(all, r.sample(kind.Name()))
	}
	return all
}

func (r rig) create(object *unstructured.Unstructured, options ...client.CreateOption) error {
	return r.Client.Create(r.T.Context(), object.DeepCopy(), options...)
}

func failWith(code int, reason metav1.StatusReason) cluster.Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(metav1.Status{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
			Status:   metav1.StatusFailure, Code: int32(code), Reason: reason, Message: "injected",
		})
	}
}

var (
	internalError = failWith(http.StatusInternalServerError, metav1.StatusReasonInternalError)
	conflict      = failWith(http.StatusConflict, metav1.StatusReasonConflict)
)

func hangUp(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func neverAnswer(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func delay(duration time.Duration) cluster.Fault {
	return func(w http.ResponseWriter, r *http.Request, apiServer http.Handler) {
		select {
		case <-time.After(duration):
			apiServer.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
}

func only(matches func(*http.Request) bool, fault cluster.Fault) cluster.Fault {
	return func(w http.ResponseWriter, r *http.Request, apiServer http.Handler) {
		if matches(r) {
			fault(w, r, apiServer)
		} else {
			apiServer.ServeHTTP(w, r)
		}
	}
}

func readsSecret(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/secrets/")
}

func isDryRun(r *http.Request) bool { return r.URL.Query().Has("dryRun") }

func isAccessReview(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "reviews") }

func isWrite(r *http.Request) bool {
	return r.Method != http.MethodGet && !isDryRun(r) && !isAccessReview(r)
}

// stallWatches holds back the events of all watches, which stay open, until heal is called.
func (r rig) stallWatches() (heal func()) {
	r.stall.Lock()
	return r.stall.Unlock
}

type stallable struct {
	io.ReadCloser

	stall *sync.RWMutex
}

func (s stallable) Read(buffer []byte) (int, error) {
	count, err := s.ReadCloser.Read(buffer)
	s.stall.RLock()
	defer s.stall.RUnlock()
	return count, err
}
