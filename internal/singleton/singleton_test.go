package singleton

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache/informertest"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// fakeManager has what a controller needs of a manager, and no cluster.
type fakeManager struct {
	manager.Manager

	informers informertest.FakeInformers
	added     manager.Runnable
}

func (m *fakeManager) GetCache() cache.Cache { return &m.informers }
func (*fakeManager) GetLogger() logr.Logger  { return logr.Discard() }

func (m *fakeManager) GetControllerOptions() config.Controller {
	return config.Controller{SkipNameValidation: new(true)}
}

func (m *fakeManager) Add(runnable manager.Runnable) error {
	m.added = runnable
	return nil
}

// start runs the controller until the test ends, and returns once it is idle.
func (m *fakeManager) start(t *testing.T) {
	t.Helper()
	go func() { NewWithT(t).Expect(m.added.Start(t.Context())).To(Succeed()) }()
	settle()
}

// settle lets a minute of the test's own clock pass, which is longer than any delay of a pass.
func settle() {
	time.Sleep(time.Minute)
	synctest.Wait()
}

func configMap(namespace, name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
}

func TestWhatBringsAPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		var passes atomic.Int32
		count := func(context.Context) (reconcile.Result, error) {
			passes.Add(1)
			return reconcile.Result{}, nil
		}
		newPasses := func() int32 {
			settle()
			return passes.Swap(0)
		}
		mgr := &fakeManager{}
		otherCache := &informertest.FakeInformers{}
		configMaps, configMapsErr := mgr.informers.FakeInformerFor(t.Context(), &corev1.ConfigMap{})
		pods, podsErr := otherCache.FakeInformerFor(t.Context(), &corev1.Pod{})
		controller, err := New(mgr, "test", count, configMap("ours", "watched"))
		g.Expect(errors.Join(configMapsErr, podsErr, err)).To(Succeed())
		g.Expect(controller.WatchAll(otherCache, &corev1.Pod{})).To(Succeed())
		g.Expect(mgr.added).To(HaveField("NeedLeaderElection()", false))

		// Nothing reads these yet, and they must not block.
		controller.Wake()
		controller.Wake()
		mgr.start(t)
		g.Expect(newPasses()).To(BeEquivalentTo(1), "at start")

		configMaps.Add(configMap("ours", "other"))
		configMaps.Add(configMap("theirs", "watched"))
		g.Expect(newPasses()).To(BeZero(), "for other objects")

		configMaps.Delete(configMap("ours", "watched"))
		g.Expect(newPasses()).To(BeEquivalentTo(1), "for the watched object")

		pods.Add(&corev1.Pod{})
		g.Expect(newPasses()).To(BeEquivalentTo(1), "for any object of the other cache")

		controller.Wake()
		g.Expect(newPasses()).To(BeEquivalentTo(1), "when woken")
	})
}

func TestTheFirstPassIsRetriedUntilItSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Without a limit on the delay, so many retries would take longer than a minute.
		const failures = 12
		var passes atomic.Int32
		flaky := func(context.Context) (reconcile.Result, error) {
			if passes.Add(1) <= failures {
				return reconcile.Result{}, errors.New("not yet")
			}
			return reconcile.Result{}, nil
		}
		mgr := &fakeManager{}
		NewWithT(t).Expect(AddController(mgr, "test", flaky)).To(Succeed())
		mgr.start(t)
		NewWithT(t).Expect(passes.Load()).To(BeEquivalentTo(failures + 1))
	})
}
