package forgejo_test

import (
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

// reply answers the comment with one body, and returns the new comment.
func (w *world) reply(to, body string) forge.Comment {
	w.Helper()
	commenter, _ := w.client.(forge.Commenter)
	url, err := commenter.PostComment(w.Context(), w.refs[0], body, new(w.said()[to]))
	posted := w.said()[body]
	w.expect("URL, error", []any{url, err}, []any{posted.URL, nil})
	return posted
}

func TestReplies(t *testing.T) {
	run(t, "to an outdated line go to the conversation", 1, func(w *world) {
		w.pr.CommentOn(forgetest.Writer, inline(3, "question"))
		w.pr.Push()
		w.expect("surface", w.reply("question", "answer").Surface, forge.SurfaceConversation)
	})
	run(t, "are unresolved once a reviewer answers them", 1, func(w *world) {
		w.pr.Resolve(w.pr.CommentOn(forgetest.Writer, inline(3, "question")))
		w.reply("question", "answer")
		w.expect("before", w.status().UnresolvedThreads, 0)
		w.pr.Reply(w.pr.Comments()[1].ID, forgetest.Writer, "not so")
		w.expect("after", []any{w.status().UnresolvedThreads, w.said()["not so"].Resolved}, "[1 false]")
	})
}
