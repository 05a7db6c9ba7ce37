package offline

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	crdschema "upfront.dev/upfront/internal/schema"
)

// sopsField is where SOPS keeps what it needs to decrypt a file.
const sopsField = "sops"

func isEncrypted(object *unstructured.Unstructured) bool {
	sops, _ := object.Object[sopsField].(map[string]any)
	return sops["mac"] != nil || sops["version"] != nil
}

// decrypt stands in for SOPS. Under data its text would be no base64, however many keys there are.
func decrypt(object *unstructured.Unstructured) {
	delete(object.Object, sopsField)
	data, _ := object.Object["data"].(map[string]any)
	for key, value := range data {
		if object.GetKind() == "Secret" && hasText(value, isCiphertext) {
			data[key] = ""
		}
	}
}

func isCiphertext(text string) bool { return strings.HasPrefix(text, "ENC[") }

// variable is what Flux and envsubst replace before they apply a file.
var variable = regexp.MustCompile(`\$\{[A-Za-z_][^}]*\}`)

// validationRules are those that stand for the API server.
var validationRules = []string{
	finding.RuleSchema, finding.RuleInvalid, finding.RuleImmutable, finding.RuleServerWarning, finding.RuleInvalidChild,
}

// withoutPlaceholders drops what validation says of values that the API server will never see, and what follows.
func withoutPlaceholders(written *unstructured.Unstructured, findings finding.List) (kept finding.List, dropped bool) {
	var unknown []fieldpath.Path
	var notes finding.List
	kept = slices.DeleteFunc(findings, func(f finding.Finding) bool {
		value, isWritten := f.Path.Lookup(written.Object)
		if !isWritten {
			value = f.Value
		}
		switch {
		case !slices.Contains(validationRules, f.Rule) || f.Message == crdschema.UnknownField:
			return false
		case restsOnVariable(written, f, value):
			notes = append(notes, finding.NotChecked(f.Path, "a value with a ${variable}", "check what replaces it"))
		case !hasText(value, isCiphertext) || (f.Rule != finding.RuleImmutable && !isText(value)):
			return false
		}
		unknown = append(unknown, f.Path)
		return true
	})
	kept = slices.DeleteFunc(kept, func(f finding.Finding) bool {
		return slices.ContainsFunc(unknown, func(path fieldpath.Path) bool { return crdschema.DependsOn(f, path) })
	})
	return append(kept, notes...), len(unknown) > 0
}

// restsOnVariable looks at the faulty field's value, at its key, and at the fields that a CRD's rule may read.
func restsOnVariable(written *unstructured.Unstructured, f finding.Finding, value any) bool {
	if isText(value) && variable.MatchString(value.(string)) {
		return true
	}
	if len(f.Path) > 0 && variable.MatchString(f.Path[len(f.Path)-1].Key) && f.Rule == finding.RuleInvalid {
		return true
	}
	fields, _ := value.(map[string]any)
	reads := func(string) bool { return false }
	selector, _ := fieldpath.New("spec", "selector").Lookup(written.Object)
	rule, isQuoted := strings.CutPrefix(f.Message, "failed rule: ")
	switch {
	case f.Message == apiserver.SelectorMismatch && hasText(selector, variable.MatchString):
		return true
	case f.Message == apiserver.SelectorMismatch:
		reads = func(label string) bool { return strings.Contains(fmt.Sprint(selector), label+":") }
	case f.Hint == crdschema.MeetRule:
		reads = func(name string) bool { return !isQuoted || strings.Contains(rule, name) }
	case f.Rule == finding.RuleInvalid && slices.Equal(f.Path, fieldpath.New("spec", "selector")):
		// It is faulted as a whole besides its labels.
		return hasText(selector, variable.MatchString)
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(name string) bool {
		return reads(name) && hasText(fields[name], variable.MatchString)
	})
}

func isText(value any) bool {
	_, is := value.(string)
	return is
}

// hasText reports whether a string at or below value passes a test.
func hasText(value any, test func(string) bool) bool {
	return slices.ContainsFunc(fieldpath.Pattern{fieldpath.AnyDepth}.Find(value), func(path fieldpath.Path) bool {
		found, _ := path.Lookup(value)
		return isText(found) && test(found.(string))
	})
}
