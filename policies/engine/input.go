package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"sync"
	"unsafe"

	"github.com/open-policy-agent/opa/v1/ast"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/untyped"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine/regoplan"
)

// Review is what a policy is told of a request.
type Review struct {
	Object map[string]any
	// OldObject is nil unless the request is an update.
	OldObject map[string]any
	DryRun    bool
	User      authenticationv1.UserInfo
	// Fresh says that the update would admit an object that never was.
	Fresh bool
	// Stored says that nobody is submitting the object, as in an audit.
	Stored bool
	// Complete says that the rules may take the facts for all that will come.
	Complete bool
	// Settled says that no more of an apply is to be waited for, as in an audit and where the files are complete.
	Settled bool
	// Deletes says that the request deletes Object.
	Deletes bool
	// Call is what the API server has sent, if it has.
	Call *admissionv1.AdmissionRequest
	// Conversions, if set, is shared by the reviews of one request.
	Conversions *Conversions
}

// Input is a Review as Rego values, converted once for all the steps. It remembers
// what one step has evaluated for the next, so it serves one policy and one goroutine.
type Input struct {
	term *ast.Term
	// data is the base document, an object. It is empty if it is nil.
	data  *ast.Term
	cache regoplan.Cache
	// spent is how much of the memory budget the steps so far have taken.
	spent int
	// asked is the needs document as last evaluated.
	asked *ast.Term
}

// Input converts review, and adds the policy's parameters.
func (p *Policy) Input(review Review) (*Input, error) {
	object, objectErr := review.Conversions.convert(review.Object)
	groups, userErr := ast.InterfaceToValue(review.User.Groups)
	user := ast.NewObject(item("username", ast.StringTerm(review.User.Username)), item("groups", ast.NewTerm(groups)))
	var old ast.Value
	var oldErr error
	operation := "CREATE"
	if review.OldObject != nil {
		operation = "UPDATE"
		old, oldErr = review.Conversions.convert(review.OldObject)
	}
	if review.Deletes {
		operation = "DELETE"
	}
	if err := errors.Join(objectErr, userErr, oldErr); err != nil {
		return nil, fmt.Errorf("converting the request for Rego: %w", err)
	}
	fields := ast.NewObject(
		item("object", ast.NewTerm(object)), item("operation", ast.InternedTerm(operation)), item("user", ast.NewTerm(user)),
		item("dry_run", ast.InternedTerm(review.DryRun)), item("fresh", ast.InternedTerm(review.Fresh)),
		item("stored", ast.InternedTerm(review.Stored)), item("parameters", ast.NewTerm(p.parameters)),
		item("complete", ast.InternedTerm(review.Complete)), item("settled", ast.InternedTerm(review.Settled)),
		item(factsField, ast.NewTerm(ast.InternedEmptyObjectValue)),
	)
	if old != nil {
		fields.Insert(ast.InternedTerm("old_object"), ast.NewTerm(old))
	}
	return &Input{term: ast.NewTerm(fields), data: p.data}, nil
}

const factsField = "facts"

// Every input has these keys. OPA allows interning only before any goroutine runs.
func init() {
	ast.InternStringTerm("object", "old_object", "operation", "user", "username", "groups", "dry_run", "fresh", "stored",
		"parameters", "complete", "settled", "review", "CREATE", "UPDATE", factsField, "documents", "objects", "secrets",
		"configmaps", "kinds", "access", "items", "partial", "apiVersion", "kind", "metadata", "name", "namespace", "spec")
}

// WithFacts returns an input like this one, whose input.facts is gathered.
func (in *Input) WithFacts(gathered *contract.Facts) (*Input, error) {
	value, err := factsValue(gathered)
	if err != nil {
		return nil, fmt.Errorf("converting facts for Rego: %w", err)
	}
	if earlier := in.term.Get(ast.InternedTerm(factsField)); earlier != nil && earlier.Equal(ast.NewTerm(value)) {
		// All that was asked for is unknown, so what has been computed still holds.
		return in, nil
	}
	earlier := in.term.Value.(ast.Object)
	fields := ast.NewObjectWithCapacity(earlier.Len())
	earlier.Foreach(fields.Insert)
	fields.Insert(ast.InternedTerm(factsField), ast.NewTerm(value))
	next := *in
	next.term, next.cache = ast.NewTerm(fields), in.cache.Without(factsField)
	return &next, nil
}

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

// factsValue is gathered as its JSON encoding would give it. What may be large is not encoded on the way.
func factsValue(gathered *contract.Facts) (ast.Value, error) {
	var c converter
	value := ast.NewObject(
		item("documents", objectOf(gathered.Documents, c.document)),
		item("objects", objectOf(gathered.Objects, c.objects)),
		item("secrets", encodeEach(&c, gathered.Secrets)),
		item("configmaps", encodeEach(&c, gathered.ConfigMaps)),
		item("kinds", encodeEach(&c, gathered.Kinds)),
		item("access", objectOf(gathered.Access, func(fact *contract.Access) *ast.Term {
			return ast.ObjectTerm(item("allowed", ast.InternedTerm(fact.Allowed)))
		})),
	)
	return value, c.err
}

