package toolserver

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/forgewatch/forgewatch/rpc"
)

const (
	// dialTimeout leaves time for a daemon to start and to migrate its database.
	dialTimeout = 20 * time.Second
	// startPause is how long a daemon that failed to start is not started again.
	startPause = 5 * time.Second
)

// Link is the connection to the daemon as a pulling host. It is made when it is
// needed, and again after a loss. It is safe for concurrent use.
type Link struct {
	dialer rpc.Dialer
	params rpc.InitializeParams
	alive  context.Context
	end    context.CancelFunc

	mu   sync.Mutex
	last *attempt
}

// attempt is one dial. The rest may be read once done is closed.
type attempt struct {
	done   chan struct{}
	client *rpc.Client
	err    error
	failed time.Time
}

func newLink(dialer rpc.Dialer, host, directory string) *Link {
	l := &Link{dialer: dialer, params: rpc.InitializeParams{
		Client: "forgewatch mcp", Directory: directory, Host: &rpc.HostInfo{Name: host, Pull: true},
	}}
	l.alive, l.end = context.WithCancel(context.Background())
	return l
}

// Client returns the connection, which the caller must not close. ctx bounds
// only the wait: a dial goes on for the next caller.
func (l *Link) Client(ctx context.Context) (*rpc.Client, error) {
	l.mu.Lock()
	if previous := l.last; previous == nil || previous.over() {
		next := &attempt{done: make(chan struct{})}
		l.last = next
		go l.dial(next, previous)
	}
	current := l.last
	l.mu.Unlock()
	select {
	case <-current.done:
		return current.client, current.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *Link) dial(a, previous *attempt) {
	defer close(a.done)
	if a.err = l.alive.Err(); a.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(l.alive, dialTimeout)
	defer cancel()
	dialer := l.dialer
	pausing := previous != nil && time.Since(previous.failed) < startPause
	dialer.NoStart = dialer.NoStart || pausing
	a.client, a.err = dialer.Dial(ctx, l.params, rpc.Handlers{})
	switch {
	case pausing && errors.Is(a.err, rpc.ErrNotRunning):
		a.err, a.failed = previous.err, previous.failed
	case a.err != nil:
		a.failed = time.Now()
	}
}

// over reports whether the dial failed, or its connection has ended.
func (a *attempt) over() bool {
	return closed(a.done) && (a.err != nil || closed(a.client.Done()))
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (l *Link) close() {
	l.end()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last == nil {
		return
	}
	if <-l.last.done; l.last.err == nil {
		_ = l.last.client.Close()
	}
}
