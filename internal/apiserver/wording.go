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
	errs := a.errs[:min(len(a.errs), crdschema.MaxFaults)]
	for _, err := range errs {
		path := locate(object, err.Field, plain(err.BadValue))
		_, isWritten := path.Lookup(object.Object)
		volumes, _ := volumesBeside(path, object.Object)
		// A volume that is at fault also counts as absent.
		mountsFaulty := err.Type == field.ErrorTypeNotFound && slices.Contains(volumes, fmt.Sprint(err.BadValue))
		if mountsFaulty || (!isWritten && isDerived(err, errs)) {
			continue
		}
		f := k.word(object, path, err)
		if a.isOfUpdate != nil && a.isOfUpdate(err) {
			f.Rule, f.Hint = finding.RuleImmutable, "put it back, or replace the object"
			const immutable = "field is immutable"
			f.Message = strings.Replace(cmp.Or(detailOf(err), immutable), immutable, "cannot be changed", 1)
		}
		findings = append(findings, f)
	}
	if len(a.errs) > len(errs) {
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

// isDerived is true for the fault of a field that the server has filled from another which is at fault.
func isDerived(err *field.Error, all field.ErrorList) bool {
	if strings.HasPrefix(err.Field, "status.") {
		return slices.ContainsFunc(all, func(other *field.Error) bool { return !strings.HasPrefix(other.Field, "status.") })
	}
	port, isTarget := strings.CutSuffix(err.Field, ".targetPort")
	return isTarget && slices.ContainsFunc(all, func(other *field.Error) bool { return other.Field == port+".port" })
}

func (k *Kind) word(object *unstructured.Unstructured, path fieldpath.Path, err *field.Error) finding.Finding {
	f := finding.Finding{Rule: finding.RuleInvalid, Severity: finding.Error, Path: path}
	value := plain(err.BadValue)
	written, isWritten := path.Lookup(object.Object)
	f.Value = value
	if isWritten {
		f.Value = written
	}
	if k.gvk.Kind == "Secret" {
		// A slip of the indentation can put a value into any field.
		value = nil
	}
	isInvalid := err.Type == field.ErrorTypeInvalid
	switch {
	case isInvalid && strings.Contains(fmt.Sprint(plain(err.BadValue)), "secret contents redacted"):
		// The parser's words quote the value.
		f.Message, f.Hint = "is not the JSON that the Secret's type needs", "correct the value"
	case isInvalid && !isWritten && value == "" && strings.Contains(err.Detail, "must consist of"):
		f.Message, f.Hint = "is required", "add it"
	default:
		f.Message, f.Hint = describe(err, value, path, object.Object)
	}
	return f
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
	return strings.TrimSuffix(line, ",")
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
		if slices.Equal(choices, []string{""}) {
			all = "remove it"
		}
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

// SelectorMismatch is the message for the labels of a template.
const SelectorMismatch = "do not match spec.selector"

func invalid(detail string, value any) (message, hint string) {
	switch {
	case strings.Contains(detail, "`selector` does not match template"):
		return SelectorMismatch, "give the template every label that the selector asks for"
	case value == nil || value == "" || detail == "":
		return cmp.Or(detail, "is not valid"), "correct the value"
	case strings.HasPrefix(detail, "must contain at least one letter"):
		return crdschema.Shown(value) + " is taken for a port's name", "write a number without quotes"
	case strings.HasPrefix(detail, "must "):
		return crdschema.Shown(value) + " " + detail, "correct the value"
	}
	return crdschema.Shown(value) + " is not valid: " + detail, "correct the value"
}

func notFound(name string, path fieldpath.Path, content map[string]any) (message, hint string) {
	volumes, isMount := volumesBeside(path, content)
	if !isMount {
		return fmt.Sprintf("%q is not defined", name), "define it, or correct the name"
	}
	return fmt.Sprintf("%q is not one of the pod's volumes", name), suggest.Hint(name, volumes, "add it to volumes")
}

// volumesBeside returns the names of a pod's volumes, if path ends in containers[i].volumeMounts[j].name.
func volumesBeside(path fieldpath.Path, content map[string]any) (names []string, isMount bool) {
	const belowPod = 5
	if len(path) <= belowPod || !slices.Contains([]string{"volumeMounts", "volumeDevices"}, path[len(path)-3].Key) {
		return nil, false
	}
	pod, _ := path[:len(path)-belowPod].Lookup(content)
	return textsAt(pod, "volumes", fieldpath.AnyItem, "name"), true
}

// A warning starts with its field, in one of these ways.
var (
	warningField   = regexp.MustCompile(`^((?:metadata|spec|status|[a-zA-Z]+\[)\S*): (.*)`)
	warningSubject = regexp.MustCompile(`^spec\.(\w)(\w*) (is .*)`)
)

func warningOf(object *unstructured.Unstructured, text string) finding.Finding {
	var path fieldpath.Path
	if match := warningField.FindStringSubmatch(text); match != nil {
		path, text = locate(object, match[1], nil), match[2]
	} else if match := warningSubject.FindStringSubmatch(text); match != nil {
		path, text = fieldpath.New("spec", strings.ToLower(match[1])+match[2]), match[3]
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
