package offline

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/finding"
	crdschema "upfront.dev/upfront/internal/schema"
)

// sopsField is where SOPS keeps what it needs to decrypt a file.
const sopsField = "sops"

func isEncrypted(object *unstructured.Unstructured) bool {
	sops, _ := object.Object[sopsField].(map[string]any)
	return sops["mac"] != nil || sops["version"] != nil
}

func isCiphertext(text string) bool { return strings.HasPrefix(text, "ENC[") }

// variable is what Flux and envsubst replace before they apply a file.
var variable = regexp.MustCompile(`\$\{[A-Za-z_][^}]*\}`)

// validationRules are those that stand for the API server.
var validationRules = []string{
	finding.RuleSchema, finding.RuleInvalid, finding.RuleImmutable, finding.RuleServerWarning, finding.RuleInvalidChild,
}

// withoutPlaceholders drops what validation says of values that the API server will never see.
func withoutPlaceholders(written *unstructured.Unstructured, findings finding.List) (kept finding.List, dropped bool) {
	for _, f := range findings {
		value, isWritten := f.Path.Lookup(written.Object)
		if !isWritten && len(f.Path) > 0 {
			value = f.Value
		}
		text, _ := value.(string)
		switch {
		case !slices.Contains(validationRules, f.Rule) || f.Message == crdschema.UnknownField:
			kept = append(kept, f)
		case isCiphertext(text):
			dropped = true
		case hasVariable(value, 0) && (text != "" || f.Cause == ""):
			// A rehearsal's rejection of a whole pod stands, whatever else its template holds.
			dropped = true
			kept = append(kept, finding.NotChecked(f.Path, "a value with a ${variable}", "check the files once it is replaced"))
		default:
			kept = append(kept, f)
		}
	}
	return kept, dropped
}

// selectorDepth reaches the labels of a selector, but not the commands in a pod's template.
const selectorDepth = 2

// hasVariable looks into the objects below a faulty field, where a text of several lines is a script or a config.
func hasVariable(value any, depth int) bool {
	switch value := value.(type) {
	case string:
		return variable.MatchString(value) && (depth == 0 || !strings.Contains(value, "\n"))
	case map[string]any:
		for _, field := range value {
			if depth < selectorDepth && hasVariable(field, depth+1) {
				return true
			}
		}
	}
	return false
}
