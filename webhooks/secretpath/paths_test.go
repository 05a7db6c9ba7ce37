package secretpath

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/webhookconfig"
)

const period = 15 * time.Minute

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func newSeeds() seeds { return seeds{keyring.Generate(), keyring.Generate()} }

func signed(seed keyring.Key, handler string, groups ...string) string {
	return sign(seed, webhookconfig.Webhook{
		Name: "a.upfront.dev",
		ClientConfig: &admissionregistrationv1.WebhookClientConfig{
			Service: &admissionregistrationv1.ServiceReference{Path: &handler},
		},
		Rules: []admissionregistrationv1.RuleWithOperations{{Rule: admissionregistrationv1.Rule{APIGroups: groups}}},
	})
}

func TestAPathNamesItsHandlerAndItsOnlyGroup(t *testing.T) {
	g, seed := NewWithT(t), keyring.Generate()
	for path, want := range map[string][]string{
		signed(seed, "/validate", "greptime.io"):           {"/validate", "greptime.io"},
		signed(seed, "/policies/enforce", "apps", "batch"): {"/policies/enforce", ""},
		signed(seed, "/catalog/in-use", ""):                {"/catalog/in-use", ""},
		"/policies/enforce":                                {"/policies/enforce", ""},
	} {
		handler, group := split(path)
		g.Expect([]string{handler, group}).To(Equal(want), path)
	}
}

func TestAReplicaThatHasNoSeedAcceptsNothing(t *testing.T) {
	p := &Paths{clock: clocktesting.NewFakePassiveClock(start)}
	for _, path := range []string{signed(nil, "/validate", "a"), "/validate", "/", ""} {
		NewWithT(t).Expect(p.accepts(path)).To(BeFalse(), path)
	}
}

func TestTheNextSeedIsAcceptedBeforeItSigns(t *testing.T) {
	g, stored := NewWithT(t), newSeeds()
	var leader rotation
	leader.learn(stored, start, period)
	behind := &Paths{clock: clocktesting.NewFakePassiveClock(start), rotation: leader}

	g.Expect(leader.wanted(stored, start.Add(period-time.Second), period)).To(Equal(stored))
	due := start.Add(period)
	g.Expect(leader.learn(leader.wanted(stored, due, period), due, period)).To(Equal(period))
	g.Expect(leader.signing).To(Equal(stored.next))
	g.Expect(behind.accepts(signed(leader.signing, "/validate", "a"))).To(BeTrue())
}

func TestAnUnannouncedSeedSignsOnlyOnceTheOthersCanKnowIt(t *testing.T) {
	g, stored, replaced := NewWithT(t), newSeeds(), newSeeds()
	var r rotation
	r.learn(stored, start, period)
	now := start.Add(time.Minute)
	g.Expect(r.wanted(replaced, now, period)).To(Equal(replaced))
	g.Expect(r.learn(replaced, now, period)).To(Equal(settle))
	g.Expect(r.signing).To(Equal(stored.current))
	r.learn(replaced, now.Add(settle), period)
	g.Expect(r.signing).To(Equal(replaced.current))
}

func TestAStartOrALostSecretMovesOnToTheNextSeed(t *testing.T) {
	g, stored := NewWithT(t), newSeeds()
	var r rotation
	g.Expect(r.wanted(stored, start, period).current).To(Equal(stored.next))
	r.learn(stored, start, period)
	g.Expect(r.wanted(seeds{current: keyring.Key("short")}, start, period).current).To(Equal(stored.next))
}

func TestAReplicaStartsOnTheStoredSeedsIfItCannotRotateThem(t *testing.T) {
	g, stored := NewWithT(t), newSeeds()
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "upfront-paths", UID: "1"},
		Data:       map[string][]byte{"current": stored.current, "next": stored.next},
	}
	refusing := fake.NewClientBuilder().WithObjects(secret).WithInterceptorFuncs(interceptor.Funcs{
		Update: func(context.Context, client.WithWatch, client.Object, ...client.UpdateOption) error {
			return errors.New("refused")
		},
	}).Build()
	p := &Paths{
		Options: Options{Declared: "upfront", Period: period}, OnChange: func() {},
		client: refusing, live: refusing, clock: clocktesting.NewFakePassiveClock(start),
	}
	g.Expect(p.syncSeeds(t.Context())).Error().To(MatchError(HaveSuffix("refused")))
	g.Expect(p.rotation.signing).To(Equal(stored.current))
	g.Expect(p.rotation.due(period)).To(Equal(start.Add(minLife)))
}

func TestAnAbandonedCallExposesOnlyAPathThatFailsClosed(t *testing.T) {
	for handler, due := range map[string]time.Duration{"/validate": minLife, "/catalog/validate": period} {
		g, stored, woken := NewWithT(t), newSeeds(), false
		p := &Paths{clock: clocktesting.NewFakePassiveClock(start), rotateSoon: func() { woken = true }}
		p.rotation.learn(stored, start, period)
		ctx, abandon := context.WithCancel(t.Context())
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, signed(stored.current, handler, "a"), nil)
		p.Protect(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			g.Expect(r.URL.Path).To(Equal(handler))
			abandon()
		})).ServeHTTP(httptest.NewRecorder(), request)

		g.Expect(ctx.Err()).To(HaveOccurred())
		g.Expect(p.rotation.due(period)).To(Equal(start.Add(due)), handler)
		g.Expect(woken).To(Equal(due == minLife), handler)
	}
}

func TestAWithdrawnPathLastsForItsGrace(t *testing.T) {
	g, path := NewWithT(t), signed(keyring.Generate(), "/validate", "a")
	var a accepted
	a.update([]string{path}, false, false, start)
	later := start.Add(time.Hour)
	g.Expect(a.has(path, later)).To(BeTrue())
	a.update(nil, false, false, later)
	a.update(nil, false, false, later.Add(time.Second))
	g.Expect(a.has(path, later.Add(grace-time.Second))).To(BeTrue())
	g.Expect(a.has(path, later.Add(grace))).To(BeFalse())
}

func TestPlainPathsAreOpenOnlyFromAnEarlierReleasesPodsUntilTheSwitch(t *testing.T) {
	g, later := NewWithT(t), start.Add(time.Hour)
	var a accepted
	a.update(nil, false, true, start)
	g.Expect(a.has("/validate", start)).To(BeFalse(), "a new install")

	a.update(nil, true, true, start)
	g.Expect(a.has("/validate", start)).To(BeTrue())
	g.Expect(a.has(signed(keyring.Generate(), "/validate", "a"), start)).To(BeFalse())
	a.update(nil, false, true, start)
	g.Expect(a.has("/validate", later)).To(BeTrue(), "the pods have gone, and there is no leader yet")

	a.update(nil, false, false, later)
	a.update(nil, false, true, later.Add(grace))
	g.Expect(a.has("/validate", later.Add(grace))).To(BeFalse(), "the chart's configurations were made again")
}
