package faults_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/cluster"
)

var seed = flag.Uint64("seed", 1, "chooses the writes at which upfront is killed")

const childTypes = "statefulsets,daemonsets,deployments,services,configmaps,secrets,serviceaccounts," +
	"workloads.cozystack.io"

// edits are merge patches of each kind's spec, for a number.
var edits = map[string]string{
	"GreptimeDBStandalone": `{"config": "[http]\ntimeout = \"%ds\""}`,
	"LMCacheEngine":        `{"server": {"maxWorkers": %d}}`,
	"Persistence":          `{"statefulSet": {"spec": {"revisionHistoryLimit": %d}}}`,
	"ServicePackage":       `{"version": "1.0.%d"}`,
	"WorkloadMonitor":      `{"version": "%d"}`,
}

// world is the five samples at work.
type world struct {
	rig

	resources []*unstructured.Unstructured
	random    *rand.Rand
	round     int
}

func convergence(r rig) {
	w := &world{rig: r, resources: r.allSamples(), random: rand.New(rand.NewPCG(*seed, 0))}
	w.killedDuring(func() {
		for _, resource := range w.resources {
			w.Expect(w.create(resource)).To(Succeed())
		}
	})
	w.awaitReady()
	// Strangers that look like children, but for their owner.
	for _, original := range []string{"service/metrics-standalone", "service/kv"} {
		labels := w.Run("get", original, "-o", "jsonpath={.metadata.labels}")
		w.Apply(fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: stranger-%s, labels: %s}",
			strings.TrimPrefix(original, "service/"), labels))
	}
	w.Settle()
	children, kept := w.children(), w.kept()
	w.Expect(kept).To(
		ContainElements(ContainSubstring("stranger-kv"), ContainSubstring("data-journal"), ContainSubstring("wal-metrics")),
	)

	// despite holds a fault that lets writes through, until the children are back.
	despite := func(fault cluster.Fault, work func()) {
		defer w.proxy.Inject(fault)()
		work()
		w.Eventually(w.children).Should(ConsistOf(children))
	}
	for _, outage := range []struct {
		name string
		run  func()
	}{
		{"slow", func() { despite(delay(100*time.Millisecond), w.disturb) }},
		{"failing", func() { w.during(internalError, w.deleteChildren) }},
		{"conflicts", func() { w.during(only(isWrite, conflict), w.disturb) }},
		{"lost replies", func() { despite(only(isWrite, loseReply), w.disturb) }},
		{"unreachable", func() { w.during(hangUp, func() { w.proxy.Disconnect(); w.deleteChildren() }) }},
		{"stalled watches", func() { defer w.stallWatches()(); w.disturb() }},
		{"killed", func() { w.killedDuring(w.disturb) }},
		{"restarting", func() { w.disturb(); w.Expect(w.RestartAPIServer(w.T.Context())).To(Succeed()) }},
	} {
		w.T.Log(outage.name)
		outage.run()
		w.Eventually(w.children).Should(ConsistOf(children), outage.name)
		w.awaitReady()
		w.Expect(w.kept()).To(Equal(kept), outage.name)
	}

	w.killedDuring(func() {
		for _, resource := range w.resources {
			w.Expect(w.Client.Delete(w.T.Context(), resource)).To(Succeed())
		}
	})
	w.Eventually(w.children).Should(BeEmpty())
	w.Expect(w.kept()).To(Equal(kept))
}

// during holds a fault until work is done, and upfront has made some request about StatefulSets
// for the third time: a pass or a watch has failed, and been tried again.
func (w *world) during(fault cluster.Fault, work func()) {
	var mu sync.Mutex
	attempts := map[string]int{}
	defer w.proxy.Inject(func(writer http.ResponseWriter, request *http.Request, apiServer http.Handler) {
		if strings.Contains(request.URL.Path, "/statefulsets") && !isDryRun(request) {
			mu.Lock()
			attempts[request.Method+" "+request.URL.Path]++
			mu.Unlock()
		}
		fault(writer, request, apiServer)
	})()
	work()
	w.Eventually(func() map[string]int {
		mu.Lock()
		defer mu.Unlock()
		return maps.Clone(attempts)
	}).Should(ContainElement(BeNumerically(">=", 3)))
}

