package cli

import (
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestAWriteIsShownAsText(t *testing.T) {
	now := time.Now()
	for want, write := range map[string]rpc.Write{
		"update_labels  denied · add  [2Jx · 2 minutes ago · session s1\n  Why: no done\n": {
			SessionID: "s1", Time: now.Add(-2 * time.Minute), Tool: "update_labels", Summary: "add \x1b[2Jx", Verdict: "denied", Reason: "no\ndone",
		},
		"post_comment  done · comment · now · session s1\n  https://a.test/1#c2\n": {
			SessionID: "s1", Time: now, Tool: "post_comment", Summary: "comment", Verdict: "done", URL: "https://a.test/1#c2",
		},
	} {
		if got := writeBlock(write, paint.Plain, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
