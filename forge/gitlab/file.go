package gitlab

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	api "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/forgewatch/forgewatch/forge"
)

var _ forge.FileReader = (*client)(nil)

func (c *client) ReadFile(ctx context.Context, repo forge.Repo, path string) ([]byte, error) {
	fail := func(kind forge.ErrorKind, problem string) ([]byte, error) {
		return nil, &forge.Error{Kind: kind, Message: fmt.Sprintf("%s in %s %s", path, repo.Path, problem)}
	}
	p, err := c.presentProject(ctx, repo)
	if forge.IsKind(err, forge.NotFound) {
		return fail(forge.Forbidden, "cannot be read, as your login does not see the project")
	}
	if err != nil {
		return nil, err
	}
	content, err := c.startOf(ctx, p.restPath()+"/repository/files/"+api.PathEscape(path)+"/raw?ref=HEAD", forge.MaxFileBytes+1)
	switch {
	case len(content) > forge.MaxFileBytes:
		return fail(forge.Rejected, fmt.Sprintf("is larger than %d KiB", forge.MaxFileBytes>>10))
	case !forge.IsKind(err, forge.NotFound):
		return content, err
	case p.empty || strings.Contains(err.Error(), "(404 File Not Found)"):
		return fail(forge.NotFound, "does not exist")
	default: // "404 Commit Not Found" is also the answer while the repository's storage is down.
		return fail(forge.Unavailable, "cannot be read: "+forge.AsError(err).Message)
	}
}

// startOf reads no more of a reply than limit, where the library would read all.
func (c *client) startOf(ctx context.Context, path string, limit int64) ([]byte, error) {
	root, err := c.conn.APIRoot(ctx)
	if err != nil {
		return nil, forge.AsError(err)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, root+path, nil)
	if err != nil {
		return nil, forge.AsError(err)
	}
	resp, err := c.conn.HTTPClient().Do(req)
	if err != nil {
		return nil, forge.AsError(err)
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return nil, c.nonsense("a reply that is not the file")
	}
	content, err := io.ReadAll(io.LimitReader(resp.Body, limit))
	if err != nil {
		return nil, forge.AsError(err)
	}
	return content, nil
}
