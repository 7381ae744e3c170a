package github

import (
	"context"
	"io"
	"net/url"
	"regexp"

	"github.com/forgewatch/forgewatch/forge"
)

// actionsKey matches the key of a check that is a job of GitHub Actions, and captures the job's name.
var actionsKey = regexp.MustCompile(`(?s)^run github-actions \S* \S* (.*)`)

var _ forge.JobReader = (*client)(nil)

// FailedJobs asks nothing: a job of GitHub Actions is a check, under the same ID.
func (c *client) FailedJobs(_ context.Context, _ forge.Ref, check forge.Check) ([]forge.Job, error) {
	match := actionsKey.FindStringSubmatch(check.Key)
	if check.State != forge.CheckFailed || match == nil {
		return nil, nil
	}
	return []forge.Job{{Name: match[1], URL: check.URL, ID: check.RunID}}, nil
}

func (c *client) OpenLog(ctx context.Context, ref forge.Ref, job forge.Job) (io.ReadCloser, error) {
	root, err := c.conn.APIRoot(ctx)
	if err != nil {
		return nil, forge.AsError(err)
	}
	return c.conn.Download(ctx, root+c.restPath(ref.Repo, "/actions/jobs/"+url.PathEscape(job.ID)+"/logs"))
}
