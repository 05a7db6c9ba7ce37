package regoplan

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/open-policy-agent/opa/v1/ir"
)

// A saved plan is its fields in order, as varints. Every run of `upfront check` reads some plans,
// and gob or JSON would take a third of a short run to look up the name of each statement's type.

// Encoding changes whenever a saved plan can no longer be read as it was written.
const Encoding = 2

// nodes has each type that a plan holds in an interface. A value is written after the position of its type.
var nodes = func() (types []reflect.Type) {
	for _, node := range []any{
		ir.Local(0), ir.StringIndex(0), ir.Bool(false),
		&ir.ArrayAppendStmt{}, &ir.AssignIntStmt{}, &ir.AssignVarOnceStmt{}, &ir.AssignVarStmt{}, &ir.BlockStmt{},
		&ir.BreakStmt{}, &ir.CallDynamicStmt{}, &ir.CallStmt{}, &ir.DotStmt{}, &ir.EqualStmt{}, &ir.IsArrayStmt{},
		&ir.IsDefinedStmt{}, &ir.IsObjectStmt{}, &ir.IsSetStmt{}, &ir.IsUndefinedStmt{}, &ir.LenStmt{}, &ir.MakeArrayStmt{},
		&ir.MakeNullStmt{}, &ir.MakeNumberIntStmt{}, &ir.MakeNumberRefStmt{}, &ir.MakeObjectStmt{}, &ir.MakeSetStmt{},
		&ir.NopStmt{}, &ir.NotEqualStmt{}, &ir.NotStmt{}, &ir.ObjectInsertOnceStmt{}, &ir.ObjectInsertStmt{},
		&ir.ObjectMergeStmt{}, &ir.ResetLocalStmt{}, &ir.ResultSetAddStmt{}, &ir.ReturnLocalStmt{}, &ir.ScanStmt{},
		&ir.SetAddStmt{}, &ir.WithStmt{},
	} {
		types = append(types, reflect.TypeOf(node))
	}
	return types
}()

var locationType = reflect.TypeFor[ir.Location]()

type encoder struct {
	data []byte
	// strings numbers those that have been written.
	strings map[string]int
}

func (e *encoder) number(n int) { e.data = binary.AppendVarint(e.data, int64(n)) }

func (e *encoder) value(v reflect.Value) {
	switch {
	case v.CanInt():
		e.data = binary.AppendVarint(e.data, v.Int())
	case v.CanUint():
		e.data = binary.AppendUvarint(e.data, v.Uint())
	case v.Kind() == reflect.Bool:
		e.number(slices.Index([]bool{false, true}, v.Bool()))
	case v.Kind() == reflect.String:
		e.text(v.String())
	case v.Kind() == reflect.Pointer:
		e.value(v.Elem())
	case v.Kind() == reflect.Interface && slices.Contains(nodes, v.Elem().Type()):
		e.number(slices.Index(nodes, v.Elem().Type()))
		e.value(v.Elem())
	case v.Kind() == reflect.Slice:
		e.number(v.Len())
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case v.Kind() != reflect.Struct:
		panic(fmt.Sprintf("a plan holds a %T, which cannot be saved", v.Interface()))
	case v.Type() != locationType:
		for i := range v.NumField() {
			e.value(v.Field(i))
		}
	}
}

// text writes a string's number, and the first time the string itself.
func (e *encoder) text(text string) {
	number, isWritten := e.strings[text]
	if isWritten {
		e.number(number)
		return
	}
	e.number(len(e.strings))
	e.strings[text] = len(e.strings)
	e.number(len(text))
	e.data = append(e.data, text...)
}

type decoder struct {
	data    []byte
	strings []string
}

func (d *decoder) number() int64 {
	number, size := binary.Varint(d.data)
	d.data = d.data[size:]
	return number
}

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(d.number() == 1)
	case reflect.String:
		v.SetString(d.text())
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(v.Elem())
	case reflect.Interface:
		d.node(v.Addr().Interface())
	case reflect.Slice:
		length := int(d.number())
		v.Grow(length)
		v.SetLen(length)
		for i := range length {
			d.value(v.Index(i))
		}
	case reflect.Struct:
		for i := 0; v.Type() != locationType && i < v.NumField(); i++ {
			d.value(v.Field(i))
		}
	case reflect.Uint32:
		number, size := binary.Uvarint(d.data)
		d.data = d.data[size:]
		v.SetUint(number)
	default:
		v.SetInt(d.number())
	}
}

// node assigns by a type assertion, which unlike reflection remembers what implements an interface.
func (d *decoder) node(place any) {
	nodeType := nodes[d.number()]
	switch place := place.(type) {
	case *ir.Stmt:
		statement := reflect.New(nodeType.Elem())
		d.value(statement.Elem())
		*place = statement.Interface().(ir.Stmt)
	case *ir.Val:
		operand := reflect.New(nodeType).Elem()
		d.value(operand)
		*place = operand.Interface().(ir.Val)
	}
}

func (d *decoder) text() string {
	number := d.number()
	if number == int64(len(d.strings)) {
		length := d.number()
		d.strings = append(d.strings, string(d.data[:length]))
		d.data = d.data[length:]
	}
	return d.strings[number]
}
