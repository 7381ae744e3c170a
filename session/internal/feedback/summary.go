package feedback

import (
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/session/internal/plain"
	"github.com/forgewatch/forgewatch/session/internal/wording"
)

const maxSummary = 160

// summarize returns a line such as "#7: 2 comments from @ann". The items are
// sorted by pull request.
func summarize(items []Item, short func(request string) string) string {
	var parts []string
	for len(items) > 0 {
		request := items[0].Request
		end := slices.IndexFunc(items, func(item Item) bool { return item.Request != request })
		if end < 0 {
			end = len(items)
		}
		parts = append(parts, short(request)+": "+summarizeRequest(items[:end]))
		items = items[end:]
	}
	return plain.Cut(strings.Join(parts, "; "), maxSummary)
}

func summarizeRequest(items []Item) string {
	var authors []string
	for _, item := range items {
		if name := author(item.Content); !slices.Contains(authors, name) {
			authors = append(authors, name)
		}
	}
	return wording.Count(len(items), "comment") + " from " + strings.Join(authors, ", ")
}
