// Package property_test submits generated resources to a real API server, and checks that:
//
//   - what is admitted settles, with its children accepted and its pods ready and up to date (settle_test.go);
//   - it does so again after a mended mistake, a restore and orphaning (mishaps_test.go);
//   - copies of its children survive all that, and its deletion (children_test.go);
//   - a further pass writes nothing (idle_test.go);
//   - a refusal names a field and stores nothing, check refuses nothing that is
//     admitted, and defaulting twice changes nothing (submit_test.go).
//
// It also deploys generated apps in random orders, none of which the catalog may leave stuck (orders_test.go).
//
// UPFRONT_PROPERTY_COUNT is the number of resources of each kind, and UPFRONT_PROPERTY_SEED the
// first one's seed. A resource depends on its seed alone, so a count of 1 repeats a failure.
package property_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/test/e2e"
)

const (
	defaultCount = 60
	// batchSize resources of each kind exist at a time.
	batchSize = 60
)

var suite e2e.Suite

func TestMain(m *testing.M) {
	evaluator := cmp.Or(os.Getenv(engine.EvaluatorVariable), engine.EvaluatorPlan)
	suite.Main(m, append([]string{"--set", "extraArgs={--evaluator=" + evaluator + "}"}, cluster.ConvergeAll...)...)
}

// example is one generated resource, and what has become of it.
type example struct {
	history

	seed int
	// id is in the name of the resource and of all that is made for it.
	id string
	// stored is the last version that was admitted.
	stored   *unstructured.Unstructured
	warnings []string
	// state is how it last settled.
	state string
	// mishaps names those that have befallen it, and children are what the last of them left to be adopted.
	mishaps             []string
	children, strangers []*unstructured.Unstructured
	failed              bool
}

// run is the examples of one kind.
type run struct {
	*e2e.Scope
	*world
	kind

	mu sync.Mutex
	// counts holds the outcomes, and catches the faults that only rehearsal found.
	counts, catches map[string]int
}

func TestWhatIsAdmittedConverges(t *testing.T) {
	count, first := setting(t, "UPFRONT_PROPERTY_COUNT", defaultCount), setting(t, "UPFRONT_PROPERTY_SEED", 1)
	w := newWorld(t)
	// Most of a batch is waiting, so the kinds overlap whatever -parallel says.
	var running sync.WaitGroup
	for _, k := range kinds(t) {
		running.Go(func() {
			t.Run(k.Kind, func(t *testing.T) {
				r := &run{Scope: suite.In(t, k.namespace), world: w, kind: k, counts: map[string]int{}, catches: map[string]int{}}
				r.examine(first, count)
			})
		})
	}
	running.Wait()
}

func (r *run) examine(first, count int) {
	grammar, err := loadGrammar(strings.ToLower(r.Kind))
	r.Expect(err).NotTo(HaveOccurred())
	r.furnish()
	defer func() {
		r.T.Logf("%d resources from seed %d:%s\nCaught by rehearsal alone:%s", count, first, tally(r.counts),
			tally(r.catches))
	}()
	for start := first; start < first+count; start += batchSize {
		var batch []*example
		for seed := start; seed < min(start+batchSize, first+count); seed++ {
			id := fmt.Sprintf("e%do", seed)
			batch = append(batch, &example{history: histories(grammar, id).Example(seed), seed: seed, id: id})
		}
		admitted := r.submit(batch, r.create)
		r.expectStored(batch)
		r.settle(admitted)
		r.expectIdle(admitted)

		changing := slices.DeleteFunc(sound(admitted), func(e *example) bool { return e.updated == nil })
		updated := r.submit(changing, r.update)
		r.expectStored(batch)
		r.settle(updated)
		r.expectIdle(updated)

		r.endure(batch)
		r.clear(batch)
	}
	if count >= defaultCount {
		r.expectEnough(count)
	}
}

// expectEnough keeps a grammar or a rule from emptying the test unseen.
func (r *run) expectEnough(count int) {
	// Each must happen once in so many resources.
	oneIn := map[string]int{
		"creates admitted": 3, "creates refused": 10, "updates admitted that change the spec": 20, "mishaps: restored": 60,
		"mishaps: orphaned": 60,
	}
	if r.mistake != nil {
		oneIn["mishaps: mended"], oneIn["mishaps: mended with a stuck pod"], oneIn["strangers that survived"] = 60, 60, 60
	}
	for what, share := range oneIn {
		r.Expect(r.counts[what]).To(BeNumerically(">=", count/share), what)
	}
}

// fail reports an example, and lets the others go on.
func (r *run) fail(e *example, format string, args ...any) {
	e.failed = true
	r.count(r.counts, "FAILED")
	r.T.Errorf("seed %d: %s\nmishaps: %q\nwarnings: %q\ncreated: %s\nupdated: %s",
		e.seed, fmt.Sprintf(format, args...), e.mishaps, e.warnings, encode(e.created), encode(e.updated))
}

func sound(examples []*example) []*example {
	return slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return e.failed })
}

func (r *run) count(counts map[string]int, what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	counts[what]++
}

func tally(counts map[string]int) string {
	var text strings.Builder
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&text, "\n%6d %s", counts[what], what)
	}
	return cmp.Or(text.String(), " nothing")
}

func setting(t *testing.T, name string, fallback int) int {
	t.Helper()
	value, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(fallback)))
	if err != nil || value < 1 {
		t.Fatalf("%s must be a positive number", name)
	}
	return value
}
