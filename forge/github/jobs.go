package github

import (
	"context"
	"io"
	"net/url"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// actionsKey begins the key of each check that is a job of GitHub Actions.
const actionsKey = "run github-actions "

var _ forge.JobReader = (*client)(nil)

// FailedJobs asks nothing: a job of GitHub Actions is a check, under the same ID.
func (c *client) FailedJobs(_ context.Context, _ forge.Ref, check forge.Check) ([]forge.Job, error) {
	if check.State != forge.CheckFailed || !strings.HasPrefix(check.Key, actionsKey) {
		return nil, nil
	}
	return []forge.Job{{Name: check.Name, URL: check.URL, ID: check.RunID}}, nil
}

func (c *client) OpenLog(ctx context.Context, ref forge.Ref, job forge.Job) (io.ReadCloser, error) {
	root, err := c.conn.APIRoot(ctx)
	if err != nil {
		return nil, forge.AsError(err)
	}
	return c.conn.Download(ctx, root+c.restPath(ref.Repo, "/actions/jobs/"+url.PathEscape(job.ID)+"/logs"))
}
