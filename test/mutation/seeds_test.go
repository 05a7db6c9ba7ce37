package mutation_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/test/catalog"
)

func objectsOf(t *testing.T, inputs manifest.Inputs) (objects []*unstructured.Unstructured) {
	t.Helper()
	NewWithT(t).Expect(inputs.KubernetesProblems()).To(BeEmpty())
	for _, object := range inputs.Objects {
		objects = append(objects, object.Unstructured)
	}
	return objects
}

func readFiles(t *testing.T, paths ...string) []*unstructured.Unstructured {
	t.Helper()
	return objectsOf(t, manifest.Read(paths, nil))
}

func readText(t *testing.T, text string) []*unstructured.Unstructured {
	t.Helper()
	return objectsOf(t, manifest.Read([]string{manifest.Stdin}, strings.NewReader(text)))
}

func readPublic(t *testing.T, pattern string) (objects []*unstructured.Unstructured) {
	t.Helper()
	if os.Getenv("UPFRONT_PUBLIC_DATA") == "" {
		t.Logf("UPFRONT_PUBLIC_DATA is not set, so %s is left out.", pattern)
		return nil
	}
	texts := cases.Public(t, pattern)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		objects = append(objects, readText(t, texts[name])...)
	}
	return objects
}

// candidates returns the objects that may be mutated: this folder's, the catalog's examples and the public installs.
func candidates(t *testing.T) []*unstructured.Unstructured {
	t.Helper()
	objects := readFiles(t, "testdata")
	for _, example := range catalog.Load(t) {
		objects = append(objects, readText(t, example.Subject)...)
	}
	objects = append(objects, readPublic(t, "*installs/*.yaml")...)
	for _, object := range objects {
		object.SetNamespace("")
		dropNulls(object.Object)
	}
	return objects
}

// dropNulls does what kubectl does before it creates an object.
func dropNulls(content map[string]any) {
	for _, path := range slices.Backward(allPaths(content)) {
		if valueAt(content, path) == nil && !path[len(path)-1].IsIndex {
			drop(nil, content, path)
		}
	}
}

// definitions returns, by kind, the CRDs that objects need.
func definitions(t *testing.T, objects []*unstructured.Unstructured) map[schema.GroupKind]*unstructured.Unstructured {
	t.Helper()
	crds := map[schema.GroupKind]*unstructured.Unstructured{}
	for _, crd := range slices.Concat(readPublic(t, "*crds/*.yaml"), readFiles(t, "testdata/widgets.yaml")) {
		kind := discovery.DefinitionOf(crd.Object).GroupKind
		isOfKind := func(o *unstructured.Unstructured) bool { return o.GroupVersionKind().GroupKind() == kind }
		if crd.GroupVersionKind() == discovery.CRDKind && slices.ContainsFunc(objects, isOfKind) {
			// Nothing here serves a conversion webhook.
			unstructured.RemoveNestedField(crd.Object, "spec", "conversion")
			crds[kind] = crd
		}
	}
	return crds
}
