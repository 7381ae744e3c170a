// Package graphql executes queries against a schema and a tree of plain values,
// so that a fake server answers what it was asked and nothing else.
package graphql

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

// Object maps field names to values. A value is nil, a scalar, an Object, an
// []Object, a [Resolver] or an [*Error]. An object of an abstract type needs
// "__typename". A nil Object is null.
type Object map[string]any

// Args are a field's arguments, with variables filled in.
type Args map[string]any

// Resolver computes a value when it is asked for. Returning a plain error, as
// opposed to an [*Error], rejects the whole query as a mistake of the client's.
type Resolver = func(Args) any

// Error makes a field null, and is listed beside the data.
type Error struct {
	Type    string `json:"type,omitempty"`
	Message string `json:"message"`
	Path    []any  `json:"path,omitempty"`
}

// Schema validates queries. It is not safe for concurrent use.
type Schema struct {
	types  *ast.Schema
	parsed map[string]*ast.QueryDocument
}

// MustLoad parses a schema's definition.
func MustLoad(definition string) *Schema {
	return &Schema{gqlparser.MustLoadSchema(&ast.Source{Input: definition}), map[string]*ast.QueryDocument{}}
}

// Query is a valid operation with its variables.
type Query struct {
	types     *ast.Schema
	operation *ast.OperationDefinition
	variables map[string]any
}

// Parse validates a query of one operation.
func (s *Schema) Parse(text string, variables map[string]any) (*Query, error) {
	document := s.parsed[text]
	if document == nil {
		parsed, problems := gqlparser.LoadQueryWithRules(s.types, text, nil)
		if len(problems) > 0 {
			return nil, problems
		}
		document, s.parsed[text] = parsed, parsed
	}
	if len(document.Operations) != 1 {
		return nil, errors.New("want exactly one operation")
	}
	operation := document.Operations[0]
	for name := range variables {
		if operation.VariableDefinitions.ForName(name) == nil {
			return nil, fmt.Errorf("variable $%s is not declared", name)
		}
	}
	coerced, err := validator.VariableValues(s.types, operation, variables)
	return &Query{s.types, operation, coerced}, err
}

// Mutates reports whether the operation is a mutation.
func (q *Query) Mutates() bool { return q.operation.Operation == ast.Mutation }

// Walk visits each field that the query selects, as "Type.field". repeats is
// how often the field is resolved if every page above it is full.
func (q *Query) Walk(visit func(field string, args Args, repeats int)) {
	q.walk(q.operation.SelectionSet, 1, visit)
}

func (q *Query) walk(selections ast.SelectionSet, repeats int, visit func(string, Args, int)) {
	for _, field := range q.fields(selections, "") {
		args := Args(field.ArgumentMap(q.variables))
		visit(field.ObjectDefinition.Name+"."+field.Name, args, repeats)
		q.walk(field.SelectionSet, repeats*max(args.PageSize(), 1), visit)
	}
}

// Cost adds up the prices of the top-level fields. The price of a field, named
// as in [Query.Walk], may depend on the cost of those below it.
func (q *Query) Cost(price func(field string, args Args, below int) int) int {
	return q.cost(q.operation.SelectionSet, price)
}

func (q *Query) cost(selections ast.SelectionSet, price func(string, Args, int) int) int {
	total := 0
	for _, field := range q.fields(selections, "") {
		total += price(field.ObjectDefinition.Name+"."+field.Name, field.ArgumentMap(q.variables), q.cost(field.SelectionSet, price))
	}
	return total
}

// fields flattens the fragments that apply to a type, or all if it is empty.
func (q *Query) fields(selections ast.SelectionSet, typeName string) []*ast.Field {
	applies := func(condition string) bool {
		return typeName == "" || condition == "" ||
			slices.Contains(q.types.GetPossibleTypes(q.types.Types[condition]), q.types.Types[typeName])
	}
	var fields []*ast.Field
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			fields = append(fields, s)
		case *ast.InlineFragment:
			if applies(s.TypeCondition) {
				fields = append(fields, q.fields(s.SelectionSet, typeName)...)
			}
		case *ast.FragmentSpread:
			if applies(s.Definition.TypeCondition) {
				fields = append(fields, q.fields(s.Definition.SelectionSet, typeName)...)
			}
		}
	}
	return fields
}

// With returns a copy of the object with more fields.
func (o Object) With(more Object) Object {
	merged := maps.Clone(o)
	maps.Copy(merged, more)
	return merged
}
