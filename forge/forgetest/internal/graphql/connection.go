package graphql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	maxPageSize  = 100
	cursorPrefix = "cursor:"
)

// Text returns a string argument, or "" if it is absent.
func (a Args) Text(name string) string {
	text, _ := a[name].(string)
	return text
}

// Int returns a number argument, or 0 if it is absent.
func (a Args) Int(name string) int {
	switch number := a[name].(type) {
	case int64:
		return int(number)
	case float64:
		return int(number)
	default:
		return 0
	}
}

// Admits reports whether a filter argument is absent or lists the value.
func (a Args) Admits(name, value string) bool {
	list, isList := a[name].([]any)
	return a[name] == nil || a.Text(name) == value || isList && slices.Contains(list, any(value))
}

// PageSize returns how many items a connection is asked for.
func (a Args) PageSize() int { return a.Int("first") + a.Int("last") }

// HasCursor reports whether the arguments ask for a page other than the first.
func (a Args) HasCursor() bool { return a.Text("after")+a.Text("before") != "" }

// Connection resolves to a page of items.
func Connection[T any](items []T, present func(T) Object) Resolver {
	return func(args Args) any {
		size := args.PageSize()
		if size < 1 || size > maxPageSize || args["first"] != nil && args["last"] != nil {
			return fmt.Errorf("a connection needs either first or last, from 1 to %d", maxPageSize)
		}
		start, end := 0, len(items)
		for _, side := range []string{"after", "before"} {
			if args[side] == nil {
				continue
			}
			position, err := strconv.Atoi(strings.TrimPrefix(args.Text(side), cursorPrefix))
			if err != nil {
				return fmt.Errorf("%q is not a cursor", args[side])
			}
			if side == "after" {
				start = min(position+1, end)
			} else {
				end = max(min(position, end), start)
			}
		}
		if args["first"] != nil {
			end = min(end, start+size)
		} else {
			start = max(start, end-size)
		}

		nodes := make([]Object, 0, end-start)
		for _, item := range items[start:end] {
			nodes = append(nodes, present(item))
		}
		info := Object{"hasPreviousPage": start > 0, "hasNextPage": end < len(items), "startCursor": nil, "endCursor": nil}
		if start < end {
			info["startCursor"], info["endCursor"] = cursorPrefix+strconv.Itoa(start), cursorPrefix+strconv.Itoa(end-1)
		}
		return Object{"totalCount": len(items), "nodes": nodes, "pageInfo": info}
	}
}
