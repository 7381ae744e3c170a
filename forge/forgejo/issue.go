package forgejo

import (
	"context"
	"fmt"

	"github.com/forgewatch/forgewatch/forge"
)

// issue is an issue, or what a pull request has in common with one.
type issue struct {
	Labels     []label
	Pull       *struct{} `json:"pull_request"`
	Repository struct {
		FullName string `json:"full_name"`
	}
}

func issuePath(ref forge.Ref) string {
	return fmt.Sprintf("/repos/%s/issues/%d", ref.Repo.Path, ref.Number)
}

func (c *client) issue(ctx context.Context, ref forge.Ref) (item issue, err error) {
	if _, err = c.get(ctx, issuePath(ref), &item); err == nil && item.Repository.FullName == "" {
		err = c.api.Nonsense("an incomplete reply")
	}
	return item, err
}
