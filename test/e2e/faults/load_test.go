package faults_test

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/samples"
)

func reviewsStoreOnlyEvents(r rig) {
	admitted := r.allSamples()
	var refused []*unstructured.Unstructured
	for _, kind := range readersOfSecrets {
		object, _ := samples.Load(r.T, kind, "default")
		refused = append(refused, object)
	}
	r.Eventually(func() []string {
		writes := r.recordWrites()
		time.Sleep(500 * time.Millisecond)
		return writes()
	}).Should(BeEmpty())

	writes, start := r.recordWrites(), time.Now()
	// Each request is two reviews.
	for i := range 500 {
		if i%10 == 0 {
			r.Expect(r.create(admitted[i/10%len(admitted)], client.DryRunAll)).To(Succeed())
		} else {
			r.Expect(r.create(refused[i%len(refused)])).To(MatchError(ContainSubstring("[secret-missing]")))
		}
	}
	// A refused object gets an Event at most once a minute.
	events := writes()
	r.Expect(events).To(HaveEach(ContainSubstring("/namespaces/default/events")))
	r.Expect(len(events)).To(BeNumerically("<=", len(refused)*int(1+time.Since(start)/time.Minute)))
}

// recordWrites lists upfront's writes to any namespace until stop is called.
func (r rig) recordWrites() (stop func() []string) {
	var mu sync.Mutex
	var writes []string
	heal := r.proxy.Inject(only(isWrite, func(w http.ResponseWriter, request *http.Request, apiServer http.Handler) {
		mu.Lock()
		writes = append(writes, request.Method+" "+request.URL.Path)
		mu.Unlock()
		apiServer.ServeHTTP(w, request)
	}))
	return func() []string {
		heal()
		mu.Lock()
		defer mu.Unlock()
		return writes
	}
}

// etcd stores up to 1.5 MiB, and the API server reads a request of up to 3 MiB.
func largestUpdate(r rig) {
	monitor := r.sample("WorkloadMonitor")
	spec := monitor.Object["spec"].(map[string]any)
	spec["selector"] = map[string]any{"app": "none"}
	update := func(letter string, size int, options ...client.UpdateOption) AsyncAssertion {
		return r.Eventually(func() error {
			r.Expect(r.Client.Get(r.T.Context(), client.ObjectKeyFromObject(monitor), monitor)).To(Succeed())
			monitor.Object["spec"].(map[string]any)["version"] = strings.Repeat(letter, size)
			return r.Client.Update(r.T.Context(), monitor, options...)
		})
	}
	r.Expect(r.create(monitor)).To(Succeed())
	update("a", 1500<<10).Should(Succeed())
	update("b", 1500<<10).Should(Succeed())
	update("c", 3000<<10, client.DryRunAll).Should(MatchError(ContainSubstring("[document-limit]")))
	r.AwaitReady("workloadmonitor/" + monitor.GetName())
	r.Expect(r.Client.Delete(r.T.Context(), monitor)).To(Succeed())
}

func tooManyChildren(r rig) {
	pack := r.sample("ServicePackage")
	samples.EditPayload(r.T, pack, func(payload map[string]any) {
		for i := range 501 {
			payload["permissions"] = append(payload["permissions"].([]any),
				map[string]any{"serviceAccountName": fmt.Sprint("a", i)})
		}
	})
	defer r.proxy.Inject(only(isDryRun, internalError))()
	r.Expect(r.create(pack)).To(MatchError(ContainSubstring("more than 500 children")))
}

// The policy takes as long as it is allowed to for a padded object, and no time for another.
const slowPolicy = `apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: slow}
spec:
  match: {kinds: [{apiVersion: v1, kind: ConfigMap}], namespaces: [%s]}
  modules:
    policy.rego: |
      package policy
      deny["marked"] contains {"path": ["data", "mark"], "message": "is set"} if input.object.data.mark
      deny["slow"] contains {"path": ["data", "pad"], "message": "never"} if {
        input.object.data.pad
        steps := numbers.range(1, 1000)
        some a in steps; some b in steps; some c in steps
        a + b + c < 0
      }
`

func hugeRequests(r rig) {
	submit := func(key string, size int) error {
		return r.Client.Create(r.T.Context(), &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace, Name: "probe"},
			Data:       map[string]string{key: strings.Repeat("x", size)},
		}, client.DryRunAll)
	}
	r.Apply(fmt.Sprintf(slowPolicy, r.Namespace))
	defer r.Run("delete", "policies.upfront.dev", "slow")
	r.Eventually(func() error { return submit("mark", 1) }).Should(MatchError(ContainSubstring("is set")))

	errs := make([]error, 2*runtime.GOMAXPROCS(0))
	var answered atomic.Int32
	var huge sync.WaitGroup
	for i := range errs {
		huge.Go(func() {
			errs[i] = submit("pad", 500<<10)
			answered.Add(1)
		})
	}
	r.Consistently(func() error { return submit("small", 1) }, 2*time.Second).Should(Succeed())
	r.Expect(answered.Load()).To(BeZero(), "a small request waited for a huge one to end")
	huge.Wait()
	r.Expect(errs).To(HaveEach(MatchError(ContainSubstring(noVerdict))))
}
