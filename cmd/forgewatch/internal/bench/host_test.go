//go:build realprograms && linux

package bench

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/rpc"
)

// host is an agent host that keeps a connection, and answers at once.
type host struct {
	*rpc.Client
	b *testing.B
	// sessions holds an rpc.HostSession by ID.
	sessions   sync.Map
	deliveries chan delivery
}

type delivery struct {
	rpc.Delivery
	at time.Time
}

func newHost(r *rig) *host {
	h := &host{b: r.b, deliveries: make(chan delivery, 100)}
	h.Client = r.dial(rpc.InitializeParams{Client: "bench", Host: &rpc.HostInfo{Name: "bench"}}, rpc.Handlers{
		Session: func(_ context.Context, id string) (*rpc.HostSession, error) { return h.session(id), nil },
		Rename: func(_ context.Context, rename rpc.Rename) error {
			h.sessions.Store(rename.SessionID, rpc.HostSession{Directory: h.session(rename.SessionID).Directory, Title: rename.Title})
			return nil
		},
		Deliver: func(ctx context.Context, message rpc.Delivery) error {
			select {
			case h.deliveries <- delivery{message, time.Now()}:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		},
	})
	return h
}

func (h *host) session(id string) *rpc.HostSession {
	stored, _ := h.sessions.Load(id)
	if session, ok := stored.(rpc.HostSession); ok {
		return &session
	}
	return nil
}

// find returns a session as the daemon knows it.
func (h *host) find(id string) rpc.Session {
	h.b.Helper()
	session, err := h.FindSession(h.b.Context(), id)
	must(h.b, err)
	return session
}

func (h *host) open(id, directory string, targets []string) {
	const title = "Make uploads survive a slow network"
	h.sessions.Store(id, rpc.HostSession{Directory: directory, Title: title})
	must(h.b, h.UpdateSession(h.b.Context(), rpc.SessionUpdate{SessionID: id, Event: rpc.SessionPrompted, Directory: directory, Title: title}))
	_, err := h.SetTargets(h.b.Context(), rpc.SetTargetsParams{SessionID: id, Targets: targets})
	must(h.b, err)
}
