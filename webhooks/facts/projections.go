package facts

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/informers"
	"upfront.dev/upfront/policies/contract"
)

// maxProjections bounds how many lists with Fields are kept decoded.
const maxProjections = 128

type projection struct {
	contents fingerprint
	fact     *contract.Objects
}

// projected answers a need with Fields from a watch, or returns nil until that has its first list.
// Nodes change all the time, and listing them again for each Deployment would not scale.
func (c *Cache) projected(ctx context.Context, judged schema.GroupKind, need contract.ObjectsNeed) (*contract.Objects, error) {
	watch := need
	shared := c.shared[need.GroupVersionKind().GroupKind()]
	isUnshared := func(field fieldpath.Pattern) bool {
		return !slices.ContainsFunc(shared, func(other fieldpath.Pattern) bool { return slices.Equal(field, other) })
	}
	if len(shared) > 0 && !slices.ContainsFunc(need.Fields, isUnshared) {
		watch.Fields = shared
	}
	objects, known := c.versions.watched(ctx, judged, watch)
	if !known {
		return nil, nil //nolint:nilnil // The caller reads them instead.
	}
	var contents fingerprint
	for _, object := range objects {
		contents.count++
		contents.sum += object.ContentHash
	}
	if earlier, found := c.projections.Get(keyOf(need)); found && earlier.(projection).contents == contents {
		return earlier.(projection).fact, nil
	}

	slices.SortFunc(objects, informers.ByName)
	fact := &contract.Objects{Items: make([]map[string]any, len(objects)), Privileged: true}
	for i, object := range objects {
		if err := json.Unmarshal(object.Content, &fact.Items[i]); err != nil {
			return nil, err
		}
		fact.Items[i] = need.Project(fact.Items[i])
	}
	c.projections.Add(keyOf(need), projection{contents, fact})
	return fact, nil
}
