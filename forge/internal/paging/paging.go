// Package paging follows the cursors of a GraphQL list.
package paging

import (
	"fmt"
	"slices"

	"github.com/forgewatch/forgewatch/forge"
)

// maxPages keeps a list with no end from draining the quota.
const maxPages = 30

// Page is part of a list. A query selects the page info of one direction only.
type Page[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage, HasPreviousPage bool
		EndCursor, StartCursor       string
	}
}

// HasMore reports whether the list goes on.
func (p *Page[T]) HasMore() bool { return p.PageInfo.HasNextPage || p.PageInfo.HasPreviousPage }

// Extend adds further pages until there are none or, of a list that is read
// from its newest end, until it has [forge.MaxComments].
func (p *Page[T]) Extend(server forge.Server, next func(cursor string) (*Page[T], error)) error {
	for pages := 1; p.PageInfo.HasNextPage || p.PageInfo.HasPreviousPage && len(p.Nodes) < forge.MaxComments; pages++ {
		if pages == maxPages {
			return &forge.Error{Message: fmt.Sprintf("%s sent a list of more than %d pages", server.Host(), maxPages)}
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
