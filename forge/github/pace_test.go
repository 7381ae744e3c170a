package github_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge"
)

func TestWritesAreSpaced(t *testing.T) {
	post := func(ctx context.Context, w *world) error {
		commenter, _ := w.client.(forge.Commenter)
		_, err := commenter.PostComment(ctx, w.refs[0], "text", nil)
		return err
	}
	run(t, "a second apart, while reads do not wait", 1, func(w *world) {
		start := time.Now()
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() { w.expect("error", post(w.Context(), w), nil) })
		}
		w.expect("a read's failures, time", []any{failures(w.statuses()), time.Since(start)}, []any{kinds{}, "0s"})
		group.Wait()
		w.expect("writes, time", []any{len(w.fake.Writes()), time.Since(start)}, "[4 3s]")
	})
	run(t, "one that gives up waiting is not sent", 1, func(w *world) {
		w.expect("error", post(w.Context(), w), nil)
		ctx, cancel := context.WithTimeout(w.Context(), time.Millisecond)
		defer cancel()
		w.expect("rejected", forge.IsKind(post(ctx, w), forge.Rejected), true)
		w.expect("writes", len(w.fake.Writes()), 1)
	})
}
