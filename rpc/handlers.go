package rpc

import (
	"context"

	"github.com/forgewatch/forgewatch/rpc/internal/wire"
)

// Handlers receives what the daemon sends. Each is optional, and may call the
// [Client].
//
// Notifications are handled one at a time, in order, and whatever follows one
// waits for its handler, so that should return soon. Host calls run beside each
// other and beside later notifications, with a context that ends with the connection.
type Handlers struct {
	TargetChanged func(TargetChanged)
	Status        func(StatusChanged)
	Notice        func(Notice)
	// ToolsChanged is called on agent hosts.
	ToolsChanged func(ToolsChanged)
	// SessionChanged is called once [Client.WatchSessions] has been.
	SessionChanged func(SessionChanged)

	// Session describes one of the host's sessions, or returns nil if it is gone.
	Session func(ctx context.Context, sessionID string) (*HostSession, error)
	// Rename sets a session's title.
	Rename func(context.Context, Rename) error
	// Deliver returns nil once the message is queued, or if its ID was before.
	Deliver func(context.Context, Delivery) error
}

func (h Handlers) methods() map[string]wire.Method {
	methods := map[string]wire.Method{
		EventTargetChanged: notified(h.TargetChanged),
		EventStatus:        notified(h.Status),
		EventNotice:        notified(h.Notice),
		EventToolsChanged:  notified(h.ToolsChanged),
		EventSession:       notified(h.SessionChanged),
	}
	if h.Session != nil {
		describe := func(ctx context.Context, params SessionParams) (*HostSession, error) {
			return h.Session(ctx, params.SessionID)
		}
		methods[MethodHostSession] = wire.Method{Handle: wire.Typed(describe), Order: wire.Slow}
	}
	if h.Rename != nil {
		methods[MethodHostRename] = wire.Method{Handle: wire.Action(h.Rename), Order: wire.Slow}
	}
	if h.Deliver != nil {
		methods[MethodHostDeliver] = wire.Method{Handle: wire.Action(h.Deliver), Order: wire.Slow}
	}
	return methods
}

func notified[P any](handle func(P)) wire.Method {
	return wire.Method{Handle: wire.Action(func(_ context.Context, params P) error {
		if handle != nil {
			handle(params)
		}
		return nil
	})}
}
