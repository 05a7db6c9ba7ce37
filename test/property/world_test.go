package property_test

import (
	"context"
	"os"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/cmd/upfront/builtin"
	"upfront.dev/upfront/test/cluster"
	"upfront.dev/upfront/webhooks/guards"
)

// world is what the kinds share.
type world struct {
	// watched answers from watches. Of the events it holds only FailedCreate.
	watched client.Reader
	// author hands warnings to the request's context.
	author        client.Client
	guards        *guards.Set
	prerequisites string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	s := suite.In(t, "default")
	// Each further node would only repeat the pods of the first.
	for _, name := range []string{"node-2", "node-3"} {
		s.Expect(client.IgnoreNotFound(s.Client.Delete(t.Context(), cluster.NewNode(name, nil)))).To(Succeed())
	}
	s.InstallCRD("monitoring.coreos.com/v1", "PodMonitor")
	s.InstallCRD("monitoring.coreos.com/v1", "ServiceMonitor")

	watched, err := cache.New(s.Config, cache.Options{
		Scheme: s.Client.Scheme(), DefaultUnsafeDisableDeepCopy: new(true),
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Event{}: {Field: fields.OneTermEqualSelector("reason", "FailedCreate")},
		},
	})
	s.Expect(err).NotTo(HaveOccurred())
	go func() { _ = watched.Start(t.Context()) }()
	s.Expect(watched.WaitForCacheSync(t.Context())).To(BeTrue())

	config := rest.CopyConfig(s.Config)
	config.WarningHandlerWithContext = warningCollector{}
	author, err := client.New(config, client.Options{Scheme: s.Client.Scheme(), FieldValidation: "Strict"})
	s.Expect(err).NotTo(HaveOccurred())
	prerequisites, err := os.ReadFile("testdata/prerequisites.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	return &world{
		watched: watched, author: author, guards: guards.New(builtin.Guards(), nil, nil),
		prerequisites: string(prerequisites),
	}
}

type warningCollector struct{}

func (c warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, ok := ctx.Value(c).(*[]string); ok {
		*warnings = append(*warnings, text)
	}
}

// furnish creates what the grammars refer to.
func (r *run) furnish() {
	r.Apply(r.prerequisites)
	if r.Kind == "WorkloadMonitor" {
		r.Run("apply", "-f", "test/property/testdata/monitored.yaml")
		r.Run("wait", "--for=condition=Ready", "pod/cache", "--timeout=2m")
	}
}

var idPattern = regexp.MustCompile(`e\d+o`)

// idIn returns the id of the example for which an object was made, if any.
func idIn(name string) string { return idPattern.FindString(name) }

func (r *run) resources(from client.Reader) map[string]*unstructured.Unstructured {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(r.GroupVersion().WithKind(r.Kind + "List"))
	r.Expect(from.List(r.T.Context(), list, client.InNamespace(r.namespace))).To(Succeed())
	byID := map[string]*unstructured.Unstructured{}
	for i := range list.Items {
		byID[idIn(list.Items[i].GetName())] = &list.Items[i]
	}
	return byID
}

// clear deletes the batch, and what outlives a resource by design.
func (r *run) clear(batch []*example) {
	ctx, here := r.T.Context(), client.InNamespace(r.namespace)
	r.Expect(r.Client.DeleteAllOf(ctx, r.empty(), here)).To(Succeed())
	r.Eventually(r.resources).WithArguments(r.watched).Should(HaveLen(0), "the resources must be deletable")
	r.each(batch, r.dismissStrangers)
	switch r.Kind {
	case "WorkloadMonitor", "LMCacheEngine":
		return
	case "ServicePackage":
		r.Expect(
			r.Client.DeleteAllOf(ctx, &apiextensionsv1.CustomResourceDefinition{}, client.HasLabels{"core.kappital.io/package"}),
		).To(Succeed())
	}
	r.Expect(r.Client.DeleteAllOf(ctx, &corev1.PersistentVolumeClaim{}, here)).To(Succeed())
	var volumes corev1.PersistentVolumeList
	r.Expect(r.Client.List(ctx, &volumes)).To(Succeed())
	for _, volume := range volumes.Items {
		if volume.Status.Phase == corev1.VolumeReleased {
			r.Expect(client.IgnoreNotFound(r.Client.Delete(ctx, &volume))).To(Succeed())
		}
	}
}
