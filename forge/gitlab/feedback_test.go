package gitlab_test

import (
	"strconv"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

func TestFeedback(t *testing.T) {
	run(t, "authors and anchors", func(w *world) {
		mr := w.mrs[0]
		w.fake.AddBot("deploy")
		id := mr.Comment("deploy", "bot")
		mr.Comment("zed", "deleted")
		w.fake.DeleteUser("zed")
		mr.Outdate(mr.CommentOn(forgetest.Writer, forgetest.Inline{Path: "a.go", Line: 12, Body: "outdated"}))
		mr.CommentOn(forgetest.Stranger, forgetest.Inline{Path: "a.go", Body: "file"})
		said := w.said()
		bot, old, file := said["bot"], said["outdated"], said["file"]
		w.expect("comments", len(said), 4)
		w.expect("bot", []any{bot.Author.Account, bot.Thread, bot.URL}, []any{forge.AccountBot, "", mr.URL() + "#note_" + strconv.Itoa(int(id))})
		w.expect("deleted", said["deleted"].Author.Deleted, true)
		w.expect("outdated", []any{old.Author.Access, old.Line, old.Outdated}, []any{forge.AccessWrite, 12, true})
		w.expect("file", []any{file.Author.Access, file.Line, file.Outdated}, []any{forge.AccessUnknown, 0, false})
	})
	run(t, "a verdict is a review with no body, and its words alone are not", func(w *world) {
		for _, verdict := range []forge.ReviewState{forge.ReviewChangesRequested, forge.ReviewApproved} {
			before := w.status().Fingerprint
			w.mrs[0].Review(forgetest.Writer, verdict, "")
			got := w.said()[string(verdict)]
			w.expect("review", []any{got.Surface, got.Author.Name, w.status().Fingerprint == before}, "[review ann false]")
		}
		w.mrs[0].Comment(forgetest.Stranger, "approved this merge request")
		w.expect("imitation", w.said()["approved this merge request"].Surface, forge.SurfaceConversation)
	})
	run(t, "a missing project is no answer about a member", func(w *world) {
		_, err := w.client.CanWrite(w.Context(), w.repo("acme/gone"), w.status().Author)
		w.expect("not found", forge.IsKind(err, forge.NotFound), true)
	})
	run(t, "only the newest are kept", func(w *world) {
		for i := range forge.MaxComments + 5 {
			w.mrs[0].Comment(forgetest.Writer, strconv.Itoa(i))
		}
		got := first(w, w.feedback())
		w.expect("kept, oldest, truncated", []any{len(got.Comments), got.Comments[0].Body, got.Truncated}, "[2000 5 true]")
	})
}
