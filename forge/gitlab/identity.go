package gitlab

import "context"

const identityQuery = `query Identity { currentUser { id username } }`

// CurrentUser implements [forge.Identifier].
func (c *client) CurrentUser(ctx context.Context) (string, error) {
	reply, err := c.query(ctx, identityQuery, nil)
	return reply.me.Username, err
}
