package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/paging"
)

const notesFragment = `
fragment Notes on NoteConnection {
  pageInfo { hasPreviousPage startCursor }
  nodes {
    id body createdAt system maxAccessLevelOfAuthor author { ...Person }
    discussion { id resolvable resolved }
    position { filePath newLine oldLine diffRefs { headSha } }
  }
}` + personFragment

var feedbackQuery = listQuery{
	name: "Feedback", size: 5, filter: "iids", complexity: 53,
	fragments: `
fragment Fields on MergeRequest { iid diffHeadSha notes(last: 100) { ...Notes } }` + notesFragment,
}

const earlierNotesQuery = `query Notes($path: ID!, $iid: String!, $cursor: String!) {
  currentUser { id }
  project(fullPath: $path) { mergeRequest(iid: $iid) { notes(last: 100, before: $cursor) { ...Notes } } }
}` + notesFragment

// verdicts are the system notes that end a review. GitLab does not translate them.
var verdicts = map[string]forge.ReviewState{
	"approved this merge request": forge.ReviewApproved, "requested changes": forge.ReviewChangesRequested,
}

type requestNotes struct {
	numbered
	DiffHeadSha string
	Notes       *paging.Page[note]
}

// note may be an internal one. Those are feedback like any other: GitLab shows
// them only to a login that may read them.
type note struct {
	ID, Body, MaxAccessLevelOfAuthor string
	CreatedAt                        time.Time
	System                           bool
	Author                           user
	Discussion                       discussion
	Position                         *struct {
		FilePath         string
		NewLine, OldLine int
		DiffRefs         struct{ HeadSha string }
	}
}

type discussion struct {
	ID                   string
	Resolvable, Resolved bool
}

func (c *client) Feedback(ctx context.Context, refs []forge.Ref) []forge.Result[forge.Feedback] {
	return fetchRequests(ctx, c, feedbackQuery, refs, func(ref forge.Ref, mr requestNotes, me user) (forge.Feedback, error) {
		if mr.Notes == nil {
			return forge.Feedback{}, c.nonsense("an incomplete reply")
		}
		if err := mr.Notes.Extend(c.conn.Server(), func(cursor string) (*paging.Page[note], error) {
			return c.earlierNotes(ctx, ref.Repo, mr.IID, cursor)
		}); err != nil {
			return forge.Feedback{}, err
		}
		feedback := forge.Feedback{Truncated: mr.Notes.HasMore()}
		for _, n := range mr.Notes.Nodes {
			if n.ID != "" && (!n.System || verdicts[n.Body] != "") {
				feedback.Comments = append(feedback.Comments, n.comment(ref, mr.DiffHeadSha, me))
			}
		}
		return feedback, nil
	})
}

func (c *client) earlierNotes(ctx context.Context, repo forge.Repo, iid, cursor string) (*paging.Page[note], error) {
	reply, err := c.query(ctx, earlierNotesQuery, map[string]any{"path": c.presentPath(repo), "iid": iid, "cursor": cursor})
	if err != nil {
		return nil, err
	}
	if len(reply.Errors) > 0 {
		return nil, c.explain(reply.Errors[0])
	}
	var project struct{ MergeRequest requestNotes }
	if json.Unmarshal(reply.Data["project"], &project) != nil || project.MergeRequest.Notes == nil {
		return nil, c.nonsense("a list that vanished between two pages")
	}
	return project.MergeRequest.Notes, nil
}

func (n note) comment(ref forge.Ref, head string, me user) forge.Comment {
	comment := forge.Comment{
		ID: localID(n.ID), Surface: forge.SurfaceConversation, URL: ref.URL + "#note_" + localID(n.ID),
		Author: n.Author.author(me), Body: n.Body, Published: n.CreatedAt,
	}
	comment.Author.Access = roles[n.MaxAccessLevelOfAuthor]
	if n.System {
		comment.Surface, comment.Verdict, comment.Body = forge.SurfaceReview, verdicts[n.Body], ""
		return comment
	}
	if n.Discussion.Resolvable {
		comment.Thread, comment.Resolved = localID(n.Discussion.ID), n.Discussion.Resolved
	}
	if at := n.Position; at != nil {
		comment.Surface, comment.Path, comment.Line = forge.SurfaceInline, at.FilePath, cmp.Or(at.NewLine, at.OldLine)
		// GitLab moves a note to each new head for as long as its line survives.
		comment.Outdated = at.DiffRefs.HeadSha != head
	}
	return comment
}
