package wire

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
)

// Empty is the params or the result of a method that has none: {}.
type Empty struct{}

// Typed turns a function into a [Handler]. Params must be an object that fits P
// and has the required members. Other members are ignored.
func Typed[P, R any](handle func(context.Context, P) (R, error), required ...string) Handler {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		var params P
		if err := decodeParams(raw, &params, required); err != nil {
			return nil, err
		}
		return handle(ctx, params)
	}
}

// Action is [Typed] for a method whose result is [Empty].
func Action[P any](handle func(context.Context, P) error, required ...string) Handler {
	return Typed(func(ctx context.Context, params P) (Empty, error) {
		return Empty{}, handle(ctx, params)
	}, required...)
}

func decodeParams(raw json.RawMessage, params any, required []string) error {
	if raw == nil {
		raw = json.RawMessage("{}")
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) != nil {
		return InvalidParams("params must be an object with named members")
	}
	err := json.Unmarshal(raw, params)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return InvalidParams("%q: expected %s, got %s", mismatch.Field, describe(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return InvalidParams("%v", err)
	}
	for _, name := range required {
		if value := members[name]; value == nil || string(value) == "null" {
			return InvalidParams("%q is required", name)
		}
	}
	return nil
}

// describe names a Go type in JSON's terms.
func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a whole number"
	}
}
