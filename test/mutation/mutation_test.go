// Package mutation_test gives mutants of valid objects to `upfront check` and to a real API server, which must agree.
// UPFRONT_MUTATION_COUNT and UPFRONT_MUTATION_SEED choose them.
package mutation_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/test/e2e"
)

// leastAgreement is the share of fullCount mutants on which the verdicts must be the same.
const (
	leastAgreement = 0.995
	fullCount      = 20_000
)

func setting(t *testing.T, name, otherwise string) int {
	t.Helper()
	number, err := strconv.Atoi(cmp.Or(os.Getenv(name), otherwise))
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), name)
	return number
}

func TestCheckAgreesWithTheAPIServer(t *testing.T) {
	count, seed := setting(t, "UPFRONT_MUTATION_COUNT", "800"), uint64(setting(t, "UPFRONT_MUTATION_SEED", "1"))
	objects := candidates(t)
	crds := definitions(t, objects)
	suite := e2e.Start(t)
	var contents []map[string]any
	for _, crd := range crds {
		contents = append(contents, crd.Object)
	}
	in := suite.In(t, namespace)
	in.Run("create", "-f", writeAll(t, contents))
	in.Run("wait", "--for=condition=Established", "crd", "--all")
	s := &run{crds: crds}
	// Discovery and the namespace's account follow a moment later.
	in.Eventually(func(g Gomega) {
		s.server = newServer(t, suite)
		for kind := range crds {
			g.Expect(s.mapper.RESTMapping(kind)).NotTo(BeNil())
		}
		g.Expect(in.Try("", "get", "serviceaccount", "default")).NotTo(BeEmpty())
	}).Should(Succeed())

	t.Run("on creates", func(t *testing.T) { s.creates(t, rand.New(rand.NewPCG(seed, 1)), objects, count) })
	t.Run("on updates", func(t *testing.T) { s.updates(t, rand.New(rand.NewPCG(seed, 2)), count/4) })
}

type run struct {
	*server

	crds map[schema.GroupKind]*unstructured.Unstructured
}

// tally counts the outcomes under one set of flags.
type tally struct {
	total, invalid        int
	missed, falseRefusals []string
}

func (c *tally) add(kind string, mutants []mutant, ofServer []error, ofCheck map[int]string) {
	for i, m := range mutants {
		c.total++
		if ofServer[i] != nil {
			c.invalid++
		}
		if refusal := ofCheck[i]; refusal != "" && ofServer[i] == nil {
			c.falseRefusals = append(c.falseRefusals, fmt.Sprintf("%s, %s: %s", kind, m.slip, refusal))
		} else if refusal == "" && ofServer[i] != nil {
			c.missed = append(c.missed, fmt.Sprintf("%s, %s: %.300v", kind, m.slip, ofServer[i]))
		}
	}
}

func (c *tally) expectAgreement(t *testing.T, title string, least float64) {
	t.Helper()
	g := NewWithT(t)
	agreement := 1 - float64(len(c.missed)+len(c.falseRefusals))/float64(c.total)
	for _, miss := range c.missed {
		t.Log("Missed:", miss)
	}
	t.Logf("%s: the API server refuses %d of %d. check misses %d and falsely refuses %d, so %.2f%% agree.",
		title, c.invalid, c.total, len(c.missed), len(c.falseRefusals), 100*agreement)
	for _, refusal := range c.falseRefusals {
		t.Error("Falsely refused:", refusal)
	}
	// A short run may meet a few more misses than its share.
	allowed := int((1-least)*float64(c.total)) + max(0, (fullCount-c.total)/4000)
	g.Expect(len(c.missed)).To(BeNumerically("<=", allowed), title)
	// Otherwise a check that gave all the same verdict would pass.
	g.Expect(float64(c.invalid) / float64(c.total)).To(BeNumerically("~", 0.7, 0.2))
}

func (s *run) ask(t *testing.T, objects []map[string]any, applies bool) []error {
	t.Helper()
	answers, err := parallel.Map(t.Context(), objects, func(ctx context.Context, object map[string]any) (error, error) {
		return s.send(ctx, object, applies, true), nil
	})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return answers
}

func (s *run) crdFlags(t *testing.T, kind schema.GroupKind) []string {
	t.Helper()
	if crd := s.crds[kind]; crd != nil {
		return []string{"--crds", writeAll(t, []map[string]any{crd.Object})}
	}
	return nil
}