// loseReply lets a write happen, and tells upfront that it failed.
func loseReply(w http.ResponseWriter, r *http.Request, apiServer http.Handler) {
	apiServer.ServeHTTP(httptest.NewRecorder(), r)
	internalError(w, r, apiServer)
}

// killedDuring holds back upfront's writes while work runs. Then it lets a few through and kills upfront, twice.
func (w *world) killedDuring(work func()) {
	defer w.proxy.Inject(only(isWrite, internalError))()
	work()
	for range 2 {
		var writes atomic.Int32
		last, reached := 1+w.random.Int32N(4), make(chan struct{})
		w.proxy.Inject(only(isWrite, func(writer http.ResponseWriter, request *http.Request, apiServer http.Handler) {
			count := writes.Add(1)
			switch {
			case count < last:
				apiServer.ServeHTTP(writer, request)
			case count == last:
				apiServer.ServeHTTP(httptest.NewRecorder(), request)
				close(reached)
				fallthrough
			default:
				neverAnswer(writer, request, apiServer)
			}
		}))
		w.Eventually(reached).Should(BeClosed())
		w.Upfront.Kill()
		w.proxy.Inject(only(isWrite, internalError))
		w.startUpfront()
	}
}

// disturb gives every reconciler work, by a change of its spec and by a loss of children.
func (w *world) disturb() {
	w.round++
	for _, resource := range w.resources {
		patch := fmt.Appendf(nil, `{"spec": `+edits[resource.GetKind()]+`}`, w.round)
		w.Expect(w.Client.Patch(w.T.Context(), resource.DeepCopy(), client.RawPatch(types.MergePatchType, patch))).
			To(Succeed())
	}
	w.deleteChildren()
}

func (w *world) deleteChildren() {
	w.Run("delete", "--wait=false", "statefulsets,daemonsets,workloads.cozystack.io", "--all")
	w.Run("delete", "--wait=false", "deployments", "--all", "--namespace=kappital-system")
}

func (w *world) awaitReady() {
	for _, resource := range w.resources {
		w.In(w.T, resource.GetNamespace()).AwaitReady(resource.GetKind() + "/" + resource.GetName())
	}
}

// children names what upfront has made for the samples.
func (w *world) children() []string {
	const template = `jsonpath={range .items[*]}{.metadata.namespace}/{.kind}/{.metadata.name} ` +
		`{.metadata.annotations.upfront\.dev/applied}{"\n"}{end}`
	var names []string
	for line := range strings.Lines(
		w.Run("get", childTypes+",clusterroles,clusterrolebindings", "--all-namespaces", "-o", template),
	) {
		name, digest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if namespace, _, _ := strings.Cut(name, "/"); slices.Contains([]string{w.Namespace, "kappital-system", ""},
			namespace) &&
			(digest != "" || (strings.Contains(name, "/Workload/") && strings.HasSuffix(name, "cache"))) {
			names = append(names, name)
		}
	}
	return names
}

// kept identifies the volumes, and the objects that are not upfront's.
func (w *world) kept() []string {
	const identity = `jsonpath={range .items[*]}{.metadata.name}/{.metadata.uid}/{.metadata.deletionTimestamp}`
	return strings.Fields(w.Run("get", "persistentvolumeclaims", "-o", identity+" {end}") + " " + w.Run("get",
		"configmap/stranger-kv", "configmap/stranger-metrics-standalone", "secret/metrics-s3", "secret/valkey-login",
		"service/cache",
		"-o", identity+"/{.metadata.resourceVersion} {end}"))
}
