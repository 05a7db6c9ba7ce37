package rehearsal

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/untyped"
)

var (
	podKind   = corev1.SchemeGroupVersion.WithKind("Pod")
	nameField = fieldpath.New("metadata", "name")
)

// nameTaken says that the object which label describes has a name that c needs.
func (p Plan) nameTaken(c child.Child, label string) finding.Finding {
	return finding.Finding{
		Rule: finding.RuleNameTaken, Severity: finding.Error, Path: p.origin(c, nameField),
		Message: label + " exists and belongs to something else", Hint: "choose another name",
	}
}

// takenPodNames finds the pods that are in the way of those which c, a StatefulSet, adds.
func (r *rehearsal) takenPodNames(ctx context.Context, c child.Child, before client.Object) (finding.List, error) {
	wanted, had := ordinalsOf(c.Object), ordinalsOf(before)
	if wanted.count == 0 || (had.has(wanted.first) && had.has(wanted.first+wanted.count-1)) {
		return nil, nil
	}
	options := []client.ListOption{client.InNamespace(c.Object.GetNamespace())}
	if wanted.count == 1 {
		name := statefulPodName(c.Object.GetName(), wanted.first)
		options = append(options, client.MatchingFields{metav1.ObjectNameField: name})
	}
	pods, err := r.listMetadata(ctx, podKind, options...)
	return r.podsInTheWay(c, foreignPodsBySet(pods)[c.Object.GetName()], had), err
}

// numberedPod has a name of the form that a StatefulSet gives.
type numberedPod struct {
	*metav1.ObjectMeta

	ordinal int
}

// foreignPodsBySet groups pods by the StatefulSet whose names they have. It
// leaves out those that a StatefulSet of that name controls, and those that are going.
func foreignPodsBySet(pods []metav1.PartialObjectMetadata) map[string][]numberedPod {
	bySet := map[string][]numberedPod{}
	for i := range pods {
		pod := &pods[i].ObjectMeta
		dash := strings.LastIndexByte(pod.Name, '-')
		set := pod.Name[:max(dash, 0)]
		ordinal, err := strconv.Atoi(pod.Name[dash+1:])
		if err != nil || statefulPodName(set, ordinal) != pod.Name || pod.DeletionTimestamp != nil {
			continue
		}
		if owner := metav1.GetControllerOfNoCopy(pod); owner == nil || owner.Kind != "StatefulSet" || owner.Name != set {
			bySet[set] = append(bySet[set], numberedPod{pod, ordinal})
		}
	}
	return bySet
}

// podsInTheWay judges the foreign pods that have the names of c's. An ordinal that c had before is no new fault.
func (p Plan) podsInTheWay(c child.Child, foreignPods []numberedPod, had ordinals) finding.List {
	set, isStateful := c.Object.(*appsv1.StatefulSet)
	if !isStateful {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(set.Spec.Selector)
	if err != nil {
		// The StatefulSet's own trial refuses it.
		return nil
	}
	var findings finding.List
	for _, pod := range foreignPods {
		adopted := metav1.GetControllerOfNoCopy(pod) == nil && selector.Matches(labels.Set(pod.Labels))
		if ordinalsOf(set).has(pod.ordinal) && !had.has(pod.ordinal) && !adopted {
			findings = append(findings, p.nameTaken(c, fmt.Sprintf("Pod %q", pod.Name)))
		}
	}
	return findings
}

func (r *rehearsal) listMetadata(
	ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption,
) ([]metav1.PartialObjectMetadata, error) {
	items, err := untyped.ListMetadata(ctx, r.client, kind, options...)
	if err != nil {
		return nil, fmt.Errorf("listing %ss: %w", kind.Kind, err)
	}
	return items, nil
}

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
