// Package judge_test measures verdicts in process, without HTTP or a cluster.
package judge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
	"upfront.dev/upfront/webhooks/pipeline"
)

// emptyCluster serves every kind and allows everything, but has no objects.
type emptyCluster struct{}

func (emptyCluster) Secret(context.Context, contract.SecretNeed) (*contract.Secret, error) {
	return &contract.Secret{}, nil
}

func (emptyCluster) Objects(context.Context, contract.ObjectsNeed) (*contract.Objects, error) {
	return &contract.Objects{Items: []map[string]any{}}, nil
}

func (emptyCluster) Kind(context.Context, contract.KindNeed) (*contract.Kind, error) {
	return &contract.Kind{Served: true}, nil
}

func (emptyCluster) IsNamespaced(context.Context, schema.GroupVersionKind) bool { return true }

func (emptyCluster) Find(context.Context, schema.GroupVersionKind, string, string) ([]facts.Location, error) {
	return nil, nil
}

func (emptyCluster) Access(context.Context, authenticationv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	return &contract.Access{Allowed: true}, nil
}

func read(b *testing.B, path string) string {
	b.Helper()
	text, err := os.ReadFile(path)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// find returns the first object of a kind in a YAML file.
func find(b *testing.B, path, kind string) *unstructured.Unstructured {
	b.Helper()
	for text := range strings.SplitSeq(read(b, path), "\n---\n") {
		if object := (&unstructured.Unstructured{}); yaml.Unmarshal([]byte(text), object) == nil && object.GetKind() == kind {
			object.SetNamespace("default")
			return object
		}
	}
	b.Fatalf("%s has no %s", path, kind)
	return nil
}

// judge repeats the work of the validating webhook.
func judge(b *testing.B, object *unstructured.Unstructured, guards ...*pipeline.Guard) {
	b.Helper()
	p, request := &pipeline.Pipeline{Facts: emptyCluster{}}, pipeline.Request{Guards: guards, Object: object}
	stored, err := p.Defaulted(b.Context(), request)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	request.Object, request.Mutated = stored, true
	b.ReportAllocs()
	for b.Loop() {
		if _, err := p.Judge(b.Context(), request); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkBuiltinKinds(b *testing.B) {
	for _, kind := range builtin.Kinds {
		b.Run(kind.Name(), func(b *testing.B) {
			guard, err := kind.Guard(true)
			NewWithT(b).Expect(err).NotTo(HaveOccurred())
			judge(b, find(b, "../../../config/samples/"+strings.ToLower(kind.Name())+".yaml", kind.Name()), guard)
		})
	}
}

func BenchmarkDeployment(b *testing.B) {
	g, object := NewWithT(b), find(b, "testdata/deployment.yaml", "Deployment")
	all, err := catalog.Load()
	g.Expect(err).NotTo(HaveOccurred())
	entry, err := all.Entry("workloads")
	g.Expect(err).NotTo(HaveOccurred())
	guard, err := entry.Guard(object.GroupVersionKind())
	g.Expect(err).NotTo(HaveOccurred())
	judge(b, object, guard)
}

func BenchmarkSmallRules(b *testing.B) {
	var review struct {
		Request struct{ Object *unstructured.Unstructured }
	}
	NewWithT(b).Expect(json.Unmarshal([]byte(read(b, "../serve/testdata/review.json")), &review)).To(Succeed())
	rules := strings.NewReplacer(
		"input.review.object", "input.object", `violation contains {"msg":`,
		`deny["probe"] contains {"path": ["spec"], "message":`,
	).Replace(read(b, "../serve/testdata/rules.rego"))
	for _, policies := range []int{1, 30} {
		b.Run(fmt.Sprint(policies, " policies"), func(b *testing.B) {
			all := make([]*pipeline.Guard, policies)
			for i := range all {
				policy, err := engine.Compile(
					engine.Source{Modules: map[string]string{"rules.rego": rules}, Data: map[string]any{}},
				)
				NewWithT(b).Expect(err).NotTo(HaveOccurred())
				all[i] = guards.NewBuiltinGuard(review.Request.Object.GroupVersionKind(), policy)
			}
			judge(b, review.Request.Object, all...)
		})
	}
}

// BenchmarkCompile also reports the heap that the five compiled policies keep.
func BenchmarkCompile(b *testing.B) {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	before, policies := live(), make([]*engine.Policy, len(builtin.Kinds))
	b.ReportAllocs()
	for b.Loop() {
		for i, kind := range builtin.Kinds {
			var err error
			policies[i], err = kind.Policy(true)
			NewWithT(b).Expect(err).NotTo(HaveOccurred())
		}
	}
	b.ReportMetric(live()-before, "MiB-kept")
	runtime.KeepAlive(policies)
}
