// Package informerstest gives unit tests a pool of informers over Widgets in memory.
package informerstest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientdiscovery "k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata/fake"
	"k8s.io/client-go/rest"
	restfake "k8s.io/client-go/rest/fake"
	"sigs.k8s.io/controller-runtime/pkg/cache/informertest"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
)

// The kind that the pool can watch.
var (
	Kind     = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}
	Resource = discovery.Resource{
		GroupVersionResource: Kind.GroupVersion().WithResource("widgets"), Namespaced: true, Watchable: true,
	}
)

// Widget returns the metadata of one.
func Widget(namespace, name, version string) *metav1.PartialObjectMetadata {
	meta := metav1.ObjectMeta{Namespace: namespace, Name: name, ResourceVersion: version}
	widget := &metav1.PartialObjectMetadata{ObjectMeta: meta}
	widget.SetGroupVersionKind(Kind)
	return widget
}

// NewPool returns a pool, and the client that stores its widgets.
func NewPool(tb testing.TB, widgets ...runtime.Object) (*informers.Pool, *fake.FakeMetadataClient) {
	tb.Helper()
	scheme := fake.NewTestScheme()
	if err := metav1.AddMetaToScheme(scheme); err != nil {
		tb.Fatal(err)
	}
	client := fake.NewSimpleMetadataClient(scheme, widgets...)
	return informers.NewPool(client), client
}

// Discovery returns one that serves Widgets.
func Discovery() *discovery.Cache {
	const resources = `{"resources": [{"name": "widgets", "kind": "Widget", "namespaced": true, "verbs": ["watch"]}]}`
	answer := func(r *http.Request) (*http.Response, error) {
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(resources))}, nil
	}
	api, _ := clientdiscovery.NewDiscoveryClientForConfigAndClient(&rest.Config{}, restfake.CreateHTTPClient(answer))
	return discovery.New(api.RESTClient())
}

// SecretCache returns a manager's cache that can watch the metadata of Secrets, and has none.
func SecretCache() *informertest.FakeInformers {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Version: "v1", Kind: "Secret"}, &metav1.PartialObjectMetadata{})
	return &informertest.FakeInformers{Scheme: scheme}
}
