package engine

import (
	"maps"
	"reflect"
	"sync"
	"unsafe"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Conversions lets the policies that judge one request share its objects as Rego values. An object
// must not change once a Review has brought it here. The zero value is ready, and safe for concurrent use.
type Conversions struct {
	mutex  sync.Mutex
	values map[conversionKey]func() (ast.Value, error)
}

// conversionKey has the addresses of the maps that a value is made of.
type conversionKey struct {
	object, old unsafe.Pointer
	isReview    bool
}

func addressOf(object map[string]any) unsafe.Pointer { return reflect.ValueOf(object).UnsafePointer() }

func (c *Conversions) convert(object map[string]any) (ast.Value, error) {
	return c.once(conversionKey{object: addressOf(object)}, func() (ast.Value, error) { return convertObject(object) })
}

// once may be called on nil, which shares nothing.
func (c *Conversions) once(key conversionKey, convert func() (ast.Value, error)) (ast.Value, error) {
	if c == nil {
		return convert()
	}
	c.mutex.Lock()
	converted := c.values[key]
	if converted == nil {
		if c.values == nil {
			c.values = map[conversionKey]func() (ast.Value, error){}
		}
		converted = sync.OnceValues(convert)
		c.values[key] = converted
	}
	c.mutex.Unlock()
	return converted()
}

// convertObject leaves out the managed fields, which are often most of an object.
func convertObject(object map[string]any) (ast.Value, error) {
	metadata, _ := object["metadata"].(map[string]any)
	if _, found := metadata["managedFields"]; found {
		object, metadata = maps.Clone(object), maps.Clone(metadata)
		delete(metadata, "managedFields")
		object["metadata"] = metadata
	}
	return ast.InterfaceToValue(object)
}
