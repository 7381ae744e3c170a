package github

import (
	"context"
	"fmt"
	"slices"

	"github.com/forgewatch/forgewatch/forge"
)

// maxPages keeps a list with no end from draining the quota.
const maxPages = 30

// page is part of a list. A query selects the page info of one direction only.
type page[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage, HasPreviousPage bool
		EndCursor, StartCursor       string
	}
}

func (p *page[T]) hasMore() bool { return p.PageInfo.HasNextPage || p.PageInfo.HasPreviousPage }

// extend adds further pages until there are none or, of a list that is read
// from its newest end, until it has [forge.MaxComments].
func (p *page[T]) extend(c *client, next func(cursor string) (*page[T], error)) error {
	for pages := 1; p.PageInfo.HasNextPage || p.PageInfo.HasPreviousPage && len(p.Nodes) < forge.MaxComments; pages++ {
		if pages == maxPages {
			return c.nonsense(fmt.Sprintf("a list of more than %d pages", maxPages))
		}
		more, err := next(p.PageInfo.EndCursor + p.PageInfo.StartCursor)
		if err != nil {
			return err
		}
		if p.PageInfo.HasPreviousPage {
			p.Nodes = slices.Concat(more.Nodes, p.Nodes)
		} else {
			p.Nodes = append(p.Nodes, more.Nodes...)
		}
		p.PageInfo = more.PageInfo
	}
	return nil
}

// extendNode extends p by a query from [nodePageQuery].
func (p *page[T]) extendNode(ctx context.Context, c *client, query, id string) error {
	return p.extend(c, func(cursor string) (*page[T], error) {
		return fetchPage(ctx, c, query, variables{"id": id, "cursor": cursor}, func(node struct{ Page *page[T] }) *page[T] { return node.Page })
	})
}

func nodePageQuery(nodeType, list, fragments string) string {
	return `query Page($id: ID!, $cursor: String!) { item: node(id: $id) { ... on ` + nodeType + ` { page: ` + list + ` } } }` + fragments
}

// fetchPage runs a query whose one field is called "item", and finds the page in it.
func fetchPage[I, T any](ctx context.Context, c *client, query string, vars variables, find func(I) *page[T]) (*page[T], error) {
	reply, err := c.query(ctx, query, vars)
	if err != nil {
		return nil, err
	}
	found, err := decode[I](c, reply, "item")
	if forge.IsKind(err, forge.NotFound) || err == nil && find(found) == nil {
		return nil, c.nonsense("a list that vanished between two pages")
	}
	return find(found), err
}
