package gitlab

import (
	"context"
	"fmt"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/rest"
)

const (
	restRoot    = "/api/v4"
	writeRights = "check that your role in this project allows it, and that your token has the scope api"
)

// rest is for writes: the library would follow a redirect with a GET, and report success.
func (c *client) rest() rest.API {
	return rest.API{Conn: c.conn, Accept: "application/json", WriteRights: writeRights}
}

// presentProject finds what has a path right now.
func (c *client) presentProject(ctx context.Context, repo forge.Repo) (project, error) {
	if strings.HasPrefix(repo.Path, "groups/") {
		return project{}, &forge.Error{
			Kind: forge.Rejected, Message: repo.Path + " is a group, and forgewatch writes only to projects", Remedy: "make the change on GitLab",
		}
	}
	c.projects.Delete(repo.Path)
	return c.project(ctx, repo)
}

// restPath goes by ID, as GitLab takes no write at a project's former path.
func (p project) restPath() string { return fmt.Sprintf("%s/projects/%d", restRoot, p.id) }

// itemPath counts a project's work items as issues, as the REST API does.
func (p project) itemPath(ref forge.Ref) string {
	if ref.IsIssue {
		return fmt.Sprintf("%s/issues/%d", p.restPath(), ref.Number)
	}
	return fmt.Sprintf("%s/merge_requests/%d", p.restPath(), ref.Number)
}
