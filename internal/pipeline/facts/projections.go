package facts

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"upfront.dev/upfront/internal/kube/informers"
	"upfront.dev/upfront/internal/model/fieldpath"
)

// maxProjections bounds how many lists with Fields are kept decoded.
const maxProjections = 128

var identity = []fieldpath.Pattern{{"metadata", "name"}, {"metadata", "namespace"}}

// Project returns as much of an object as the need asks for.
func (n ObjectsNeed) Project(object map[string]any) map[string]any {
	if n.Fields == nil {
		return object
	}
	return fieldpath.Project(object, slices.Concat(identity, n.Fields))
}

type projection struct {
	contents fingerprint
	fact     *Objects
}

// projected answers a need with Fields from a watch, or returns nil until that has its first list.
// Nodes change all the time, and listing them again for each Deployment would not scale.
func (c *Cache) projected(ctx context.Context, judged schema.GroupKind, need ObjectsNeed) (*Objects, error) {
	objects, known := c.versions.watched(ctx, judged, need)
	if !known {
		return nil, nil //nolint:nilnil // The caller reads them instead.
	}
	var contents fingerprint
	for _, object := range objects {
		contents.count, contents.sum = contents.count+1, contents.sum+object.ContentHash
	}
	if earlier, found := c.projections.Get(need.key()); found && earlier.(projection).contents == contents {
		return earlier.(projection).fact, nil
	}

	slices.SortFunc(objects, informers.ByName)
	fact := &Objects{Items: make([]map[string]any, len(objects)), privileged: true}
	for i, object := range objects {
		if err := json.Unmarshal(object.Content, &fact.Items[i]); err != nil {
			return nil, err
		}
	}
	c.projections.Add(need.key(), projection{contents, fact})
	return fact, nil
}
