package forgejo

import "context"

// CurrentUser passes by the cached viewer, whose token may since have been revoked.
func (c *client) CurrentUser(ctx context.Context) (string, error) {
	var me user
	_, err := c.get(ctx, "/user", &me)
	if err == nil && me.ID == 0 {
		err = c.api.Nonsense("an incomplete reply")
	}
	return me.Login, err
}
