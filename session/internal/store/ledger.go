package store

import (
	"time"

	"github.com/forgewatch/forgewatch/session/internal/feedback"
)

const itemColumns = "request, id, kind, state, reason, digest, entered, changed, ripe, message_id, content"

func itemFields(it *feedback.Item) []any {
	return []any{
		&it.Request, &it.ID, &it.Kind, &it.State, &it.Reason, &it.Digest,
		instant{&it.Entered},
		instant{&it.Changed},
		&it.Ripe, &it.Message,
		document{&it.Content},
	}
}

func (r reader) items(condition string, args ...any) ([]feedback.Item, error) {
	return collect(r, itemFields, "SELECT "+itemColumns+" FROM items WHERE "+condition, args...)
}

// Ledger returns all items of a session and pull request.
func (r reader) Ledger(sessionID, request string) ([]feedback.Item, error) {
	return r.items("session_id = ? AND request = ?", sessionID, request)
}

// PutItems adds or updates items.
func (t *Tx) PutItems(sessionID string, items ...feedback.Item) {
	for _, item := range items {
		t.upsert("items", "session_id, "+itemColumns, append([]any{sessionID}, itemFields(&item)...))
	}
}

// Message is a frozen message that its host has not confirmed.
type Message struct {
	feedback.Message
	NextAttempt time.Time
	LastError   string
}

const messageColumns = "id, text, summary, next_attempt, last_error"

func (m *Message) fields() []any {
	return []any{&m.ID, &m.Text, &m.Summary, instant{&m.NextAttempt}, &m.LastError}
}

// PutMessage adds or replaces a session's frozen message.
func (t *Tx) PutMessage(sessionID string, m Message) {
	t.upsert("messages", "session_id, "+messageColumns, append([]any{sessionID}, m.fields()...))
}

// DeleteMessage removes a session's frozen message.
func (t *Tx) DeleteMessage(sessionID string) {
	t.exec("DELETE FROM messages WHERE session_id = ?", sessionID)
}

// Outbox is all that is on its way to one session.
type Outbox struct {
	// Message has no ID if none is frozen.
	Message Message
	// Carried are the message's items, in whatever state they now are.
	Carried []feedback.Item
	// Waiting are the items in no message yet.
	Waiting []feedback.Item
}

// Outbox returns a session's outbox.
func (r reader) Outbox(sessionID string) (Outbox, error) {
	var outbox Outbox
	messages, err := collect(r, (*Message).fields, "SELECT "+messageColumns+" FROM messages WHERE session_id = ?", sessionID)
	if err != nil {
		return outbox, err
	}
	if len(messages) > 0 {
		outbox.Message = messages[0]
		if outbox.Carried, err = r.items("message_id = ?", outbox.Message.ID); err != nil {
			return outbox, err
		}
	}
	outbox.Waiting, err = r.items("session_id = ? AND state = ? AND +message_id = ''", sessionID, feedback.Waiting)
	return outbox, err
}
