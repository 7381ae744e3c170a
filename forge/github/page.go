package github

import (
	"context"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/paging"
)

type page[T any] = paging.Page[T]

// nodePage runs a query from [nodePageQuery].
func nodePage[T any](ctx context.Context, c *client, query, id, cursor string, count int) (*page[T], error) {
	vars := variables{"id": id, "cursor": cursor, "count": count}
	return fetchPage(ctx, c, query, vars, func(node struct{ Page *page[T] }) *page[T] { return node.Page })
}

// extendNode adds older pages to a list that is read from its newest end.
func extendNode[T paging.Sized](ctx context.Context, c *client, p *page[T], query, id string) error {
	return paging.ExtendBack(c.conn.Server(), p, func(cursor string, count int) (*page[T], error) {
		return nodePage[T](ctx, c, query, id, cursor, count)
	})
}

func nodePageQuery(nodeType, list, fragments string) string {
	return `query Page($id: ID!, $cursor: String!, $count: Int!) { item: node(id: $id) { ... on ` + nodeType + ` { page: ` + list + ` } } }` + fragments
}

// fetchPage runs a query whose one field is called "item", and finds the page in it.
func fetchPage[I, T any](ctx context.Context, c *client, query string, vars variables, find func(I) *page[T]) (*page[T], error) {
	reply, err := c.query(ctx, query, vars)
	if err != nil {
		return nil, err
	}
	found, err := decode[I](c, reply, "item")
	if forge.IsKind(err, forge.NotFound) || err == nil && find(found) == nil {
		return nil, c.api.Nonsense("a list that vanished between two pages")
	}
	return find(found), err
}
