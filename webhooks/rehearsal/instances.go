package rehearsal

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/finding"
)

// takenInstanceNames checks the names of the children that samples stand for. It does
// so even for an unchanged sample, which may stand for more children than it did.
func (r *rehearsal) takenInstanceNames(ctx context.Context) (finding.List, error) {
	var findings finding.List
	for _, sample := range r.After {
		if sample.Instances == nil {
			continue
		}
		faults, err := r.instanceFaults(ctx, sample)
		if err != nil {
			return nil, err
		}
		// One node's old fault must not hold up a change for all the others.
		if before := r.before(sample); len(faults) > 0 && before.Instances != nil {
			old, err := r.instanceFaults(ctx, before)
			if err != nil {
				return nil, err
			}
			known := map[string]bool{}
			for _, f := range old {
				known[f.Message] = true
			}
			faults = slices.DeleteFunc(faults, func(f finding.Finding) bool { return known[f.Message] })
		}
		findings = append(findings, faults...)
	}
	return findings, nil
}

// instanceFaults lists the namespace's objects once, however many instances there are.
func (r *rehearsal) instanceFaults(ctx context.Context, sample child.Child) (finding.List, error) {
	instances, err := sample.Instances(ctx, r.client)
	if err != nil || len(instances) == 0 {
		return nil, err
	}
	kind, err := r.client.GroupVersionKindFor(sample.Object)
	if err != nil {
		return nil, err
	}
	namespace := client.InNamespace(sample.Object.GetNamespace())
	peers, err := r.listMetadata(ctx, kind, namespace)
	if err != nil {
		return nil, err
	}
	pods, err := r.listMetadata(ctx, podKind, namespace)
	if err != nil {
		return nil, err
	}
	return r.judgeInstances(sample, kind.Kind, instances, peers, pods)
}

// judgeInstances compares instances with the pods of their namespace, and with its peers: the objects of their kind.
func (p Plan) judgeInstances(
	sample child.Child, kind string, instances []child.Instance, peers, pods []metav1.PartialObjectMetadata,
) (finding.List, error) {
	foreignPods := foreignPodsBySet(pods)
	rivals := map[string]*metav1.PartialObjectMetadata{}
	for i := range peers {
		if peer := &peers[i]; peer.DeletionTimestamp == nil && !p.Owner.Owns(peer) {
			rivals[peer.Name] = peer
		}
	}
	var findings finding.List
	for _, instance := range instances {
		if instance.Invalid != nil {
			findings = append(findings, finding.Finding{
				Rule: finding.RuleInvalidChild, Severity: finding.Error, Path: p.origin(sample, nameField),
				Message: instance.Invalid.Error(), Hint: "choose another name",
			})
			continue
		}
		rival := rivals[instance.Name]
		if rival == nil && len(foreignPods[instance.Name]) == 0 {
			continue
		}
		c, err := instance.Render()
		if err != nil {
			return nil, err
		}
		if rival != nil && p.Owner.Ownership(c, rival) == child.Foreign {
			findings = append(findings, p.nameTaken(c, fmt.Sprintf("%s %q", kind, instance.Name)))
		}
		findings = append(findings, p.podsInTheWay(c, foreignPods[instance.Name], ordinals{})...)
	}
	return findings, nil
}
