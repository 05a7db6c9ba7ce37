package faults_test

import (
	"net/http"
	"sync"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/samples"
)

var readersOfSecrets = []string{"GreptimeDBStandalone", "LMCacheEngine"}

// rehearsed leaves out WorkloadMonitor, whose verdict takes no call to the API server.
func (r rig) rehearsed() []*unstructured.Unstructured {
	return []*unstructured.Unstructured{
		r.sample("GreptimeDBStandalone"), r.sample("LMCacheEngine"), r.sample("Persistence"), r.sample("ServicePackage"),
	}
}

func failedReads(r rig) {
	sound, bare := r.rehearsed(), r.Suite.Scope(r.T).Namespace
	for name, fault := range map[string]cluster.Fault{
		"500": internalError, "409": conflict, "no reply": hangUp,
		"401": failWith(http.StatusUnauthorized, metav1.StatusReasonUnauthorized),
		"429": failWith(http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests),
		"503": failWith(http.StatusServiceUnavailable, metav1.StatusReasonServiceUnavailable),
		"504": failWith(http.StatusGatewayTimeout, metav1.StatusReasonTimeout),
	} {
		expectNoVerdict := func(step string, matches func(*http.Request) bool, objects ...*unstructured.Unstructured) {
			defer r.proxy.Inject(only(matches, fault))()
			for _, object := range objects {
				r.Expect(r.create(object)).
					To(MatchError(ContainSubstring(noVerdict)), "%s for %s of %s", name, step, object.GetKind())
			}
		}
		for _, kind := range readersOfSecrets {
			// No cache can answer for a Secret that is not there.
			withoutSecrets, _ := samples.Load(r.T, kind, bare)
			expectNoVerdict("Secrets", readsSecret, withoutSecrets)
		}
		expectNoVerdict("dry-runs", isDryRun, sound...)
		expectNoVerdict("access checks", isAccessReview, sound[len(sound)-1])
		expectNoVerdict("all calls", func(*http.Request) bool { return true }, sound...)
	}
	for _, object := range sound {
		r.Expect(r.create(object, client.DryRunAll)).To(Succeed(), "a failure must not be remembered")
	}
}

// Had the API server given up first, the error would be its own "failed calling webhook".
func silentAPIServer(r rig) {
	objects := r.rehearsed()
	heal := r.proxy.Inject(neverAnswer)
	errs := make([]error, len(objects))
	var calls sync.WaitGroup
	for i, object := range objects {
		calls.Go(func() { errs[i] = r.create(object) })
	}
	calls.Wait()
	heal()
	r.Expect(errs).To(HaveEach(MatchError(ContainSubstring(noVerdict))))
	// The calls that hang stay unanswered, and must not hold up later ones.
	for _, object := range objects {
		r.Eventually(func() error { return r.create(object, client.DryRunAll) }).Should(Succeed())
	}
}

// Each step leaves a cache, if there is one, with what would refuse the next.
func stalledWatches(r rig) {
	ctx := r.T.Context()
	for _, kind := range readersOfSecrets {
		object, secrets := samples.Load(r.T, kind, r.Namespace)
		incomplete := func() {
			for _, secret := range secrets {
				empty := secret.DeepCopy()
				delete(empty.Object, "stringData")
				r.Expect(r.create(empty)).To(Succeed())
			}
		}
		remove := func() {
			for _, secret := range secrets {
				r.Expect(r.Client.Delete(ctx, secret)).To(Succeed())
			}
		}
		complete := func() {
			for _, secret := range secrets {
				r.Expect(r.Client.Update(ctx, secret.DeepCopy())).To(Succeed())
			}
		}
		stalled := func(change func()) {
			defer r.stallWatches()()
			change()
			r.Expect(r.create(object, client.DryRunAll)).To(Succeed())
			r.Expect(r.create(object)).To(Succeed(), kind)
		}
		// refused waits, since a cache may admit for a while.
		refused := func(rule string) {
			r.Eventually(func() error {
				r.Expect(client.IgnoreNotFound(r.Client.Delete(ctx, object))).To(Succeed())
				return r.create(object)
			}).Should(MatchError(ContainSubstring(rule)))
			r.Eventually(func() error { return r.Client.Delete(ctx, object) }).Should(MatchError(ContainSubstring("not found")))
		}

		refused("[secret-missing]")
		stalled(func() { r.sample(kind) })
		remove()
		refused("[secret-missing]")
		incomplete()
		refused("[secret-key]")
		stalled(complete)
		remove()
		incomplete()
		refused("[secret-key]")
		stalled(func() { remove(); r.sample(kind) })
		r.Expect(r.Client.Delete(ctx, object)).To(Succeed())
	}
}
