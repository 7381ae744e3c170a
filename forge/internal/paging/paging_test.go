package paging

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
)

type node int

func (n node) Size() int { return int(n) }

func TestListsWithNoEnd(t *testing.T) {
	for name, test := range map[string]struct {
		back, loops bool
		size        node
		// fits is the most nodes that a reply can hold.
		fits            int
		requests, nodes int
		problem         string
	}{
		"forwards":             {fits: 100, requests: 29, nodes: 2900, problem: "more than 30 pages"},
		"forwards in circles":  {loops: true, fits: 100, requests: 1, nodes: 100, problem: "circles"},
		"backwards":            {back: true, fits: 100, requests: 20, nodes: forge.MaxComments},
		"backwards in circles": {back: true, loops: true, fits: 100, requests: 1, nodes: 100, problem: "circles"},
		"much text":            {back: true, size: 64 << 10, fits: 100, requests: 6, nodes: 600},
		"small pages only":     {back: true, fits: 25, requests: 30, nodes: 349},
		"nothing fits":         {back: true, requests: 4, problem: "too large"},
	} {
		t.Run(name, func(t *testing.T) {
			var list Page[node]
			list.PageInfo.HasPreviousPage, list.PageInfo.HasNextPage = test.back, !test.back
			requests := 0
			serve := func(_ string, count int) (*Page[node], error) {
				if requests++; count > test.fits {
					return nil, &forge.Error{Kind: forge.TooLarge, Message: "too large"}
				}
				page := Page[node]{Nodes: slices.Repeat([]node{test.size}, count), PageInfo: list.PageInfo}
				if !test.loops {
					page.PageInfo.StartCursor, page.PageInfo.EndCursor = fmt.Sprint(requests), fmt.Sprint(requests)
				}
				return &page, nil
			}
			var err error
			if test.back {
				err = ExtendBack(forge.Server{}, &list, serve)
			} else {
				err = list.Extend(forge.Server{}, func(cursor string) (*Page[node], error) { return serve(cursor, 100) })
			}
			if requests != test.requests || len(list.Nodes) != test.nodes || !list.HasMore() ||
				(err == nil) != (test.problem == "") || !strings.Contains(fmt.Sprint(err), test.problem) {
				t.Errorf("got %d nodes from %d requests, and %v", len(list.Nodes), requests, err)
			}
		})
	}
}
