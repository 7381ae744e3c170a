package server

import (
	"context"

	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/session"
)

func wireEntry(e session.Entry) rpc.Entry { return rpc.Entry(e) }

func (c *connection) listInbox(_ context.Context, params rpc.ScopeParams) (rpc.Inbox, error) {
	entries, err := c.server.Service.Inbox(params.SessionID)
	return rpc.Inbox{Entries: convert(entries, wireEntry)}, err
}

func (c *connection) sendEntry(_ context.Context, params rpc.EntryParams) (rpc.Entry, error) {
	entry, err := c.server.Service.Send(params.ID)
	return wireEntry(entry), err
}

func (c *connection) dismissEntry(_ context.Context, params rpc.EntryParams) (rpc.Entry, error) {
	entry, err := c.server.Service.Dismiss(params.ID)
	return wireEntry(entry), err
}

func (c *connection) why(_ context.Context, params rpc.WhyParams) (rpc.Explanation, error) {
	why, err := c.client.Why(params.URL)
	return rpc.Explanation{
		Request: why.Request, Entries: convert(why.Entries, wireEntry), Notes: append([]string{}, why.Notes...),
		Writes: convert(why.Writes, func(w session.Write) rpc.Write { return rpc.Write(w) }),
	}, err
}

func (c *connection) pause(_ context.Context, params rpc.ScopeParams) error {
	return c.server.Service.SetPaused(params.SessionID, true)
}

func (c *connection) resume(_ context.Context, params rpc.ScopeParams) error {
	return c.server.Service.SetPaused(params.SessionID, false)
}
