package dashboard

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/forgewatch/forgewatch/rpc"
)

// mail is the feedback of the selected session.
type mail struct {
	sessionID string
	// inbox has what is held first, and delivered the newest first.
	inbox, delivered []rpc.Entry
	// shown is the place in inbox of the entry whose text is in the pane.
	shown int
	err   error
	// asked and read number the readings, so that a late one is dropped.
	asked, read int
}

type mailRead struct {
	number           int
	inbox, delivered []rpc.Entry
	sessionID        string
	err              error
}

func (m mail) entry() (rpc.Entry, bool) {
	if len(m.inbox) == 0 {
		return rpc.Entry{}, false
	}
	return m.inbox[m.shown], true
}

func (m *model) readMail() tea.Cmd {
	session := m.roster.current()
	if session == nil {
		return nil
	}
	m.mail.asked++
	msg, requests := mailRead{number: m.mail.asked, sessionID: session.SessionID}, session.Snapshot.Requests
	return m.call(answerTimeout, func(ctx context.Context, daemon Daemon) tea.Msg {
		var inbox []rpc.Entry
		if inbox, msg.err = daemon.Inbox(ctx, msg.sessionID); msg.err != nil {
			return msg
		}
		msg.inbox = slices.Concat(
			slices.DeleteFunc(slices.Clone(inbox), func(e rpc.Entry) bool { return !isHeld(e) }),
			slices.DeleteFunc(slices.Clone(inbox), isHeld),
		)
		for _, request := range requests {
			explanation, err := daemon.Why(ctx, request.URL)
			if err != nil {
				msg.err = err
			}
			for _, entry := range explanation.Entries {
				if entry.SessionID == msg.sessionID && entry.State == "sent" {
					msg.delivered = append(msg.delivered, entry)
				}
			}
		}
		slices.SortStableFunc(msg.delivered, func(a, b rpc.Entry) int { return b.Decided.Compare(a.Decided) })
		return msg
	})
}

func (m *model) onMail(msg mailRead) {
	if msg.sessionID != m.mail.sessionID || msg.number <= m.mail.read || msg.err != nil && !refused(msg.err) {
		return
	}
	before, had := m.mail.entry()
	place := slices.IndexFunc(msg.inbox, func(e rpc.Entry) bool { return e.ID == before.ID })
	m.mail.inbox, m.mail.delivered, m.mail.err = msg.inbox, msg.delivered, msg.err
	m.mail.read, m.mail.shown = msg.number, max(place, 0)
	if place >= 0 || !had && len(msg.inbox) == 0 {
		return
	}
	// Another text is in the pane, to be read from its start.
	if m.page == listPage || m.page == detailPage {
		m.scroll = 0
	}
	if m.question != nil {
		m.question = nil
		m.tell("warning", "That feedback changed or left the inbox, so nothing was done.")
	}
}

func isHeld(entry rpc.Entry) bool { return entry.State == "held" }

// refused tells the daemon's refusal from a lost connection, which shows as stale.
func refused(err error) bool {
	_, ok := errors.AsType[*rpc.Error](err)
	return ok
}
