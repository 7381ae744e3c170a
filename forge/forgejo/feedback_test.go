package forgejo_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

func TestFeedback(t *testing.T) {
	run(t, "a review submitted late is dated by its submission", 1, func(w *world) {
		id := w.pr.StartReview(forgetest.Writer, inline(12, "finding"))
		time.Sleep(time.Hour)
		w.pr.Submit(id, forge.ReviewChangesRequested, "body")
		said := w.said()
		w.expect("ages", []any{time.Since(said["body"].Published), time.Since(said["finding"].Published)}, "[0s 0s]")
		w.expect("review", []any{said["finding"].Review, said["finding"].Verdict}, []any{said["body"].ID, forge.ReviewChangesRequested})
	})
	run(t, "a reply is no part of the review that it is filed under", 1, func(w *world) {
		id := w.pr.CommentOn(forgetest.Me, inline(12, "question"))
		w.pr.Reply(id, forgetest.Stranger, "theirs")
		time.Sleep(time.Minute)
		w.pr.Reply(id, forgetest.Me, "mine")
		said := w.said()
		w.expect("reviews", said["theirs"].Review+said["mine"].Review, "")
		w.expect("author", said["theirs"].Author.Name, forgetest.Stranger)
	})
	run(t, "a resolved thread shows at once", 1, func(w *world) {
		id := w.pr.CommentOn(forgetest.Writer, inline(12, "old"))
		w.status()
		w.after(time.Minute)
		w.pr.Resolve(id)
		w.expect("resolved, unresolved", []any{w.said()["old"].Resolved, w.status().UnresolvedThreads}, "[true 0]")
		w.pr.CommentOn(forgetest.Writer, inline(12, "new"))
		w.expect("a new finding on that line", w.said()["new"].Resolved, false)
	})
	run(t, "a page of hidden drafts is not the last", 1, func(w *world) {
		for i := range 50 {
			w.pr.StartReview(fmt.Sprint("drafter", i), inline(1, "draft"))
		}
		w.pr.Review(forgetest.Writer, forge.ReviewCommented, "body")
		w.expect("comments", len(w.said()), 1)
	})
	run(t, "a part that fails is no shorter list", 1, func(w *world) {
		w.pr.CommentOn(forgetest.Writer, inline(12, "finding"))
		for _, part := range []string{"/reviews?", "/reviews/", "/issues/"} {
			w.fake.Fail(forgetest.Fault{Containing: part, Times: 1})
			w.expect(part, forge.IsKind(w.client.Feedback(w.Context(), w.refs)[0].Err, forge.Unavailable), true)
		}
	})
	run(t, "only the newest are kept", 1, func(w *world) {
		for i := range forge.MaxComments + 1 {
			w.pr.Comment(forgetest.Writer, fmt.Sprint(i))
		}
		got := w.client.Feedback(w.Context(), w.refs)[0].Value
		w.expect("truncated, first", []any{got.Truncated, len(got.Comments), got.Comments[0].Body}, "[true 2000 1]")
	})
	run(t, "a migrated comment is not its importer's", 1, func(w *world) {
		w.answer(map[string]string{"/issues/1/comments": `[{"id": 1, "body": "old", "user": {"id": 1, "login": "me"}, "original_author": "eve"}]`})
		author := w.said()["old"].Author
		w.expect("self, deleted", []bool{author.Self, author.Deleted}, "[false true]")
	})
	run(t, "a deleted account", 1, func(w *world) {
		w.pr.Comment(forgetest.Writer, "farewell")
		w.fake.DeleteUser(forgetest.Writer)
		author := w.said()["farewell"].Author
		w.expect("author", []any{author.Name, author.Deleted, author.Account == forge.AccountUnflagged, w.canWrite(author)}, "[Ghost true true no]")
	})
}

func TestCanWriteInAnOrganization(t *testing.T) {
	const (
		pushers = `{"id": 1, "units_map": {"repo.code": "write"}}`
		both    = `[` + pushers + `, {"id": 2, "units_map": {"repo.code": "read", "repo.issues": "write"}}]`
		ann     = `[{"id": 7, "login": "ann"}]`
		hidden  = ""
	)
	for _, test := range []struct{ name, permission, teams, pushers, readers, want string }{
		{"every team pushes", hidden, `[` + pushers + `]`, hidden, hidden, "yes"},
		{"in a team that pushes", hidden, both, ann, hidden, "yes"},
		{"in no team that reads", hidden, both, hidden, `[]`, "yes"},
		{"perhaps only a reader", hidden, both, `[]`, hidden, "unknown"},
		{"a reader, and perhaps more", hidden, both, hidden, ann, "unknown"},
		{"an administrator sees a writer", `{"permission": "write"}`, both, hidden, hidden, "yes"},
		{"an administrator sees a reader", `{"permission": "read"}`, both, hidden, hidden, "no"},
	} {
		run(t, test.name, 1, func(w *world) {
			w.answer(map[string]string{
				"/assignees": ann, "/permission": test.permission, "/teams": test.teams,
				"/teams/1/members": test.pushers, "/teams/2/members": test.readers,
			})
			w.expect("ann", w.canWrite(forge.Author{Name: "ann", ID: "7"}), test.want)
			w.expect("an earlier owner of her login", w.canWrite(forge.Author{Name: "ann", ID: "3"}), "no")
		})
	}
}

func TestLines(t *testing.T) {
	const hunk = "@@ -7,3 +20,9 @@ func f()\n a\n-b\n+c\n+d"
	for _, test := range []struct {
		name, side, hunk string
		want             int
	}{
		{"moved by a later commit", "position", hunk, 22},
		{"removed", "original_position", "@@ -7,3 +20 @@\n a\n-b\n", 8},
		{"no hunk", "position", "", 12},
		{"a miscounted hunk", "position", "@@ -1,1 +0,4 @@\n\\ No newline at end of file\n+a", 12},
	} {
		run(t, test.name, 1, func(w *world) {
			id := w.pr.Review(forgetest.Writer, forge.ReviewCommented, "", inline(12, "x"))
			w.answer(map[string]string{
				fmt.Sprintf("/reviews/%d/comments", id): fmt.Sprintf(`[{"id": 1, "body": "x", %q: 12, "diff_hunk": %q}]`, test.side, test.hunk),
			})
			w.expect("line, outdated", []any{w.said()["x"].Line, w.said()["x"].Outdated}, []any{test.want, false})
			w.pr.Push()
			w.expect("outdated after a push", w.said()["x"].Outdated, true)
		})
	}
}
