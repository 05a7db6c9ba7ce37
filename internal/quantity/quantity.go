// Package quantity keeps from Kubernetes' parser the quantities that would occupy it for hours, such as 1e-999999999.
package quantity

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"upfront.dev/upfront/internal/fieldpath"
)

const maxLength = 1000

// ErrOversized is the fault of such a quantity.
var ErrOversized = fmt.Errorf("a quantity may have up to %d characters, and three digits in its exponent", maxLength)

var (
	number       = regexp.MustCompile(`^[+-]?[0-9.]*([eE][+-]?[0-9]+|[A-Za-z]{0,2})$`)
	longExponent = regexp.MustCompile(`[eE][+-]?0*[1-9][0-9]{3}`)
)

func isOversized(text string) bool {
	text = strings.TrimSpace(text)
	if text == "" || !strings.ContainsAny(text[:1], "+-.0123456789eE") {
		return false
	}
	return number.MatchString(text) && (len(text) > maxLength || longExponent.MatchString(text))
}

// Parse is resource.ParseQuantity within the limit.
func Parse(text string) (resource.Quantity, error) {
	if isOversized(text) {
		return resource.Quantity{}, ErrOversized
	}
	return resource.ParseQuantity(text)
}

// Oversized returns the paths in content that would be decoded as oversized quantities of a value of type into.
func Oversized(content any, into reflect.Type) (paths []fieldpath.Path) {
	var visit func(path fieldpath.Path, value any)
	visit = func(path fieldpath.Path, value any) {
		switch node := value.(type) {
		case map[string]any:
			for key, item := range node {
				visit(append(path, fieldpath.Step{Key: key}), item)
			}
		case []any:
			for i, item := range node {
				visit(append(path, fieldpath.Step{Index: i, IsIndex: true}), item)
			}
		case string:
			if isOversized(node) && isQuantityAt(into, path) {
				paths = append(paths, slices.Clone(path))
			}
		}
	}
	visit(make(fieldpath.Path, 0, 16), content)
	return paths
}

// Check returns an error if Oversized finds anything.
func Check(content any, into reflect.Type) error {
	var first string
	for _, path := range Oversized(content, into) {
		if text := path.String(); first == "" || text < first {
			first = text
		}
	}
	if first == "" {
		return nil
	}
	return fmt.Errorf("%s: %w", first, ErrOversized)
}

func isQuantityAt(t reflect.Type, path fieldpath.Path) bool {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if len(path) == 0 {
		return t == reflect.TypeFor[resource.Quantity]()
	}
	if t.Kind() == reflect.Map || t.Kind() == reflect.Slice {
		return isQuantityAt(t.Elem(), path[1:])
	}
	for name, field := range fieldpath.JSONFields(t) {
		if strings.EqualFold(name, path[0].Key) && isQuantityAt(field, path[1:]) {
			return true
		}
	}
	return false
}
