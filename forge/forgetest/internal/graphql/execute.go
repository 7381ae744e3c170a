package graphql

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// Response is the body of a reply.
type Response struct {
	Data   any     `json:"data"`
	Errors []Error `json:"errors,omitempty"`
}

// Execute answers the query from root. An error is a mistake in the query or
// in the fake, never something that a server would report in its stride.
func (q *Query) Execute(root Object) (Response, error) {
	e := execution{Query: q}
	data := e.object(root, q.types.Query.Name, q.operation.SelectionSet, nil)
	return Response{Data: data, Errors: e.errors}, e.mistake
}

type execution struct {
	*Query
	errors  []Error
	mistake error
}

// object returns nil if a field that may not be null is.
func (e *execution) object(source Object, typeName string, selections ast.SelectionSet, path []any) any {
	if source == nil {
		return nil
	}
	if concrete, ok := source["__typename"].(string); ok {
		typeName = concrete
	}
	fields := e.fields(selections, typeName)
	merged := map[string]ast.SelectionSet{}
	for _, field := range fields {
		merged[field.Alias] = append(merged[field.Alias], field.SelectionSet...)
	}
	result := map[string]any{}
	for _, field := range fields {
		if _, done := result[field.Alias]; done {
			continue
		}
		value, known := source[field.Name]
		if field.Name == "__typename" {
			value = typeName
		} else if !known {
			value = fmt.Errorf("the fake has no %s.%s", typeName, field.Name)
		}
		value = e.value(value, field, merged[field.Alias], append(slices.Clip(path), field.Alias))
		if value == nil && field.Definition.Type.NonNull {
			return nil
		}
		result[field.Alias] = value
	}
	return result
}

func (e *execution) value(source any, field *ast.Field, selections ast.SelectionSet, path []any) any {
	switch v := source.(type) {
	case Resolver:
		return e.value(v(field.ArgumentMap(e.variables)), field, selections, path)
	case Object:
		return e.object(v, field.Definition.Type.Name(), selections, path)
	case []Object:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = e.value(item, field, selections, append(slices.Clip(path), i))
		}
		return list
	case *Error:
		e.errors = append(e.errors, Error{Type: v.Type, Message: v.Message, Path: path})
		return nil
	case error:
		e.mistake = errors.Join(e.mistake, fmt.Errorf("at %v: %w", path, v))
		return nil
	default:
		return v
	}
}
