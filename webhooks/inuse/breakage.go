package inuse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/gitops"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
	"upfront.dev/upfront/webhooks/stored"
)

// Rules returns those of policy, which is policies/upfront/inuse, with each request's impact as their parameters.
func (x *Index) Rules(policy *engine.Policy) pipeline.Rules {
	return rules{pipeline.Rego(policy), x, policy}
}

type rules struct {
	pipeline.Rules

	index  *Index
	policy *engine.Policy
}

func (r rules) Start(review engine.Review) (pipeline.Evaluation, error) {
	return &evaluation{rules: r, review: review}, nil
}

// evaluation has no Evaluation until it is first asked for its needs, which brings the context to judge consumers in.
type evaluation struct {
	pipeline.Evaluation

	rules  rules
	review engine.Review
}

func (e *evaluation) Needs(ctx context.Context) (contract.Needs, error) {
	if e.Evaluation == nil {
		if err := e.start(ctx); err != nil {
			return contract.Needs{}, err
		}
	}
	return e.Evaluation.Needs(ctx)
}

func (e *evaluation) start(ctx context.Context) (err error) {
	var found impact
	object := &unstructured.Unstructured{Object: e.review.Object}
	if e.review.Deletes {
		found, err = e.rules.index.impactOf(ctx, object, nil)
	} else if e.review.OldObject != nil {
		found, err = e.rules.index.impactOf(ctx, &unstructured.Unstructured{Object: e.review.OldObject}, object)
	}
	if err != nil {
		return err
	}
	bound, err := engine.Bind(e.rules.policy, map[string]any{
		"breakages": append([]breakage{}, found.Breakages...), "gaps": append([]gap{}, found.Gaps...),
		"unchecked": found.Unchecked, "from_files": gitops.IsFromFiles(object),
	})
	if err == nil {
		e.Evaluation, err = pipeline.Rego(bound).Start(e.review)
	}
	return err
}

// Consumers are judged a batch at a time, until enough would break to tell the story, or the time is nearly up.
const (
	batchSize   = 32
	enough      = 100
	judgingTime = 1500 * time.Millisecond
)

// change is what a request does to a Secret or a ConfigMap. The objects have no values, and after is nil on a deletion.
type change struct {
	stored.Dependency

	before, after *unstructured.Unstructured
	// asked is when its consumers began to be judged, and watched has the writers for all of them.
	asked   time.Time
	watched facts.Source
}

// breakage is a new finding of one consumer, as policies/upfront/inuse gets it.
type breakage struct {
	Kind string `json:"kind"`
	// Group and Resource are for asking whether the requester may know of the consumer.
	Group    string         `json:"group"`
	Resource string         `json:"resource"`
	Metadata map[string]any `json:"metadata"`
	Field    string         `json:"field"`
	// Keys are those of the removed ones that the finding names.
	Keys    []string `json:"keys"`
	Refuses bool     `json:"refuses"`
	// FromFiles says that kubectl has applied the consumer.
	FromFiles bool `json:"from_files"`
}

// impact is what is known of a change. It is the parameters of policies/upfront/inuse.
type impact struct {
	// Breakages are what it would newly break.
	Breakages []breakage
	// Unchecked counts the objects that may use it, and that there was no time to judge.
	Unchecked int
	Gaps      []gap
}

// impactOf judges the consumers of a change. One that cannot be judged is a gap, and hides no other.
func (x *Index) impactOf(ctx context.Context, before, after *unstructured.Unstructured) (impact, error) {
	result := impact{Gaps: x.awaitWatches(ctx, before.GetNamespace())}
	used := stored.On(before.GroupVersionKind(), cache.MetaObjectToName(before))
	c := change{used, before, after, time.Now(), facts.Memoize(x.Facts.View(forWriters))}
	consumers, unindexed := x.consumersOf(used)
	slices.SortFunc(consumers, func(a, b stored.Task) int { return cmp.Compare(a.String(), b.String()) })
	for len(consumers) > 0 && time.Since(c.asked) < judgingTime && len(result.Breakages) < enough {
		batch := consumers[:min(len(consumers), batchSize)]
		consumers = consumers[len(batch):]
		impacts, err := parallel.Map(ctx, batch, func(ctx context.Context, consumer stored.Task) (impact, error) {
			found, err := x.judge(ctx, consumer, c)
			return impact{Breakages: found, Gaps: consumerGaps(ctx, consumer, err)}, nil
		})
		if err != nil {
			return impact{}, err
		}
		for _, one := range impacts {
			result.Breakages = append(result.Breakages, one.Breakages...)
			result.Gaps = append(result.Gaps, one.Gaps...)
		}
	}
	result.Unchecked = unindexed + len(consumers)
	return result, nil
}

// judge judges a consumer with the change in place of the stored fact, and keeps the findings that it lacks without.
func (x *Index) judge(ctx context.Context, consumer stored.Task, c change) (found []breakage, err error) {
	object, err := x.objects.Read(ctx, consumer, false)
	if object == nil {
		return nil, err
	}
	metadata, _ := object.Object["metadata"].(map[string]any)
	metadata = maps.Clone(metadata)
	delete(metadata, "managedFields")
	resource := object.Scope.Targets[consumer.Kind].Resource
	for _, guard := range object.Guards {
		access := &assumedAccess{Source: x.Facts.Since(consumer.Kind.GroupKind(), c.asked)}
		source := facts.Memoize(access)
		judgeWith := func(version *unstructured.Unstructured) (finding.List, error) {
			findings, err := object.JudgeForGood(ctx, guard, overlay{source, c.watched, c.Dependency, version})
			return findings.Heard(), err
		}
		var before finding.List
		after, failure := judgeWith(c.after)
		if len(after) > 0 {
			var beforeFailure error
			before, beforeFailure = judgeWith(c.before)
			failure = cmp.Or(failure, beforeFailure)
		}
		if failure != nil {
			// What is said of the changed object itself rests on no failed read.
			err = errors.Join(err, fmt.Errorf("judging by %s: %w", guard.Name, failure))
			after = slices.DeleteFunc(after, func(f finding.Finding) bool { return !c.isSubjectOf(f) })
		}
		// A tenant must not keep another's Secret from being deleted, just by naming it.
		mayRefuse := consumer.Namespace == "" || consumer.Namespace == c.Namespace ||
			!access.asked.Load() || guard.HasStamped(x.Key, object.Unstructured)
		for _, f := range after {
			if !slices.ContainsFunc(before, f.IsSameFault) {
				found = append(found, breakage{
					Kind: consumer.Kind.Kind, Group: resource.Group, Resource: resource.Resource, Metadata: metadata,
					Field: f.Path.String(), Keys: c.removedKeys(f), Refuses: mayRefuse && f.Severity == finding.Error,
					FromFiles: gitops.IsFromFiles(object),
				})
			}
		}
	}
	return found, err
}

func (c change) isSubjectOf(f finding.Finding) bool {
	return f.Subject.Kind == c.Kind.Kind && f.Subject.Name == c.Name
}

// removedKeys returns those that the finding wants, and that the change takes out.
func (c change) removedKeys(f finding.Finding) []string {
	removed := sets.New[string]()
	if c.after == nil || !c.isSubjectOf(f) {
		return sets.List(removed)
	}
	for _, field := range []string{"data", "binaryData"} {
		for _, key := range f.SubjectKeys {
			_, had := fieldpath.New(field, key).Lookup(c.before.Object)
			if _, has := fieldpath.New(field, key).Lookup(c.after.Object); had && !has {
				removed.Insert(key)
			}
		}
	}
	return sets.List(removed)
}
