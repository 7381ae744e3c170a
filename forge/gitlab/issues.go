package gitlab

import (
	"context"
	"net/http"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/rest"
)

var _ forge.IssueCreator = (*client)(nil)

type issue struct {
	IID                int
	Title, Description string
}

// CreateIssue leaves the title as it is: GitLab looks for no quick action there.
func (c *client) CreateIssue(ctx context.Context, repo forge.Repo, title, body string) (forge.Ref, error) {
	p, err := c.presentProject(ctx, repo)
	if err != nil {
		return forge.Ref{}, rest.Unsent(err)
	}
	var created issue
	input := map[string]string{"title": title, "description": inert(body)}
	if err := c.rest().Write(ctx, http.MethodPost, p.restPath()+"/issues", input, &created); err != nil {
		return forge.Ref{}, err
	}
	if created.IID <= 0 {
		return forge.Ref{}, c.nonsense("a reply without the issue")
	}
	return repo.Issue(created.IID), nil
}

func (c *client) OwnIssues(ctx context.Context, repo forge.Repo) ([]forge.Issue, error) {
	p, err := c.presentProject(ctx, repo)
	if err != nil {
		return nil, err
	}
	var listed []issue
	if _, err := c.rest().Call(ctx, http.MethodGet, p.restPath()+"/issues?scope=created_by_me&order_by=created_at&sort=desc", nil, &listed); err != nil {
		return nil, err
	}
	var issues []forge.Issue
	for _, own := range listed {
		issues = append(issues, forge.Issue{Ref: repo.Issue(own.IID), Title: own.Title, Body: own.Description})
	}
	return issues, nil
}
