package main

import (
	"context"
	"errors"
	"log"
	"sync"

	"github.com/forgewatch/forgewatch/rpc"
)

var errGone = errors.New("no such session")

// session is the host's one conversation. The daemon may call it at any time.
type session struct {
	id, directory string
	screen        *log.Logger

	mu        sync.Mutex
	title     string
	delivered map[string]bool
}

func (s *session) update(event string) rpc.SessionUpdate {
	update := rpc.SessionUpdate{SessionID: s.id, Event: event}
	if event == rpc.SessionOpened {
		s.mu.Lock()
		defer s.mu.Unlock()
		update.Title = s.title
	}
	return update
}

func (s *session) describe(_ context.Context, id string) (*rpc.HostSession, error) {
	if id != s.id {
		return nil, nil // A session of an earlier run is gone.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return &rpc.HostSession{Directory: s.directory, Title: s.title}, nil
}

func (s *session) rename(_ context.Context, rename rpc.Rename) error {
	if rename.SessionID != s.id {
		return errGone
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.title = rename.Title
	s.screen.Println("title:", s.title)
	return nil
}

// deliver shows a message once: after a crash, the daemon may send it again.
func (s *session) deliver(_ context.Context, message rpc.Delivery) error {
	if message.SessionID != s.id {
		return errGone
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.delivered[message.ID] {
		s.delivered[message.ID] = true
		s.screen.Printf("message: %s\n%s", message.Summary, message.Text)
	}
	return nil
}
