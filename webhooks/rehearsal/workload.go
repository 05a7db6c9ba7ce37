package rehearsal

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

// dependentTrials covers the pods and claims that Kubernetes' controllers will make
// of a workload. A workload is accepted even when they never will be.
func (r *rehearsal) dependentTrials(c child.Child, before client.Object) []trial {
	pod, replicas := podOf(c.Object)
	if pod == nil {
		return nil
	}
	// Scaling down must work even where the namespace no longer admits the pod.
	oldPod, oldReplicas := podOf(before)
	if equality.Semantic.DeepEqual(pod, oldPod) && replicas <= oldReplicas {
		return nil
	}
	set, isStateful := c.Object.(*appsv1.StatefulSet)

	trials := []trial{func(ctx context.Context) (finding.List, error) {
		pods := r.subject(c, fmt.Sprintf("the pods of %q", c.Object.GetName()), fieldpath.New("spec", "template"))
		findings, created, err := podTrial{client: r.client, subject: pods, expected: r.makes}.run(ctx, pod)
		// A pod that could be created has shown that its name is free. A sample's names are not the real ones.
		if err != nil || !isStateful || (created && replicas == 1) || c.Instances != nil {
			return findings, err
		}
		taken, err := r.takenPodNames(ctx, c, before)
		return slices.Concat(findings, taken), err
	}}
	if isStateful && before == nil {
		for i, claim := range claimsOf(set, pod) {
			trials = append(trials, func(ctx context.Context) (finding.List, error) {
				s := r.subject(c, fmt.Sprintf("claim %q", claim.Name), fieldpath.New("spec", "volumeClaimTemplates").At(i))
				// A StatefulSet uses the claim that it finds.
				return s.explain(client.IgnoreAlreadyExists(r.client.Create(ctx, claim)))
			})
		}
	}
	return trials
}

// makes reports whether an object is itself among the children.
func (r *rehearsal) makes(kind schema.GroupVersionKind, name string) bool {
	return slices.ContainsFunc(r.After, func(c child.Child) bool {
		made, err := r.client.GroupVersionKindFor(c.Object)
		return err == nil && made == kind && c.Object.GetName() == name
	})
}
