package apiserver

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/internal/suggest"
)

// findings words an answer for the author of object.
func (k *Kind) findings(object *unstructured.Unstructured, a attempt) finding.List {
	var findings finding.List
	for _, err := range a.errs[:min(len(a.errs), crdschema.MaxFaults)] {
		if strings.HasPrefix(err.Field, "status.") && !strings.HasPrefix(a.errs[0].Field, "status.") {
			// The server has derived it from a spec that is at fault.
			continue
		}
		value := plain(err.BadValue)
		f := finding.Finding{Rule: finding.RuleInvalid, Severity: finding.Error, Path: locate(object, err.Field, value)}
		f.Value, _ = f.Path.Lookup(object.Object)
		if f.Value == nil {
			f.Value = value
		}
		switch {
		case a.isOfUpdate != nil && a.isOfUpdate(err):
			f.Rule, f.Message, f.Hint = finding.RuleImmutable, detailOf(err), "put it back, or replace the object"
			f.Message = cmp.Or(strings.Replace(f.Message, "field is immutable", "cannot be changed", 1), "cannot be changed")
		case holdsSecret(object, f.Path) && err.Type == field.ErrorTypeInvalid && value != f.Path[len(f.Path)-1].Key:
			// The parser's words quote the value.
			f.Message, f.Hint = "is not the JSON that the Secret's type needs", "correct the value"
		default:
			f.Message, f.Hint = describe(err, value, f.Path, object.Object)
		}
		findings = append(findings, f)
	}
	if len(a.errs) > crdschema.MaxFaults {
		findings = append(findings, crdschema.TooManyFaults())
	}
	// A Secret's warnings are about its values, which a repository holds encrypted or as placeholders.
	if k.gvk.Kind != "Secret" {
		for _, text := range a.warnings {
			findings = append(findings, warningOf(object, text))
		}
	}
	return findings
}

func holdsSecret(object *unstructured.Unstructured, path fieldpath.Path) bool {
	return object.GetKind() == "Secret" && len(path) > 0 && (path[0].Key == "data" || path[0].Key == "stringData")
}

// plain returns a scalar as JSON has it, and nil for any other value, which may be long or hold a Secret's.
func plain(value any) any {
	v := reflect.Indirect(reflect.ValueOf(value))
	switch {
	case v.Kind() == reflect.String:
		return v.String()
	case v.CanInt():
		return v.Int()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	}
	return nil
}

// detailOf leaves out the lines that follow some details, such as a diff of two pods.
func detailOf(err *field.Error) string {
	line, _, _ := strings.Cut(finding.WithoutPattern(err.Detail), "\n")
	return line
}

var quoted = regexp.MustCompile(`"([^"]*)"`)

func describe(err *field.Error, value any, path fieldpath.Path, content map[string]any) (message, hint string) {
	detail, shown := detailOf(err), crdschema.Shown(value)
	text, _ := value.(string)
	switch err.Type {
	case field.ErrorTypeRequired:
		if written, _ := path.Lookup(content); strings.HasPrefix(detail, "valid values: ") && written != nil {
			return crdschema.Shown(written) + " is not supported", "use one of " + strings.TrimPrefix(detail, "valid values: ")
		}
		if strings.HasPrefix(detail, "must ") {
			return detail, "add it"
		}
		return strings.TrimSuffix("is required: "+detail, ": "), "add it"
	case field.ErrorTypeNotSupported:
		var choices []string
		for _, match := range quoted.FindAllStringSubmatch(detail, -1) {
			choices = append(choices, match[1])
		}
		all := "use one of " + strings.TrimPrefix(detail, "supported values: ")
		return shown + " is not supported", suggest.Hint(text, choices, all)
	case field.ErrorTypeDuplicate:
		return shown + " repeats an earlier entry", "remove or rename one of them"
	case field.ErrorTypeNotFound:
		return notFound(text, path, content)
	case field.ErrorTypeForbidden:
		return cmp.Or(detail, "may not be set"), "remove it, or what it conflicts with"
	case field.ErrorTypeTooLong, field.ErrorTypeTooMany:
		return detail, "shorten it"
	default:
		return invalid(detail, value)
	}
}

func invalid(detail string, value any) (message, hint string) {
	switch {
	case strings.Contains(detail, "`selector` does not match template"):
		return "do not match spec.selector", "give the template every label that the selector asks for"
	case value == nil || value == "" || detail == "":
		return cmp.Or(detail, "is not valid"), "correct the value"
	case strings.HasPrefix(detail, "must "):
		return crdschema.Shown(value) + " " + detail, "correct the value"
	}
	return crdschema.Shown(value) + " is not valid: " + detail, "correct the value"
}

func notFound(name string, path fieldpath.Path, content map[string]any) (message, hint string) {
	// The path of a mount ends in containers[i].volumeMounts[j].name.
	const belowPod = 5
	if len(path) <= belowPod || !slices.Contains([]string{"volumeMounts", "volumeDevices"}, path[len(path)-3].Key) {
		return fmt.Sprintf("%q is not defined", name), "define it, or correct the name"
	}
	pod, _ := path[:len(path)-belowPod].Lookup(content)
	volumes := textsAt(pod, "volumes", fieldpath.AnyItem, "name")
	if slices.Contains(volumes, name) {
		return fmt.Sprintf("the volume %q is not valid", name), "correct that volume"
	}
	return fmt.Sprintf("%q is not one of the pod's volumes", name), suggest.Hint(name, volumes, "add it to volumes")
}

var warningField = regexp.MustCompile(`^((?:metadata|spec|status|[a-zA-Z]+\[)\S*): (.*)`)

func warningOf(object *unstructured.Unstructured, text string) finding.Finding {
	var path fieldpath.Path
	if match := warningField.FindStringSubmatch(text); match != nil {
		path, text = locate(object, match[1], nil), match[2]
	}
	// Many of them end in their fix.
	message, hint, hasHint := strings.Cut(text, "; use ")
	f := finding.NewWarning(finding.RuleServerWarning, path, message, "change or remove it")
	if hasHint {
		f.Hint = "use " + hint
	}
	f.Value, _ = path.Lookup(object.Object)
	return f
}
