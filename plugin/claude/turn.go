package claude

import (
	"context"
	"strings"

	"github.com/forgewatch/forgewatch/rpc"
)

// byPerson tells a prompt from what Claude Code submits itself, as for a
// background task or a schedule. It may leave out the source.
func (e *event) byPerson() bool {
	return (e.Source == "" || e.Source == "user" || e.Source == "sdk") && !strings.HasPrefix(e.Prompt, notification)
}

// reportTurn tells the daemon who began the turn, on which the turn's rights depend.
func (e *event) reportTurn(ctx context.Context, what, deliveryID string) (*rpc.Client, error) {
	e.missedTurn().write(what + " " + deliveryID)
	daemon, err := e.report(ctx, what, deliveryID)
	if err == nil {
		e.missedTurn().forget()
	}
	return daemon, err
}

// reportMissedTurn makes up for a report that did not get through. Otherwise a
// write would be judged by the rights of the turn before.
func (e *event) reportMissedTurn(ctx context.Context) error {
	what, deliveryID, missed := strings.Cut(e.missedTurn().read(), " ")
	if !missed {
		return nil
	}
	daemon, err := e.call.Daemon(ctx, "")
	if err != nil {
		return err
	}
	// No directory is given, since this may be a subagent's.
	err = daemon.UpdateSession(ctx, rpc.SessionUpdate{SessionID: e.SessionID, Event: what, DeliveryID: deliveryID})
	if err == nil {
		e.missedTurn().forget()
	}
	return err
}
