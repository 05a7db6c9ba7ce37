// Package samples gives tests the resources of config/samples, and judges them in process.
package samples

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Load returns the sample of a kind and its prerequisites, in namespace unless they name another.
func Load(tb testing.TB, kind, namespace string) (*unstructured.Unstructured, []*unstructured.Unstructured) {
	tb.Helper()
	root, err := cluster.Root()
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	inputs := manifest.Read([]string{filepath.Join(root, "config", "samples", strings.ToLower(kind)+".yaml")}, nil)
	NewWithT(tb).Expect(inputs.Problems).To(BeEmpty())
	var all []*unstructured.Unstructured
	for _, object := range inputs.Objects {
		if object.GetNamespace() == "" && object.GetKind() != "Namespace" {
			object.SetNamespace(namespace)
		}
		all = append(all, object.Unstructured)
	}
	return all[len(all)-1], all[:len(all)-1]
}

// EditPayload changes what a ServicePackage's spec.resources encodes.
func EditPayload(tb testing.TB, pack *unstructured.Unstructured, edit func(payload map[string]any)) {
	tb.Helper()
	spec := pack.Object["spec"].(map[string]any)
	parsed, err := language.Reader{Format: language.JSON, Base64: true}.Read(spec["resources"].(string))
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	edit(parsed.Value.(map[string]any))
	text, err := json.Marshal(parsed.Value)
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	spec["resources"] = base64.StdEncoding.EncodeToString(text)
}

// Judge judges objects of one converged kind without a cluster.
type Judge struct {
	Guard *pipeline.Guard
}

// NewJudge compiles a kind's policy and schema.
func NewJudge(tb testing.TB, kind string) Judge {
	tb.Helper()
	at := slices.IndexFunc(builtin.Kinds, func(k builtin.Kind) bool { return k.Name() == kind })
	guard, err := builtin.Kinds[at].Guard(true)
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	return Judge{guard}
}

// Verdict judges object as an update of old, or as a create if that is nil.
func (j Judge) Verdict(ctx context.Context, object, old *unstructured.Unstructured) (finding.List, error) {
	request := pipeline.Request{Guards: []*pipeline.Guard{j.Guard}, Object: object, OldObject: old}
	return (&pipeline.Pipeline{Facts: emptyCluster{}}).Judge(ctx, request)
}

// emptyCluster has no objects, grants everything, and leaves Secrets unknown.
type emptyCluster struct{}

func (emptyCluster) Secret(context.Context, contract.SecretNeed) (*contract.Secret, error) {
	return nil, nil //nolint:nilnil // A nil fact is unknown.
}

func (emptyCluster) Objects(context.Context, contract.ObjectsNeed) (*contract.Objects, error) {
	return &contract.Objects{Items: []map[string]any{}}, nil
}

func (emptyCluster) Kind(context.Context, contract.KindNeed) (*contract.Kind, error) {
	return &contract.Kind{Served: true, Namespaced: true}, nil
}

func (emptyCluster) Access(context.Context, authenticationv1.UserInfo, contract.AccessNeed) (*contract.Access, error) {
	return &contract.Access{Allowed: true}, nil
}

func (emptyCluster) IsNamespaced(context.Context, schema.GroupVersionKind) bool { return true }

func (emptyCluster) Find(context.Context, schema.GroupVersionKind, string, string) ([]facts.Location, error) {
	return nil, nil
}
