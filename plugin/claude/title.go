package claude

import (
	"cmp"
	"context"
	"os"

	"github.com/forgewatch/forgewatch/rpc"
)

// retitle keeps the title that Claude Code generates. A session that has none
// yet is left alone for its first turn, so that a bare prefix does not take its place.
func (e *event) retitle(ctx context.Context, daemon *rpc.Client) error {
	shown := shownTitle(e.call.Dialer.Paths, e.SessionID)
	current := cmp.Or(e.Title, shown.read())
	if current == "" && !shown.exists() && generatesTitles() {
		return nil
	}
	title, err := daemon.Title(ctx, rpc.TitleParams{SessionID: e.SessionID, Title: current})
	if title != current {
		e.reply.Specific.Title = title
	}
	return err
}

// stopAwaitingTitle notes that a turn has passed in which a title could be generated.
func (e *event) stopAwaitingTitle() {
	if shown := shownTitle(e.call.Dialer.Paths, e.SessionID); !shown.exists() {
		shown.write("")
	}
}

func generatesTitles() bool { return os.Getenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC") == "" }
