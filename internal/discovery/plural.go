package discovery

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// plurals has the endings that controller-gen treats otherwise than Kubernetes' own guess. The first match counts.
// controller-gen's inflector is not used, since starting it would add a fifth to the time of checking a small file.
var plurals = []struct {
	ending      *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`([aeiou]y)$`), "${1}s"},
	{regexp.MustCompile(`index$`), "indices"},
	{regexp.MustCompile(`sis$`), "ses"},
	{regexp.MustCompile(`(x|z|ch|sh|ss|us|alias)$`), "${1}es"},
	// Such a name is a plural already, as Settings is.
	{regexp.MustCompile(`s$`), "s"},
}

// GuessResource is for where no cluster can be asked. It gives a kind's English plural, as nearly all CRDs do.
func GuessResource(kind schema.GroupKind) schema.GroupResource {
	if kind.Kind == Any {
		return schema.GroupResource{Group: kind.Group, Resource: Any}
	}
	name := strings.ToLower(kind.Kind)
	for _, plural := range plurals {
		if plural.ending.MatchString(name) {
			resource := plural.ending.ReplaceAllString(name, plural.replacement)
			return schema.GroupResource{Group: kind.Group, Resource: resource}
		}
	}
	guess, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	return guess.GroupResource()
}
