package persistence

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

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
