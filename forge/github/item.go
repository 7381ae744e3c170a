package github

import (
	"context"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// itemQuery selects from one repository, and has $number for an issue or pull request in it.
func itemQuery(name, selection string) string {
	return `query ` + name + `($owner: String!, $name: String!, $number: Int!) {
  item: repository(owner: $owner, name: $name) { ` + selection + ` }
}`
}

// fetchItem runs a query from [itemQuery].
func fetchItem[T any](ctx context.Context, c *client, query string, ref forge.Ref) (T, error) {
	owner, name, _ := strings.Cut(ref.Repo.Path, "/")
	reply, err := c.query(ctx, query, variables{"owner": owner, "name": name, "number": ref.Number})
	if err != nil {
		return *new(T), err
	}
	return decode[T](c, reply, "item")
}
