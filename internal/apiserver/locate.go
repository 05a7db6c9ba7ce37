package apiserver

import (
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/internal/fieldpath"
)

// internalNames are the paths that validation gives in the terms of its internal types, and what authors write.
var internalNames = []struct {
	kind     string
	internal *regexp.Regexp
	written  string
}{
	{"", regexp.MustCompile(`\.(template|ephemeral\.volumeClaimTemplate)\.(labels|annotations)\b`), ".$1.metadata.$2"},
	{"", regexp.MustCompile(`\.resources\[storage\]`), ".resources.requests.storage"},
	{"Service", regexp.MustCompile(`^spec\.clusterIPs\[0\]$`), "spec.clusterIP"},
	{"Secret", regexp.MustCompile(`^data\b`), "stringData"},
	{"CustomResourceDefinition", regexp.MustCompile(`^spec\.validation\b`), "spec.versions[0].schema"},
	{"CustomResourceDefinition", regexp.MustCompile(`^spec\.version$`), "spec.versions[0].name"},
	{
		"CustomResourceDefinition", regexp.MustCompile(`^spec\.(subresources|additionalPrinterColumns|selectableFields)\b`),
		"spec.versions[0].$1",
	},
}

// locate returns the field that the author has written for one that validation names, with the value that it quotes.
func locate(object *unstructured.Unstructured, field string, value any) fieldpath.Path {
	if field == "<nil>" {
		return nil
	}
	content := object.Object
	path := fieldpath.Parse(field, content)
	for _, name := range internalNames {
		if name.kind != "" && name.kind != object.GetKind() {
			continue
		}
		other := fieldpath.Parse(name.internal.ReplaceAllString(field, name.written), content)
		if len(other.Existing(content)) > len(path.Existing(content)) {
			path = other
		}
	}
	if object.GetKind() == "StatefulSet" {
		path = withoutClaims(content, path)
	}
	return entryWith(content, path, value)
}

// withoutClaims corrects a volume's position. Validation lists the claims first, and then the volumes of other names.
func withoutClaims(set map[string]any, path fieldpath.Path) fieldpath.Path {
	volumes := fieldpath.New("spec", "template", "spec", "volumes")
	if !path.HasPrefix(volumes) || len(path) == len(volumes) {
		return path
	}
	claims := sets.New(textsAt(set, "spec", "volumeClaimTemplates", fieldpath.AnyItem, "metadata", "name")...)
	position := path[len(volumes)].Index - claims.Len()
	written, _ := volumes.Lookup(set)
	items, _ := written.([]any)
	for i := range items {
		name, _ := volumes.At(i).Child("name").Lookup(set)
		if text, _ := name.(string); claims.Has(text) {
			continue
		}
		if position == 0 {
			return slices.Concat(volumes.At(i), path[len(volumes)+1:])
		}
		position--
	}
	return path
}

func textsAt(content any, pattern ...string) (texts []string) {
	for _, path := range fieldpath.Pattern(pattern).Find(content) {
		value, _ := path.Lookup(content)
		if text, isText := value.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// entryWith goes on to the entry of a map of labels whose key or value is at fault.
func entryWith(content any, path fieldpath.Path, value any) fieldpath.Path {
	text, isText := value.(string)
	written, _ := path.Lookup(content)
	entries, _ := written.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if isText && text != "" && (key == text || entries[key] == text) {
			return path.Child(key)
		}
	}
	return path
}
