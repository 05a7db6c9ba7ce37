package facts

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/discovery"
)

// IsNamespaced implements Directory.
func (l *Live) IsNamespaced(ctx context.Context, kind schema.GroupVersionKind) bool {
	resource, err := l.kinds.LookupAnyVersion(ctx, kind)
	return err == nil && resource.Namespaced
}

// Find implements Directory. It asks only for metadata, and lets the API server's own cache answer.
func (l *Live) Find(ctx context.Context, kind schema.GroupVersionKind, namespace, name string) ([]Location, error) {
	resource, err := l.kinds.LookupAnyVersion(ctx, kind)
	if err != nil || !resource.Served() {
		return nil, err
	}
	request := l.Discovery.Get().AbsPath(discovery.Path(resource.GroupVersion())).
		SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1").
		NamespaceIfScoped(namespace, resource.Namespaced && namespace != "").Resource(resource.Resource).
		Param("resourceVersion", "0")
	if name != "" {
		request.Param("fieldSelector", fields.OneTermEqualSelector(metav1.ObjectNameField, name).String())
	}
	body, err := request.DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	// An annotation may hold a Secret's values, so nothing but the names is decoded.
	var list struct {
		Items []struct {
			Metadata cache.ObjectName `json:"metadata"`
		} `json:"items"`
	}
	if err := json.Unmarshal(body, &list); err != nil {
		return nil, err
	}
	found := make([]Location, len(list.Items))
	for i, item := range list.Items {
		found[i] = Location{item.Metadata, resource.GroupResource()}
	}
	return found, nil
}