type converter struct{ err error }

func (c *converter) document(fact *contract.Parsed) *ast.Term {
	var fields [][2]*ast.Term
	root := c.plain(fact.Value)
	if fact.Value != nil {
		fields = append(fields, item("value", root))
	}
	if fact.Error != nil {
		fields = append(fields, item("error", c.encoded(fact.Error)))
	}
	if fact.Parts != nil {
		fields = append(fields, item("parts", c.encoded(fact.Parts)))
	}
	if fact.Doubts != nil {
		fields = append(fields, item("doubts", c.encoded(fact.Doubts)))
	}
	if fact.RepeatsKeys {
		fields = append(fields, item("repeats_keys", ast.InternedTerm(true)))
	}
	if fact.Violations != nil {
		fields = append(fields, item("violations", c.encoded(fact.Violations)))
	}
	if fact.Keys != nil {
		keys := make([]*ast.Term, len(fact.Keys))
		for i, key := range fact.Keys {
			// The value is shared with the whole, not converted again.
			value := root
			for _, step := range key.Path {
				value = value.Get(stepTerm(step))
			}
			keys[i] = ast.ObjectTerm(
				item("path", arrayOf(key.Path, stepTerm)), item("name", ast.StringTerm(key.Name)),
				item("type", ast.InternedTerm(key.Type)), item("value", value),
				item("line", ast.InternedTerm(key.Line)), item("column", ast.InternedTerm(key.Column)),
			)
		}
		fields = append(fields, item("keys", ast.ArrayTerm(keys...)))
	}
	return ast.ObjectTerm(fields...)
}

type conversion struct {
	term *ast.Term
	err  error
}

func (c *converter) objects(fact *contract.Objects) *ast.Term {
	shared := contract.Derived(fact, "rego", func() conversion {
		var own converter
		term := own.items(fact)
		return conversion{term, own.err}
	})
	c.err = errors.Join(c.err, shared.err)
	return shared.term
}

// fewItems are converted each time, so that looking one up does not keep a second copy of a long list.
const fewItems = 4

func (c *converter) items(fact *contract.Objects) *ast.Term {
	var items [2]*ast.Term
	if fact.Whole != nil && len(fact.Positions) > fewItems {
		whole := c.objects(fact.Whole).Get(ast.InternedTerm("items")).Value.(*ast.Array)
		items = item("items", arrayOf(fact.Positions, whole.Elem))
	} else {
		items = item("items", arrayOf(fact.Items, func(object map[string]any) *ast.Term { return c.plain(object) }))
	}
	fields := ast.NewObject(items)
	if fact.Partial {
		fields.Insert(ast.InternedTerm("partial"), ast.InternedTerm(true))
	}
	if fact.Fit != nil {
		fields.Insert(ast.InternedTerm("fit"), c.encoded(fact.Fit))
	}
	return ast.NewTerm(fields)
}

func (c *converter) plain(value any) *ast.Term {
	switch value := value.(type) {
	case map[string]any:
		return objectOf(value, c.plain)
	case []any:
		return arrayOf(value, c.plain)
	case string:
		return ast.StringTerm(value)
	case bool:
		return ast.InternedTerm(value)
	case int64:
		return ast.InternedTerm(value)
	}
	return c.encoded(value)
}

func (c *converter) encoded(value any) *ast.Term {
	data, err := json.Marshal(value)
	var converted ast.Value
	if err == nil {
		converted, err = ast.ValueFromReader(bytes.NewReader(data))
	}
	if err != nil {
		c.err = errors.Join(c.err, err)
		return ast.NullTerm()
	}
	return ast.NewTerm(converted)
}

func encodeEach[T any](c *converter, facts map[string]*T) *ast.Term {
	return objectOf(facts, func(fact *T) *ast.Term {
		fields, err := untyped.Of(fact)
		c.err = errors.Join(c.err, err)
		return c.plain(fields)
	})
}

func stepTerm(step fieldpath.Step) *ast.Term {
	if step.IsIndex {
		return ast.InternedTerm(step.Index)
	}
	return ast.StringTerm(step.Key)
}

func item(key string, value *ast.Term) [2]*ast.Term { return ast.Item(ast.InternedTerm(key), value) }

func objectOf[T any](fields map[string]T, convert func(T) *ast.Term) *ast.Term {
	if fields == nil {
		return ast.NullTerm()
	} else if len(fields) == 0 {
		return ast.InternedEmptyObject
	}
	items := make([][2]*ast.Term, 0, len(fields))
	for key, value := range fields {
		items = append(items, item(key, convert(value)))
	}
	return ast.ObjectTerm(items...)
}

func arrayOf[T any](values []T, convert func(T) *ast.Term) *ast.Term {
	if values == nil {
		return ast.NullTerm()
	}
	terms := make([]*ast.Term, len(values))
	for i, value := range values {
		terms[i] = convert(value)
	}
	return ast.ArrayTerm(terms...)
}
