package github

import (
	"context"
	"net/url"

	"github.com/forgewatch/forgewatch/forge"
)

var (
	_ forge.IssueCreator = (*client)(nil)
	_ forge.FileReader   = (*client)(nil)
)

func (c *client) CreateIssue(ctx context.Context, repo forge.Repo, title, body string) (forge.Ref, error) {
	return c.api.CreateIssue(ctx, c.restPath(repo, "/issues"), repo, title, body)
}

func (c *client) OwnIssues(ctx context.Context, repo forge.Repo) ([]forge.Issue, error) {
	login, err := c.CurrentUser(ctx)
	if err != nil {
		return nil, err
	}
	return c.api.Issues(ctx, c.restPath(repo, "/issues?state=all&creator="+url.QueryEscape(login)), repo)
}

func (c *client) ReadFile(ctx context.Context, repo forge.Repo, path string) ([]byte, error) {
	return c.api.ReadFile(ctx, c.restPath(repo, ""), repo, path)
}
