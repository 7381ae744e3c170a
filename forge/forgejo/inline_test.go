package forgejo_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge/forgetest"
)

func TestManyReviews(t *testing.T) {
	review := func(w *world) (ids []forgetest.ID) {
		for i := range 100 {
			ids = append(ids, w.pr.CommentOn(forgetest.Writer, inline(i+1, fmt.Sprint("finding ", i))))
		}
		return ids
	}
	run(t, "what is recent is fresh, and the rest is read in turns", 1, func(w *world) {
		ids := review(w)
		w.said()
		w.pr.Reply(ids[0], forgetest.Writer, "a reply")
		w.pr.Resolve(ids[99])
		w.fake.ResetStats()
		said := w.said()
		w.expect("reply, resolved, requests", []any{said["a reply"].Body, said["finding 99"].Resolved, w.fake.Stats().Requests}, "[a reply true 45]")
		for i, id := range ids {
			w.pr.Edit(id, fmt.Sprint("edit ", i))
		}
		for range 4 {
			time.Sleep(time.Minute)
			said = w.said()
		}
		for i := range ids {
			w.expect("body", said[fmt.Sprint("edit ", i)].Body, fmt.Sprint("edit ", i))
		}
	})
	run(t, "a reading that fails is taken up where it stopped", 1, func(w *world) {
		ids := review(w)
		w.fake.Fail(forgetest.Fault{Status: 503, Times: 1, Containing: fmt.Sprintf("/reviews/%d/", ids[90]-1)})
		w.expect("failed", w.client.Feedback(w.Context(), w.refs)[0].Err != nil, true)
		w.fake.ResetStats()
		w.expect("last, requests", []any{w.said()["finding 99"].Line, w.fake.Stats().Requests}, "[100 54]")
	})
}
