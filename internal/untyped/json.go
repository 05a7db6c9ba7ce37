package untyped

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	kjson "sigs.k8s.io/json"
)

// AsKubernetes accepts the JSON that Kubernetes' own decoder does.
var AsKubernetes = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Encode takes a value that has come from JSON. It is twice as fast as encoding/json, which reflects on each map.
func Encode(value any) ([]byte, error) {
	return jsonv2.Marshal(value, jsonv2.Deterministic(true), AsKubernetes)
}

// Of returns a struct as its JSON has it. Its maps take half the memory of those of runtime's converter.
func Of(typed any) (map[string]any, error) {
	data, err := json.Marshal(typed)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// Into is the reverse of Of. Runtime's converter takes milliseconds to get to know a type as large as a workload's.
func Into(content map[string]any, typed any) error {
	data, err := Encode(content)
	if err != nil {
		return err
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(data, typed)
}

// Decode reads an object.
func Decode(data []byte) (map[string]any, error) {
	// The decoder reads a bytes.Buffer in place.
	value, err := decodeValue(jsontext.NewDecoder(bytes.NewBuffer(data), AsKubernetes))
	content, isObject := value.(map[string]any)
	if err == nil && !isObject {
		return nil, errors.New("it is not an object")
	}
	return content, err
}

// decodeValue gives what Kubernetes' decoder does, in one pass. Integers beyond 2^53 stay whole.
func decodeValue(in *jsontext.Decoder) (any, error) {
	token, err := in.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case jsontext.KindBeginObject:
		return decodeFields(in)
	case jsontext.KindBeginArray:
		return decodeItems(in)
	case jsontext.KindString:
		return token.String(), nil
	case jsontext.KindNumber:
		text := token.String()
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole, nil
		}
		return strconv.ParseFloat(text, 64)
	case jsontext.KindTrue, jsontext.KindFalse:
		return token.Bool(), nil
	default:
		return nil, nil //nolint:nilnil // It is null.
	}
}

func decodeFields(in *jsontext.Decoder) (map[string]any, error) {
	fields := map[string]any{}
	for {
		token, err := in.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return fields, err
		}
		name := token.String()
		fields[name], err = decodeValue(in)
		if err != nil {
			return nil, err
		}
	}
}

func decodeItems(in *jsontext.Decoder) ([]any, error) {
	items := []any{}
	for in.PeekKind() != jsontext.KindEndArray {
		item, err := decodeValue(in)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := in.ReadToken()
	return items, err
}
