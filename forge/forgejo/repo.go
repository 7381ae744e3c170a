package forgejo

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
	return c.api.CreateIssue(ctx, "/repos/"+repo.Path+"/issues", repo, title, body)
}

func (c *client) OwnIssues(ctx context.Context, repo forge.Repo) ([]forge.Issue, error) {
	viewer, err := c.self(ctx)
	if err != nil {
		return nil, err
	}
	issues, err := c.api.Issues(ctx, "/repos/"+repo.Path+"/issues?state=all&type=issues&created_by="+url.QueryEscape(viewer.Login), repo)
	return issues, explain(err)
}

func (c *client) ReadFile(ctx context.Context, repo forge.Repo, path string) ([]byte, error) {
	content, err := c.api.ReadFile(ctx, "/repos/"+repo.Path, repo, path)
	return content, explain(err)
}
