package gitlab

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/rest"
)

var _ forge.Commenter = (*client)(nil)

func (c *client) Comments(ctx context.Context, ref forge.Ref) ([]forge.Comment, error) {
	p, err := c.presentProject(ctx, ref.Repo)
	if err != nil {
		return nil, err
	}
	item, me, err := c.allNotes(ctx, p.path, ref)
	if err != nil {
		return nil, err
	}
	return item.comments(ref, me), nil
}

func (c *client) allNotes(ctx context.Context, path string, ref forge.Ref) (itemNotes, user, error) {
	item, me, err := c.notesBefore(ctx, path, ref, nil, maxPageSize)
	if forge.IsKind(err, forge.TooLarge) {
		item, me, err = c.notesBefore(ctx, path, ref, nil, 1)
	}
	switch {
	case err != nil:
	case item.Notes == nil:
		err = forge.Missing(ref)
	default:
		err = c.extendNotes(ctx, path, ref, item.Notes)
	}
	return item, me, err
}

func (c *client) PostComment(ctx context.Context, ref forge.Ref, body string, replyTo *forge.Comment) (string, error) {
	p, err := c.presentProject(ctx, ref.Repo)
	if err != nil {
		return "", rest.Unsent(err)
	}
	path := p.itemPath(ref)
	if replyTo != nil && replyTo.Surface != forge.SurfaceReview { // A verdict takes no reply.
		id, err := c.discussionOf(ctx, p, ref, *replyTo)
		if err != nil {
			return "", rest.Unsent(err)
		}
		path += "/discussions/" + url.PathEscape(id)
	}
	id, err := c.writeNote(ctx, http.MethodPost, path+"/notes", body)
	if err != nil {
		return "", err
	}
	return noteURL(ref, id), nil
}

// discussionOf also finds that of a note with no reply yet. Joining it is what
// keeps a reply to an internal note internal, so nothing may stand in for it.
func (c *client) discussionOf(ctx context.Context, p project, ref forge.Ref, comment forge.Comment) (string, error) {
	if comment.Thread != "" {
		return comment.Thread, nil
	}
	item, _, err := c.allNotes(ctx, p.path, ref)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(item.Notes.Nodes, func(n note) bool { return localID(n.ID) == comment.ID && n.Discussion.ID != "" })
	if i < 0 {
		return "", &forge.Error{Kind: forge.NotFound, Message: "the comment to reply to is no longer on " + ref.Short()}
	}
	return localID(item.Notes.Nodes[i].Discussion.ID), nil
}

func (c *client) EditComment(ctx context.Context, ref forge.Ref, comment forge.Comment, body string) error {
	if comment.Surface == forge.SurfaceReview {
		return &forge.Error{Kind: forge.Rejected, Message: "a verdict on GitLab has no text to edit", Remedy: "post a comment instead"}
	}
	p, err := c.presentProject(ctx, ref.Repo)
	if err != nil {
		return rest.Unsent(err)
	}
	id, err := c.writeNote(ctx, http.MethodPut, p.itemPath(ref)+"/notes/"+url.PathEscape(comment.ID), body)
	if err == nil && id != comment.ID {
		return c.nonsense("a reply about another comment")
	}
	return err
}

func (c *client) writeNote(ctx context.Context, method, path, body string) (id string, err error) {
	var reply struct{ ID int64 }
	if err = c.rest().Write(ctx, method, path, map[string]string{"body": inert(body)}, &reply); err == nil && reply.ID <= 0 {
		err = c.nonsense("a reply without the comment")
	}
	return strconv.FormatInt(reply.ID, 10), err
}
