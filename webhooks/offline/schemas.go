package offline

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

// addSchemas has each guarded custom resource pruned, defaulted and checked by its CRD, where the files or the cluster have that.
func (s *store) addSchemas(ctx context.Context, entries []*entry) {
	definers := map[schema.GroupVersionKind]*pipeline.Guard{}
	for _, e := range entries {
		kind := e.object.GroupVersionKind()
		if len(e.guards) == 0 || s.set.IsBuiltin(kind) || scheme.Scheme.Recognizes(kind) {
			continue
		}
		if _, asked := definers[kind]; !asked {
			definers[kind] = definerOf(ctx, &view{store: s, subject: e}, kind)
		}
		if definer := definers[kind]; definer != nil {
			e.guards = slices.Concat([]*pipeline.Guard{definer}, e.guards)
		}
	}
}

// definerOf returns nil for a CRD that the user may not read, or that the API server would not take.
func definerOf(ctx context.Context, source facts.Source, kind schema.GroupVersionKind) *pipeline.Guard {
	crd, err := facts.CRD(ctx, source, kind)
	if err != nil || crd == nil {
		return nil
	}
	described, err := crdschema.New(crd, kind.Version)
	if err != nil {
		return nil
	}
	return &pipeline.Guard{
		Name: "CRD " + crd.Name, Match: pipeline.Match{Kind: kind}, Rules: pipeline.Fixed(),
		CRD:     &pipeline.CRD{Schema: func() *crdschema.Schema { return described }},
		Waivers: []pipeline.Step{pipeline.Ratchet},
	}
}
