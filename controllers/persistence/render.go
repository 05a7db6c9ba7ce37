package persistence

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
)

var origins = map[string]string{
	"":         "spec.statefulSet",
	"metadata": "spec.statefulSet.metadata",
	"spec":     "spec.statefulSet.spec",
}

func render(p *persistence, placements []placement) ([]child.Child, error) {
	children := make([]child.Child, len(placements))
	for i, at := range placements {
		instance, err := renderAt(p, at)
		if err != nil {
			return nil, err
		}
		children[i] = instance
	}
	return children, nil
}

func renderAt(p *persistence, at placement) (child.Child, error) {
	written := &p.Spec.StatefulSet
	template := &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Labels: written.Labels, Annotations: written.Annotations},
		Spec:       written.Spec,
	}
	set, err := substitute(template, ptr.Deref(p.Spec.NameSubstitution, ""), at.instance)
	if err != nil {
		return child.Child{}, controllers.Failed.Errorf(reasonNameSubstitutionFailed,
			"substituting %q: %w", at.instance, err)
	}
	set.Name, set.Namespace = at.instance, p.Namespace
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, nodeAnnotation, at.node)
	narrowSelector(set)
	pin(&set.Spec.Template.Spec, baseOf(p), at.instance)
	return child.Child{Object: set, Origins: origins}, nil
}

// narrowSelector keeps an instance from selecting the pods of the others.
func narrowSelector(set *appsv1.StatefulSet) {
	own := map[string]string{instanceLabel: set.Name}
	selector := child.Ensure(&set.Spec.Selector)
	selector.MatchLabels = child.Merge(selector.MatchLabels, own)
	set.Spec.Template.Labels = child.Merge(set.Spec.Template.Labels, own)
}

// pin narrows every required term, since a node need match only one of them.
func pin(pod *corev1.PodSpec, base, instance string) {
	affinity := child.Ensure(&child.Ensure(&pod.Affinity).NodeAffinity)
	required := child.Ensure(&affinity.RequiredDuringSchedulingIgnoredDuringExecution)
	if len(required.NodeSelectorTerms) == 0 {
		required.NodeSelectorTerms = make([]corev1.NodeSelectorTerm, 1)
	}
	for i := range required.NodeSelectorTerms {
		term := &required.NodeSelectorTerms[i]
		for _, key := range pinKeys(base) {
			term.MatchExpressions = append(term.MatchExpressions,
				corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{instance}})
		}
	}
}

// sampleNode stands for all nodes at admission. The policy uses the same name.
const sampleNode = "sample-node"

// preview renders the instance of sampleNode, which can name the real ones given a cluster.
func preview(p *persistence) ([]child.Child, error) {
	sample, err := renderAt(p, placement{node: sampleNode, instance: hashedName(baseOf(p), sampleNode)})
	if err != nil {
		return nil, err
	}
	sample.Instances = func(ctx context.Context, cluster client.Reader) ([]child.Instance, error) {
		placements, err := readPlacements(ctx, cluster, p)
		instances := make([]child.Instance, len(placements))
		for i, at := range placements {
			instances[i] = child.Instance{
				Name: at.instance, Invalid: checkInstanceName(at.instance, at.node),
				Render: func() (child.Child, error) { return renderAt(p, at) },
			}
		}
		return instances, err
	}
	return []child.Child{sample}, nil
}
