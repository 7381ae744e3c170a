// Package server answers forgewatch's protocol from a [session.Service]. It
// checks the shape of each call and translates it; the rules are the service's.
package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/forgewatch/forgewatch/session"
)

// acceptPause is the wait after a failed accept, as when file descriptors run out.
const acceptPause = 100 * time.Millisecond

// Server serves one [session.Service]. Only Service is required.
type Server struct {
	Service *session.Service
	// Version and Build describe the daemon to its clients.
	Version, Build string
	// ParseOptions reads a host's options, and words each problem in them.
	ParseOptions func(json.RawMessage) (session.Options, []string)
	// Shutdown begins to stop the daemon, and must not wait for that.
	Shutdown func()
	Log      *slog.Logger
}

// Serve accepts connections until l is closed, and serves them until ctx ends,
// which also closes l. It returns once their queued replies are written and
// they are closed.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	if s.Service == nil {
		return errors.New("server.Server has no Service")
	}
	log := cmp.Or(s.Log, slog.New(slog.DiscardHandler))
	stop := context.AfterFunc(ctx, func() { _ = l.Close() })
	defer stop()
	var connections sync.WaitGroup
	defer connections.Wait()
	failing := false
	for {
		socket, err := l.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return nil
		case err != nil:
			if !failing {
				log.Warn("cannot accept a connection; new ones wait until others close", "error", err)
			}
			time.Sleep(acceptPause)
		default:
			connections.Go(func() { s.serve(ctx, socket, log) })
		}
		failing = err != nil
	}
}
