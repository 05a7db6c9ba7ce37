package persistence

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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

// keyedFields are the maps whose keys are substituted too. Other keys are field names.
var keyedFields = []string{"labels", "annotations", "matchLabels", "nodeSelector"}

// substitute returns a copy of template with name in place of text.
// policies/kinds/persistence/template.rego does the same, and the two must agree.
func substitute(template *appsv1.StatefulSet, text, name string) (*appsv1.StatefulSet, error) {
	if text == "" {
		return template.DeepCopy(), nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(template)
	if err != nil {
		return nil, err
	}
	replacer := strings.NewReplacer(text, name)
	for field, value := range content {
		content[field] = replaceIn(value, replacer, false)
	}
	set := &appsv1.StatefulSet{}
	return set, runtime.DefaultUnstructuredConverter.FromUnstructured(content, set)
}

func replaceIn(node any, replacer *strings.Replacer, keysToo bool) any {
	switch node := node.(type) {
	case string:
		return replacer.Replace(node)
	case []any:
		for i, item := range node {
			node[i] = replaceIn(item, replacer, false)
		}
	case map[string]any:
		replaced := make(map[string]any, len(node))
		// The order decides between keys that become the same.
		for _, key := range slices.Sorted(maps.Keys(node)) {
			value := replaceIn(node[key], replacer, slices.Contains(keyedFields, key))
			if keysToo {
				key = replacer.Replace(key)
			}
			replaced[key] = value
		}
		return replaced
	}
	return node
}

func nodeOf(instance client.Object) string { return instance.GetAnnotations()[nodeAnnotation] }

func retained(instance client.Object) bool {
	return instance.GetLabels()[retainKey] == "true" || instance.GetAnnotations()[retainKey] == "true"
}

// listInstances returns the instances of any Persistence, and those that one has
// orphaned. Their maps may be the cache's own, and must not be changed.
func listInstances(ctx context.Context, from client.Reader, opts ...client.ListOption) ([]appsv1.StatefulSet, error) {
	var list appsv1.StatefulSetList
	if err := from.List(ctx, &list, append(opts, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil, fmt.Errorf("listing StatefulSets: %w", err)
	}
	isOther := func(set appsv1.StatefulSet) bool { return !isInstance(&set) || set.DeletionTimestamp != nil }
	return slices.DeleteFunc(list.Items, isOther), nil
}

func isInstance(set client.Object) bool {
	owner := metav1.GetControllerOfNoCopy(set)
	return nodeOf(set) != "" || (owner != nil && owner.Kind == persistenceKind.Kind)
}

// checkNoTakeover stalls a resource that has another operator's instances. Their
// names differ from ours, so a pass would replace them with instances whose volumes are empty.
func checkNoTakeover(ctx context.Context, cache client.Reader, p *persistence) error {
	instances, err := listInstances(ctx, cache, client.InNamespace(p.Namespace))
	if err != nil {
		return err
	}
	var theirs []string
	for i := range instances {
		if set := &instances[i]; metav1.IsControlledBy(set, p) && nodeOf(set) == "" && !child.AppliedByUs(set) {
			theirs = append(theirs, set.Name)
		}
	}
	if len(theirs) == 0 {
		return nil
	}
	return controllers.Stalled.Errorf(reasonForeignInstances,
		"it owns StatefulSets that upfront did not make and cannot take over, such as %q (%d in all); "+
			"move their data and delete them, or remove their owner references", slices.Min(theirs), len(theirs))
}
