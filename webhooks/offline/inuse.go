package offline

import (
	"context"
	"fmt"
	"slices"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/pipeline"
)

const (
	ruleInUse       = "in-use"
	inUseAnnotation = "upfront.dev/in-use"
)

func ignoresUse(e *entry) bool { return e.object.GetAnnotations()[inUseAnnotation] == "ignore" }

// stillInUse judges the stored objects that the inputs leave alone. Their author may not have their files, so
// what breaks them is told at the Secret or the ConfigMap, as in a cluster. Deleted are those that are no inputs.
func (s *store) stillInUse(
	ctx context.Context,
) (found map[*entry]finding.List, deleted []*entry, _ []manifest.Problem) {
	changesKeys := func(e *entry) bool { return contract.HasKeys(e.object.GetKind()) }
	if s.before == nil || (len(s.deleted) == 0 && !slices.ContainsFunc(s.inputs, changesKeys)) {
		return nil, nil, nil
	}
	updated := byIdentity(s.inputs)
	consumers := slices.DeleteFunc(slices.Clone(s.stored), func(e *entry) bool {
		readsKeys := func(g *pipeline.Guard) bool { return g.Rules.Reads().Keys }
		return updated[e.identity()] != nil || !slices.ContainsFunc(e.guards, readsKeys)
	})
	broken, errs := make([]finding.List, len(consumers)), make([]error, len(consumers))
	parallel.Each(len(consumers), func(i int) { broken[i], errs[i] = s.breakagesOfStored(ctx, consumers[i]) })

	found = map[*entry]finding.List{}
	var problems []manifest.Problem
	for i, consumer := range consumers {
		if errs[i] != nil {
			problems = append(problems, consumer.unjudged(errs[i]))
		}
		for _, f := range broken[i].Only(finding.Error) {
			changed := s.changed(consumer, f)
			if changed == nil || !changesKeys(changed) {
				continue
			}
			if changed.isDeleted && found[changed] == nil {
				deleted = append(deleted, changed)
			}
			found[changed] = append(found[changed], inUse(changed, consumer, f))
		}
	}
	return found, deleted, problems
}

func (s *store) breakagesOfStored(ctx context.Context, consumer *entry) (finding.List, error) {
	object, err := consumer.defaulted()
	if err != nil {
		return nil, err
	}
	v := &view{store: s, subject: consumer}
	return v.breakages(ctx, v.newRequest(object), consumer)
}

func inUse(changed, consumer *entry, broken finding.Finding) finding.Finding {
	path := fieldpath.New("data")
	if changed.isDeleted {
		path = fieldpath.New("metadata", "name")
	}
	message := fmt.Sprintf("%v reads it at %s, where %s", consumer, broken.Path, broken.Message)
	return finding.NewError(ruleInUse, path, message, "change that first")
}
