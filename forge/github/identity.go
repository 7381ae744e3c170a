package github

import "context"

const viewerQuery = `query Viewer { viewer { login } }`

// CurrentUser asks through GraphQL, since that is the quota that polling spends.
func (c *client) CurrentUser(ctx context.Context) (string, error) {
	reply, err := c.query(ctx, viewerQuery, variables{})
	if err != nil {
		return "", err
	}
	viewer, err := decode[struct{ Login string }](c, reply, "viewer")
	return viewer.Login, err
}
