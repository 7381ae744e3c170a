package claude

import (
	"context"
	"errors"

	"github.com/forgewatch/forgewatch/plugin/internal/delivered"
	"github.com/forgewatch/forgewatch/rpc"
)

// statusWake makes Claude Code queue the hook's stderr as a turn.
const statusWake = 2

// wake hands Claude Code the message that should start a turn. The message is
// acknowledged only when it comes back as a prompt.
func (e *event) wake(ctx context.Context) error {
	if headless() {
		return nil
	}
	daemon, err := e.call.Daemon(ctx, e.Directory)
	if err != nil {
		return err
	}
	message, err := e.claim(ctx, daemon, true)
	// Behind a long tool or a permission prompt, a claim lapses while its message is still queued.
	if message.ID == "" || message.ID == e.handover().read() {
		return err
	}
	e.status, e.call.AfterOutput = statusWake, func(context.Context) { e.handover().write(message.ID) }
	_, err = e.call.Stderr.Write([]byte(wake{id: message.ID, sessionID: e.SessionID}.word(message.Text)))
	return err
}

// woken acknowledges a wake as it enters the conversation, unless it is a
// repeat or was queued before /clear or /resume.
func (e *event) woken(ctx context.Context, w wake) error {
	paths := e.call.Dialer.Paths
	switch {
	case w.sessionID != e.SessionID:
		e.turnAway(w, "forgewatch: this feedback waits for the conversation that it belongs to.")
		return nil
	case delivered.Has(paths, w.id):
		e.turnAway(w, "forgewatch: the agent already has this feedback.")
		return nil
	}
	remembered := delivered.Remember(paths, w.id)
	daemon, err := e.reportTurn(ctx, rpc.SessionWoken, w.id)
	if err == nil {
		err = e.retitle(ctx, daemon)
	}
	return errors.Join(remembered, err)
}

// turnAway blocks a prompt that is a wake and nothing else. A person may have pasted one.
func (e *event) turnAway(w wake, reason string) {
	if w.alone {
		e.reply.Decision, e.reply.Reason, e.reply.Specific.HidePrompt = "block", reason, true
	}
}

// joinTurn adds the message that is waiting to a person's prompt.
func (e *event) joinTurn(ctx context.Context, daemon *rpc.Client) error {
	message, err := e.claim(ctx, daemon, false)
	if message.ID == "" {
		return err
	}
	e.reply.Specific.Context = message.Text
	// The later steps stand in for each other, and with none the message only comes again.
	e.call.AfterOutput = func(ctx context.Context) {
		_ = delivered.Remember(e.call.Dialer.Paths, message.ID)
		e.handover().write(message.ID)
		_ = daemon.Acknowledge(ctx, message.ID)
	}
	return nil
}

// claim returns the message that is due, if the agent has not had it. A session has one at a time.
func (e *event) claim(ctx context.Context, daemon *rpc.Client, wake bool) (rpc.Delivery, error) {
	messages, err := daemon.Claim(ctx, rpc.ClaimParams{SessionID: e.SessionID, Wake: wake})
	switch {
	case len(messages) == 0:
		return rpc.Delivery{}, err
	case delivered.Has(e.call.Dialer.Paths, messages[0].ID):
		return rpc.Delivery{}, daemon.Acknowledge(ctx, messages[0].ID)
	default:
		return messages[0], nil
	}
}

// settle closes the last handover between turns. If the message arrived, the
// daemon may have missed that; if not, it may be handed over again.
func (e *event) settle(ctx context.Context, daemon *rpc.Client) error {
	if id := e.handover().read(); id != "" && delivered.Has(e.call.Dialer.Paths, id) {
		if err := daemon.Acknowledge(ctx, id); err != nil {
			return err
		}
	}
	e.handover().forget()
	return nil
}
