//go:build realprograms

package e2e

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/forgewatch/forgewatch/rpc"
)

// A life is one `forgewatch serve`, from its start until it is killed.
type life struct {
	*rig
	process *os.Process
	// ctx ends once the process has.
	ctx    context.Context //nolint:containedctx // it stands for the process
	state  *os.ProcessState
	stderr strings.Builder
}

func (r *rig) serve() *life {
	r.t.Helper()
	ctx, end := context.WithCancel(context.WithoutCancel(r.t.Context()))
	l := &life{rig: r, ctx: ctx}
	cmd := exec.Command(os.Getenv(binaryVariable), "serve")
	cmd.Dir, cmd.Env, cmd.Stderr = r.checkout, r.env, &l.stderr
	must(r.t, cmd.Start())
	l.process = cmd.Process
	go func() {
		_ = cmd.Wait()
		l.state = cmd.ProcessState
		end()
	}()
	r.t.Cleanup(l.kill)
	return l
}

func (l *life) kill() {
	_ = l.process.Kill() // It may be dead already.
	<-l.ctx.Done()
}

// awaitKill fails the test unless SIGKILL is what ends the daemon.
func (l *life) awaitKill() {
	l.t.Helper()
	select {
	case <-l.ctx.Done():
	case <-time.After(patience):
		l.t.Fatal("the moment for the kill never came")
	}
	if status, _ := l.state.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGKILL {
		l.t.Fatalf("the daemon ended by itself (%s):\n%s", l.state, &l.stderr)
	}
}

// A recordingHost is an agent host that outlives daemons, and keeps all that they send.
type recordingHost struct {
	mu       sync.Mutex
	receipts []receipt
}

type receipt struct {
	rpc.Delivery
	from *life
}

// moments are run before the host answers the daemon's calls.
type moments struct{ asked, received func() }

// connect returns nil if the daemon is killed first.
func (h *recordingHost) connect(l *life, at moments) *rpc.Client {
	handlers := rpc.Handlers{
		Session: func(context.Context, string) (*rpc.HostSession, error) {
			if at.asked != nil {
				at.asked()
			}
			return &rpc.HostSession{Directory: l.checkout}, nil
		},
		Deliver: func(_ context.Context, delivery rpc.Delivery) error {
			h.mu.Lock()
			h.receipts = append(h.receipts, receipt{delivery, l})
			h.mu.Unlock()
			if at.received != nil {
				at.received()
			}
			return nil
		},
	}
	dialer := rpc.Dialer{Paths: rpc.Paths{State: l.path(".local/state/forgewatch")}, NoStart: true}
	params := rpc.InitializeParams{Client: "test", Directory: l.checkout, Host: &rpc.HostInfo{Name: "recording"}}
	for start := time.Now(); l.ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		client, err := dialer.Dial(l.ctx, params, handlers)
		if err == nil {
			l.t.Cleanup(func() { _ = client.Close() })
			return client
		}
		if time.Since(start) > patience {
			l.t.Fatal(err)
		}
	}
	return nil
}

func (h *recordingHost) received() []receipt {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.receipts)
}

// messagesWith returns the distinct IDs under which a session was sent the text.
func (h *recordingHost) messagesWith(sessionID, text string) (ids []string) {
	for _, one := range h.received() {
		if one.SessionID == sessionID && strings.Contains(one.Text, text) && !slices.Contains(ids, one.ID) {
			ids = append(ids, one.ID)
		}
	}
	return ids
}

// follow opens a session with those targets.
func (l *life) follow(client *rpc.Client, sessionID string, urls ...string) {
	l.t.Helper()
	must(l.t, client.UpdateSession(l.ctx, rpc.SessionUpdate{SessionID: sessionID, Event: rpc.SessionPrompted}))
	_, err := client.SetTargets(l.ctx, rpc.SetTargetsParams{SessionID: sessionID, Targets: urls})
	must(l.t, err)
}

// awaitInbox waits until so many entries are in the inbox.
func (l *life) awaitInbox(client *rpc.Client, entries int) {
	l.t.Helper()
	eventually(l.t, "the inbox", func() bool {
		inbox, err := client.Inbox(l.ctx, "")
		must(l.t, err)
		return len(inbox) == entries
	})
}
