package schema

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
)

func schemaError(path fieldpath.Path, message, hint string) finding.Finding {
	return finding.NewError(finding.RuleSchema, path, message, hint)
}

func mistyped(path fieldpath.Path, want string, value any) finding.Finding {
	return schemaError(path, fmt.Sprintf("must be of type %s, not %s", want, typeOf(value)), typeHint(want, value))
}

var (
	// The validator starts its details with the field, which a finding has already.
	fieldPrefix = regexp.MustCompile(`(?s)^.* in body `)
	wrongType   = regexp.MustCompile(`^must be of type ([^:]+):`)
	unquotable  = regexp.MustCompile(`^(?i:true|false|-?[0-9]+(\.[0-9]+)?)$`)
	outOfRange  = regexp.MustCompile(`value must be of type \S+ (?:with format (\S+)|\(default format\)) in (.+)$`)
)

func pathInDetail(detail string, content any) fieldpath.Path {
	if match := outOfRange.FindStringSubmatch(detail); match != nil {
		return fieldpath.Parse(match[2], content)
	}
	return nil
}

func describe(err *field.Error, value any, show func(any) string) (message, hint string) {
	detail := finding.WithoutPattern(fieldPrefix.ReplaceAllString(err.Detail, ""))
	if match := wrongType.FindStringSubmatch(detail); match != nil {
		if match[1] == "date-time" {
			return strings.TrimSpace(show(value) + " is not an RFC 3339 time"), `write it like "2030-01-31T00:00:00Z"`
		}
		want := strings.ReplaceAll(match[1], ",", " or ")
		return fmt.Sprintf("must be of type %s, not %s", want, typeOf(value)), typeHint(match[1], value)
	}
	if match := outOfRange.FindStringSubmatch(detail); match != nil {
		return "must be a whole number that fits " + match[1], "correct the number"
	}
	switch err.Type { //nolint:exhaustive // The rest share one wording.
	case field.ErrorTypeRequired:
		return "is required", "add it"
	case field.ErrorTypeNotSupported:
		hint = "use one of " + strings.TrimPrefix(detail, "supported values: ")
		return strings.TrimSpace(show(value) + " is not supported"), hint
	case field.ErrorTypeDuplicate:
		return "repeats an earlier entry", "remove or rename one of them"
	}
	if strings.HasPrefix(detail, "should ") {
		return strings.TrimSpace(show(value) + " must " + strings.TrimPrefix(detail, "should ")), "correct the value"
	}
	if text, isText := err.BadValue.(string); isText && text != "" && show(text) != "" {
		detail = show(text) + ": " + detail
	}
	return detail, "correct the value"
}

// Shown quotes only short scalars, never a block of config.
func Shown(value any) string {
	switch scalar := value.(type) {
	case string:
		if len(scalar) <= 80 && !strings.Contains(scalar, "\n") {
			return fmt.Sprintf("%q", scalar)
		}
	case int64, float64, bool:
		return fmt.Sprint(scalar)
	}
	return "the value"
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "an object"
	case []any:
		return "a list"
	case string:
		return "a string"
	case int64:
		return "an integer"
	case float64:
		return "a number"
	case bool:
		return "a boolean"
	}
	return "null"
}

func typeHint(want string, value any) string {
	if want == "array" && isScalar(value) {
		return "write it as a list"
	}
	switch value := value.(type) {
	case int64, float64, bool:
		if strings.Contains(want, "string") {
			return "put it in quotes"
		}
	case string:
		if (want == "integer" || want == "number" || want == "boolean") && unquotable.MatchString(value) {
			return "write it without quotes"
		}
	case map[string]any:
		if want == "array" {
			return `start each item with "- "`
		}
	case []any:
		if want == "object" {
			return `write it as keys and values, without "- "`
		}
	}
	return "correct the value"
}
