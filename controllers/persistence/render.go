package persistence

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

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
		var err error
		if children[i], err = renderAt(p, at); err != nil {
			return nil, err
		}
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
		return child.Child{}, controllers.Problemf(controllers.Failed, reasonNameSubstitutionFailed, "substituting %q: %w", at.instance, err)
	}
	set.Name, set.Namespace = at.instance, p.Namespace
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, nodeAnnotation, at.node)
	separate(set)
	pin(&set.Spec.Template.Spec, baseOf(p), at.instance)
	return child.Child{Object: set, Origins: origins}, nil
}

// separate keeps an instance from selecting the pods of the others.
func separate(set *appsv1.StatefulSet) {
	own := map[string]string{instanceLabel: set.Name}
	selector := allocate(&set.Spec.Selector)
	selector.MatchLabels = child.Merge(selector.MatchLabels, own)
	set.Spec.Template.Labels = child.Merge(set.Spec.Template.Labels, own)
}

// pin narrows every required term, since a node need match only one of them.
func pin(pod *corev1.PodSpec, base, instance string) {
	affinity := allocate(&allocate(&pod.Affinity).NodeAffinity)
	required := allocate(&affinity.RequiredDuringSchedulingIgnoredDuringExecution)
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

// allocate returns an optional field, which it sets if it is nil.
func allocate[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}
