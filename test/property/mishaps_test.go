package property_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/test/e2e"
)

// unluckyEvery is the share of the seeds that meet the mishaps, which cost several times what a create does.
const unluckyEvery = 4

// mishap befalls a resource that runs, and is then put right as its owner would.
type mishap struct {
	name   string
	befall func(*run, context.Context, *example) error
}

var mishaps = []mishap{{"mended", (*run).mend}, {"restored", (*run).restore}, {"orphaned", (*run).orphan}}

// endure takes some of the ready examples through every mishap, in an order that the seed gives,
// with strangers beside their children. After each they must settle, and own their children.
func (r *run) endure(batch []*example) {
	unlucky := slices.DeleteFunc(sound(batch), func(e *example) bool {
		return e.seed%unluckyEvery != 0 || e.state != stateReady
	})
	r.each(unlucky, r.addStrangers)
	for step := range mishaps {
		r.each(sound(unlucky), func(e *example) error {
			m := mishaps[rand.New(rand.NewPCG(uint64(e.seed), 0)).Perm(len(mishaps))[step]]
			e.mishaps = append(e.mishaps, m.name)
			return m.befall(r, context.WithValue(r.T.Context(), warningCollector{}, &e.warnings), e)
		})
		r.settle(unlucky)
		r.each(sound(unlucky), r.expectOwned)
		// One that has lost a host port to another example meanwhile no longer runs.
		unlucky = slices.DeleteFunc(unlucky, func(e *example) bool { return e.state != stateReady })
	}
	r.expectIdle(unlucky)
}

// restore deletes a resource with all that it has, and creates it again from a backup:
// children first, and without owners.
func (r *run) restore(ctx context.Context, e *example) error {
	children, err := r.children(ctx, e)
	if err == nil {
		err = r.remove(ctx, e, metav1.DeletePropagationBackground)
	}
	if err == nil {
		err = r.await("the children to go", func() error { return r.allGone(ctx, e, children) })
	}
	if err != nil {
		return err
	}
	e.children = nil
	for _, child := range children {
		restored := backup(child)
		if err := r.Client.Create(ctx, restored); err != nil {
			return err
		}
		e.children = append(e.children, restored)
	}
	r.count(r.counts, "mishaps: restored")
	return r.recreate(ctx, e)
}

// orphan deletes a resource alone, which must leave all else as it is, and creates it again.
func (r *run) orphan(ctx context.Context, e *example) error {
	children, childErr := r.children(ctx, e)
	claims, claimErr := r.named(ctx, e, claimKind)
	pods, podErr := r.named(ctx, e, podKind)
	if err := errors.Join(childErr, claimErr, podErr, r.remove(ctx, e, metav1.DeletePropagationOrphan)); err != nil {
		return err
	}
	for _, object := range slices.Concat(children, claims, pods) {
		if _, err := r.survivor(ctx, object); err != nil && object.GetDeletionTimestamp() == nil {
			return fmt.Errorf("after orphaning: %w", err)
		}
	}
	e.children = children
	r.count(r.counts, "mishaps: orphaned")
	return r.recreate(ctx, e)
}

func (r *run) remove(ctx context.Context, e *example, policy metav1.DeletionPropagation) error {
	if err := r.Client.Delete(ctx, e.stored.DeepCopy(), client.PropagationPolicy(policy)); err != nil {
		return err
	}
	return r.await("the resource to go", func() error { return r.gone(ctx, e.stored) })
}

func (r *run) recreate(ctx context.Context, e *example) error {
	again := backup(e.stored)
	again.SetFinalizers(nil)
	if err := r.untilJudged(func() error { return r.author.Create(ctx, again) }); err != nil {
		return fmt.Errorf("creating it again: %w", err)
	}
	e.stored = again
	return nil
}

// expectOwned expects that the children which a mishap left were adopted in place.
func (r *run) expectOwned(e *example) error {
	defer func() { e.children = nil }()
	return r.await("the children to be adopted", func() error {
		for _, child := range e.children {
			live, err := r.survivor(r.T.Context(), child)
			if err != nil {
				return err
			}
			if live.GetNamespace() != "" && !ownedBy(live, e.stored) {
				return fmt.Errorf("%s has no owner reference to the resource", describe(live))
			}
		}
		return nil
	})
}

// await polls until check returns nil. Unlike Eventually it fails one example, and lets the others go on.
func (r *run) await(what string, check func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(r.T.Context(), pollInterval, e2e.Patience, true,
		func(context.Context) (bool, error) {
			last = check()
			return last == nil, nil
		})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, errors.Join(last, err))
	}
	return nil
}

// backup returns what a backup tool would create: the object without what the cluster has given it.
func backup(object *unstructured.Unstructured) *unstructured.Unstructured {
	saved := object.DeepCopy()
	delete(saved.Object, "status")
	for _, field := range []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "ownerReferences",
	} {
		unstructured.RemoveNestedField(saved.Object, "metadata", field)
	}
	if spec, _ := saved.Object["spec"].(map[string]any); saved.GetKind() == "Service" && spec["clusterIP"] != "None" {
		delete(spec, "clusterIP")
		delete(spec, "clusterIPs")
		ports, _ := spec["ports"].([]any)
		for _, port := range ports {
			delete(port.(map[string]any), "nodePort")
		}
	}
	return saved
}
