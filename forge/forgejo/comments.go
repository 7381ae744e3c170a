package forgejo

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/rest"
)

var _ forge.Commenter = (*client)(nil)

func (c *client) Comments(ctx context.Context, ref forge.Ref) ([]forge.Comment, error) {
	viewer, err := c.self(ctx)
	if err != nil {
		return nil, err
	}
	if ref.IsIssue {
		item, err := c.issue(ctx, ref)
		if err != nil {
			return nil, err
		}
		if item.Pull == nil {
			conversation, _, err := c.conversation(ctx, ref, viewer)
			return newest(conversation), err
		}
	}
	feedback, err := c.feedback(ctx, ref.Repo.Request(ref.Number), viewer)
	return feedback.Comments, err
}

func (c *client) PostComment(ctx context.Context, ref forge.Ref, body string, replyTo *forge.Comment) (string, error) {
	// For a missing item the server answers 500, which would leave the write in doubt.
	if _, err := c.issue(ctx, ref); err != nil {
		return "", rest.Unsent(err)
	}
	// A review is made on the present diff, where an outdated line may be other code.
	if replyTo != nil && replyTo.Surface == forge.SurfaceInline && replyTo.Line > 0 && !replyTo.Outdated {
		drafting, err := c.hasPendingReview(ctx, ref)
		if err != nil {
			return "", rest.Unsent(err)
		}
		if !drafting { // A new review would submit that one.
			return c.postOnLine(ctx, ref, body, *replyTo)
		}
	}
	return c.api.WriteComment(ctx, http.MethodPost, issuePath(ref)+"/comments", body)
}

func (c *client) hasPendingReview(ctx context.Context, ref forge.Ref) (bool, error) {
	viewer, err := c.self(ctx)
	if err != nil {
		return false, err
	}
	reviews, err := list[review](ctx, c, pullPath(ref)+"/reviews")
	return slices.ContainsFunc(reviews, func(r review) bool { return r.State == statePending && r.User.ID == viewer.ID }), err
}

// postOnLine is the API's only way into a thread: a review with one comment on its line.
func (c *client) postOnLine(ctx context.Context, ref forge.Ref, body string, beside forge.Comment) (string, error) {
	side := "new_position"
	if onRemovedLine(beside.Thread) {
		side = "old_position"
	}
	input := map[string]any{"event": "COMMENT", "comments": []map[string]any{{"path": beside.Path, side: beside.Line, "body": body}}}
	var posted review
	if err := c.api.Write(ctx, http.MethodPost, pullPath(ref)+"/reviews", input, &posted); err != nil {
		return "", err
	}
	read, err := c.inlineComments(ctx, ref, posted)
	if err != nil || len(read.comments) == 0 {
		return "", c.api.Nonsense("a review whose comment could not be read back")
	}
	return read.comments[0].convert(ref, forge.SurfaceInline, user{}).URL, nil
}

func (c *client) EditComment(ctx context.Context, ref forge.Ref, comment forge.Comment, body string) error {
	id, isComment := strings.CutPrefix(comment.ID, commentPrefix)
	if !isComment {
		return &forge.Error{
			Kind: forge.Rejected, Message: c.conn.Server().Host() + " has no API to edit a review's body", Remedy: "post a new comment",
		}
	}
	_, err := c.api.WriteComment(ctx, http.MethodPatch, fmt.Sprintf("/repos/%s/issues/comments/%s", ref.Repo.Path, id), body)
	return err
}