func contentsOf(mutants []mutant) (contents []map[string]any) {
	for _, m := range mutants {
		contents = append(contents, m.content)
	}
	return contents
}

// seedsByKind returns the objects that the API server takes. It must take those of testdata, if it has their kind.
func (s *run) seedsByKind(t *testing.T, objects []*unstructured.Unstructured) map[string][]map[string]any {
	t.Helper()
	for _, own := range readFiles(t, "testdata") {
		if err := s.send(t.Context(), own.Object, false, true); !meta.IsNoMatchError(err) {
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
		}
	}
	var contents []map[string]any
	for _, object := range objects {
		contents = append(contents, object.Object)
	}
	seeds := map[string][]map[string]any{}
	for i, err := range s.ask(t, contents, false) {
		// Some need other objects, and some of the catalog's examples are only as whole as their rule needs.
		if kind := objects[i].GroupVersionKind().GroupKind().String(); err == nil && kind != "" {
			seeds[kind] = append(seeds[kind], contents[i])
		}
	}
	return seeds
}

// creates gives every kind one share of the mutants, and more to those of which there are many objects.
func (s *run) creates(t *testing.T, r *rand.Rand, objects []*unstructured.Unstructured, count int) {
	t.Helper()
	seeds := s.seedsByKind(t, objects)
	kinds := slices.Sorted(maps.Keys(seeds))
	var shares []string
	valid := 0
	for _, kind := range kinds {
		shares = append(shares, slices.Repeat([]string{kind}, min(1+len(seeds[kind])/15, 10))...)
		valid += len(seeds[kind])
	}
	mutants := map[string][]mutant{}
	for i := range count {
		kind := shares[i%len(shares)]
		mutants[kind] = append(mutants[kind], mutate(r, pick(r, seeds[kind])))
	}
	var open, named tally
	for _, kind := range slices.Sorted(maps.Keys(mutants)) {
		contents := contentsOf(mutants[kind])
		dir, flags := writeAll(t, contents), s.crdFlags(t, schema.ParseGroupKind(kind))
		answers := s.ask(t, contents, false)
		open.add(kind, mutants[kind], answers, s.refusals(t, dir, flags...))
		named.add(kind, mutants[kind], answers, s.refusals(t, dir, append(flags, "--kube-version", s.version)...))
	}
	t.Logf("The seeds are %d valid objects of %d kinds, with %d CRDs.", valid, len(kinds), len(s.crds))
	open.expectAgreement(t, "With no version", leastAgreement)
	named.expectAgreement(t, "With "+s.version, leastAgreement)
}

// updates compares --old with server-side apply. Tools differ on updates, and check refuses only what all of them do.
func (s *run) updates(t *testing.T, r *rand.Rand, count int) {
	t.Helper()
	seeds := readFiles(t, "testdata/workloads.yaml", "testdata/namespaced.yaml", "testdata/widgets.yaml")
	var outcomes tally
	for _, seed := range seeds {
		NewWithT(t).Expect(s.send(t.Context(), seed.Object, true, false)).To(Succeed())
		mutants := make([]mutant, count/len(seeds)+1)
		for i := range mutants {
			for mutants[i].content == nil || !isSameObject(seed, mutants[i]) {
				mutants[i] = mutate(r, seed.Object)
			}
		}
		contents, old := contentsOf(mutants), writeAll(t, []map[string]any{seed.Object})
		flags := append(s.crdFlags(t, seed.GroupVersionKind().GroupKind()), "--old", old)
		answers := s.ask(t, contents, true)
		for i, err := range s.ask(t, contents, false) {
			// Server-side apply may keep what a mutant has emptied, and is alone in refusing a repeated key in a list.
			if answers[i] == nil || strings.Contains(answers[i].Error(), "duplicate entries for key") {
				answers[i] = err
			}
		}
		outcomes.add(seed.GetKind(), mutants, answers, s.refusals(t, writeAll(t, contents), flags...))
	}
	outcomes.expectAgreement(t, "With --old", 0.99)
}

func isSameObject(seed *unstructured.Unstructured, m mutant) bool {
	other := &unstructured.Unstructured{Object: m.content}
	return other.GroupVersionKind() == seed.GroupVersionKind() &&
		other.GetName() == seed.GetName() && other.GetNamespace() == ""
}
