package engine

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/policies/contract"
)

// factsValue is gathered as its JSON encoding would give it. What may be large is not encoded on the way.
func factsValue(gathered *contract.Facts) (ast.Value, error) {
	var c converter
	value := ast.NewObject(
		item("documents", objectOf(gathered.Documents, c.document)),
		item("objects", objectOf(gathered.Objects, c.objects)),
		item("secrets", objectOf(gathered.Secrets, func(fact *contract.Secret) *ast.Term { return c.encoded(fact) })),
		item("configmaps", objectOf(gathered.ConfigMaps, func(fact *contract.ConfigMap) *ast.Term { return c.encoded(fact) })),
		item("kinds", objectOf(gathered.Kinds, func(fact *contract.Kind) *ast.Term { return c.encoded(fact) })),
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

func (c *converter) items(fact *contract.Objects) *ast.Term {
	var items [2]*ast.Term
	if fact.Whole != nil && len(fact.Positions) > 0 {
		whole := c.objects(fact.Whole).Get(ast.InternedTerm("items")).Value.(*ast.Array)
		items = item("items", arrayOf(fact.Positions, whole.Elem))
	} else {
		items = item("items", arrayOf(fact.Items, func(object map[string]any) *ast.Term { return c.plain(object) }))
	}
	if fact.Partial {
		return ast.ObjectTerm(items, item("partial", ast.InternedTerm(true)))
	}
	return ast.ObjectTerm(items)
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
