// Package informerstest gives unit tests a pool of informers over Widgets in memory.
package informerstest

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata/fake"

	"upfront.dev/upfront/internal/discovery"
	"upfront.dev/upfront/internal/informers"
)

// The kind that the pool can watch.
var (
	Kind     = schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}
	Resource = discovery.Resource{
		GroupVersionResource: Kind.GroupVersion().WithResource("widgets"), Namespaced: true, Stored: true,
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
