package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	kjson "sigs.k8s.io/json"

	"upfront.dev/upfront/internal/fieldpath"
)

// decode is strict, so that a misspelt field of a decision is not silently dropped.
func decode(term *ast.Term, into any) error {
	w := jsonWriter{text: make([]byte, 0, 512)}
	w.write(term)
	if w.err != nil {
		return w.err
	}
	unknown, err := kjson.UnmarshalStrict(w.text, into, kjson.DisallowUnknownFields)
	if mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err); isMistyped {
		err = fmt.Errorf("%s must be %s", cmp.Or(mistyped.Field, "it"), regoType(mistyped.Type))
	}
	return errors.Join(append(unknown, err)...)
}

// regoType says in an author's words what decodes as a Go type.
func regoType(goType reflect.Type) string {
	if goType == reflect.TypeFor[fieldpath.Path]() {
		return `a list of keys and positions, such as ["spec", "ports", 0]`
	}
	switch goType.Kind() {
	case reflect.Slice:
		return "a list or a set"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	default:
		return "a whole number"
	}
}

// jsonWriter writes the usual values as JSON without making Go values of them first.
type jsonWriter struct {
	text []byte
	err  error
}

func (w *jsonWriter) write(term *ast.Term) {
	switch value := term.Value.(type) {
	case ast.String:
		if strings.ContainsFunc(string(value), needsEscape) {
			w.marshal(value)
		} else {
			w.text = append(append(append(w.text, '"'), value...), '"')
		}
	case ast.Number, ast.Boolean, ast.Null:
		w.text = append(w.text, value.String()...)
	case *ast.Array:
		w.list('[', ']', value.Len(), func(i int) { w.write(value.Elem(i)) })
	case ast.Set:
		members := value.Slice()
		w.list('[', ']', len(members), func(i int) { w.write(members[i]) })
	case ast.Object:
		keys := value.Keys()
		if slices.ContainsFunc(keys, isNotString) {
			w.marshal(value)
			return
		}
		w.list('{', '}', len(keys), func(i int) {
			w.write(keys[i])
			w.text = append(w.text, ':')
			w.write(value.Get(keys[i]))
		})
	default:
		w.marshal(value)
	}
}

func (w *jsonWriter) list(opening, closing byte, length int, writeItem func(int)) {
	w.text = append(w.text, opening)
	for i := range length {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		writeItem(i)
	}
	w.text = append(w.text, closing)
}

func (w *jsonWriter) marshal(value ast.Value) {
	plain, convertErr := ast.JSON(value)
	text, marshalErr := json.Marshal(plain)
	w.text, w.err = append(w.text, text...), errors.Join(w.err, convertErr, marshalErr)
}

func needsEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }

func isNotString(term *ast.Term) bool {
	_, isString := term.Value.(ast.String)
	return !isString
}
