// Package rehearsal dry-runs a resource's children on the API server, so that
// what would fail during convergence fails at admission.
package rehearsal

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/internal/untyped"
)

// Plan is what a request would do.
type Plan struct {
	Owner child.Owner
	// Authored is the resource's content, in which findings are placed.
	Authored map[string]any
	// Before holds the children of the stored spec. Unchanged ones are not rehearsed.
	Before, After []child.Child
}

type rehearsal struct {
	Plan

	client dryRun
}

// maxTrials bounds the load that one request puts on the API server.
const maxTrials = 500

type trial func(context.Context) (finding.List, error)

// Run rehearses plan through live. It stores nothing.
func Run(ctx context.Context, live Client, plan Plan) (finding.List, error) {
	r := &rehearsal{Plan: plan, client: dryRun{live}}
	var trials []trial
	var perChild []int
	for _, c := range plan.After {
		if own := r.childTrials(c); len(own) > 0 {
			trials = append(trials, own...)
			perChild = append(perChild, len(own))
		}
	}
	if len(trials) > maxTrials {
		return finding.List{{
			Rule: finding.RuleDocumentLimit, Severity: finding.Error, Path: fieldpath.New("spec"),
			Message: fmt.Sprintf("it adds or changes more than %d children, pod templates and claims", maxTrials),
			Hint:    "split the object",
		}}, nil
	}
	// A dry-run shows neither of these faults.
	trials = append(trials, r.takenInstanceNames, r.takenCRDNames)
	results, err := parallel.Map(ctx, trials, func(ctx context.Context, t trial) (finding.List, error) { return t(ctx) })
	if err != nil {
		return nil, err
	}
	var findings finding.List
	for _, count := range perChild {
		findings = append(findings, deduplicate(results[0], slices.Concat(results[1:count]...))...)
		results = results[count:]
	}
	return append(findings, slices.Concat(results...)...), nil
}

// childTrials returns the trial of c and then those of its dependents, or none if c is unchanged.
func (r *rehearsal) childTrials(c child.Child) []trial {
	before := r.before(c).Object
	if before != nil && equality.Semantic.DeepEqual(before, c.Object) {
		return nil
	}
	own := func(ctx context.Context) (finding.List, error) { return r.tryChild(ctx, c) }
	return append([]trial{own}, r.dependentTrials(c, before)...)
}

// before returns c as the stored spec has it. Its Object is nil if c is new.
func (p Plan) before(c child.Child) child.Child {
	for _, old := range p.Before {
		if sameObject(old.Object, c.Object) {
			return old
		}
	}
	return child.Child{}
}

func sameObject(a, b client.Object) bool {
	return a.GetName() == b.GetName() && reflect.TypeOf(a) == reflect.TypeOf(b)
}

func (r *rehearsal) tryChild(ctx context.Context, c child.Child) (finding.List, error) {
	manifest, err := r.Owner.Manifest(r.client.Scheme(), c)
	if err != nil {
		return nil, err
	}
	subject := r.subject(c, fmt.Sprintf("%s %q", manifest.GetKind(), manifest.GetName()), nil)

	if len(r.Before) == 0 {
		// Most children of a new resource are new and valid, which one call shows.
		if reply, err := r.apply(ctx, manifest); err == nil && reply.GetResourceVersion() == "" {
			return nil, nil
		}
	}

	live := untyped.Metadata(manifest.GroupVersionKind())
	err = r.client.Get(ctx, client.ObjectKeyFromObject(manifest), live)
	switch {
	case meta.IsNoMatchError(err):
		// Whether an optional kind may be absent is for the policy to say.
		return nil, nil
	case apierrors.IsNotFound(err):
		_, err = r.apply(ctx, manifest)
		return subject.explain(err)
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", subject.label, err)
	}

	ownership := r.Owner.Ownership(c, live)
	switch {
	case ownership == child.Foreign && c.Shared:
		return nil, nil
	case ownership == child.Leftover || live.DeletionTimestamp != nil:
		// The name will be free. The API server validates before it notices that it is not yet.
		return subject.explain(client.IgnoreAlreadyExists(r.client.Create(ctx, manifest)))
	case ownership == child.Foreign:
		return finding.List{r.nameTaken(c, subject.label)}, nil
	}
	if c.Adapt != nil {
		whole := reflect.New(reflect.TypeOf(c.Object).Elem()).Interface().(client.Object)
		if err := r.client.Get(ctx, client.ObjectKeyFromObject(live), whole); err != nil {
			return nil, fmt.Errorf("reading %s: %w", subject.label, err)
		}
		c.Object = c.Adapt(whole)
		manifest, err = r.Owner.Manifest(r.client.Scheme(), c)
		if err != nil {
			return nil, err
		}
	}
	_, err = r.apply(ctx, manifest)
	if apierrors.IsInvalid(err) {
		// That is the reconciler's last resort.
		err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
			if err := r.client.Get(ctx, client.ObjectKeyFromObject(live), live); err != nil {
				return err
			}
			return r.client.Update(ctx, child.Replacement(manifest, live))
		})
	}
	return subject.explain(err)
}

// apply returns the metadata that the child would have. Only one that exists has a resource version.
func (r *rehearsal) apply(ctx context.Context, manifest *unstructured.Unstructured) (metav1.Object, error) {
	patch, err := manifest.MarshalJSON()
	if err != nil {
		return nil, err
	}
	reply := untyped.Named(manifest.GroupVersionKind(), client.ObjectKeyFromObject(manifest))
	err = r.client.Patch(ctx, reply, client.RawPatch(types.ApplyPatchType, patch),
		client.FieldOwner(child.FieldManager), client.ForceOwnership)
	// The API server's check of owners takes up to 30 seconds to learn of a new CRD. The reconciler waits that out.
	if apierrors.IsForbidden(err) && strings.Contains(err.Error(), "cannot find RESTMapping") {
		if owners := manifest.GetOwnerReferences(); len(owners) == 1 && owners[0].BlockOwnerDeletion != nil {
			owners[0].BlockOwnerDeletion = nil
			manifest = manifest.DeepCopy()
			manifest.SetOwnerReferences(owners)
			return r.apply(ctx, manifest)
		}
	}
	return reply, err
}
