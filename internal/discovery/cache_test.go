package discovery

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientdiscovery "k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
)

var gizmo = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Gizmo"}

// api serves Gizmos under a plural, not at all if that is "", and fails if it is "down".
type api struct {
	plural atomic.Value
	calls  atomic.Int32
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.calls.Add(1)
	plural := a.plural.Load().(string)
	switch {
	case plural == "down":
		w.WriteHeader(http.StatusInternalServerError)
	case plural == "" || r.URL.Path != "/apis/example.com/v1":
		w.WriteHeader(http.StatusNotFound)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(metav1.APIResourceList{APIResources: []metav1.APIResource{
			{Name: plural, Kind: "Gizmo", Namespaced: true}, {Name: plural + "/status", Kind: "Gizmo"},
		}})
	}
}

func newCache(t *testing.T, plural string) (*Cache, *api, *clocktesting.FakeClock) {
	t.Helper()
	served, clock := &api{}, clocktesting.NewFakeClock(time.Now())
	served.plural.Store(plural)
	server := httptest.NewServer(served)
	t.Cleanup(server.Close)
	cache := New(clientdiscovery.NewDiscoveryClientForConfigOrDie(&rest.Config{Host: server.URL}).RESTClient())
	cache.clock = clock
	return cache, served, clock
}

func TestAnAnswerIsKeptUntilItAgesOrItsGroupChanges(t *testing.T) {
	g := NewWithT(t)
	cache, served, clock := newCache(t, "")
	var told []string
	cache.Subscribe(func(group string) { told = append(told, group) })
	g.Expect(cache.Lookup(t.Context(), gizmo)).To(BeZero())

	served.plural.Store("gizmos")
	cache.invalidate("other.com")
	g.Expect(cache.Lookup(t.Context(), gizmo)).To(BeZero())
	clock.Step(maxAge)
	g.Expect(cache.Lookup(t.Context(), gizmo)).
		To(Equal(Resource{GroupVersionResource: gizmo.GroupVersion().WithResource("gizmos"), Namespaced: true}))
	g.Expect(served.calls.Load()).To(BeEquivalentTo(2))

	// Discovery has not caught up with the event when it is first asked.
	cache.invalidate(gizmo.Group)
	g.Expect(cache.Lookup(t.Context(), gizmo)).To(HaveField("Resource", "gizmos"))
	served.plural.Store("gizmoes")
	clock.Step(lag)
	g.Expect(cache.Lookup(t.Context(), gizmo)).To(HaveField("Resource", "gizmoes"))
	g.Expect(told).To(Equal([]string{"other.com", "other.com", gizmo.Group, gizmo.Group}))
}

func TestAnAPIThatIsDownIsNotAbsent(t *testing.T) {
	g := NewWithT(t)
	cache, served, _ := newCache(t, "gizmos")
	g.Expect(cache.Lookup(t.Context(), gizmo)).To(HaveField("Served()", true))
	served.plural.Store("down")
	resource, err := cache.Refresh(t.Context(), gizmo)
	g.Expect(err).To(HaveOccurred())
	g.Expect(resource.Served()).To(BeTrue())
}
