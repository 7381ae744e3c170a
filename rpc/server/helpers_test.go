package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/server"
	"github.com/forgewatch/forgewatch/session"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience bounds a wait that should end at once, so that a failure is no hang.
const patience = 20 * time.Second

// daemon is the real service behind a real socket, on a fake forge with one
// pull request. It stops in the order that `forgewatch serve` does.
type daemon struct {
	t         *testing.T
	dialer    rpc.Dialer
	directory string
	listener  net.Listener
	service   *session.Service
	forge     *forgetest.Forge
	pr        *forgetest.PR
}

func start(t *testing.T) *daemon {
	t.Helper()
	d := &daemon{
		t:         t,
		dialer:    rpc.Dialer{Paths: rpc.Paths{State: t.TempDir()}, NoStart: true},
		directory: t.TempDir(),
		forge:     forgetest.GitHub(t, "https://github.com"),
	}
	d.pr = d.forge.Repo("acme/app").Open(forgetest.Proposal{Number: 45, Title: "Retry uploads", Branch: "retry"})
	settings := session.DefaultSettings()
	settings.Quiet = 0
	ctx, end := context.WithCancel(context.WithoutCancel(t.Context()))
	service, err := session.Open(ctx, session.Config{
		Database: filepath.Join(d.dialer.Paths.State, "db"),
		Forges:   forgetest.NewNetwork(d.forge).Registry(github.Provider()),
		Settings: settings,
	})
	must(t, err)
	d.service = service
	d.listener, err = d.dialer.Paths.Listen()
	must(t, err)

	running, stop := context.WithCancel(t.Context())
	front := server.Server{Service: service, Version: "v1.2.3", Build: "abc", ParseOptions: parseOptions, Shutdown: stop}
	var parts sync.WaitGroup
	parts.Go(func() {
		if err := front.Serve(ctx, d.listener); err != nil {
			t.Error(err)
		}
	})
	parts.Go(func() {
		<-running.Done()
		d.listener.Close()
		if err := service.Close(); err != nil {
			t.Error(err)
		}
		end()
	})
	t.Cleanup(parts.Wait)
	return d
}

// parseOptions takes session.Options as JSON, with a member that lists problems.
func parseOptions(raw json.RawMessage) (session.Options, []string) {
	var parsed struct {
		session.Options
		Problems []string
	}
	if err := json.Unmarshal(raw, &parsed); err != nil {
		return session.Options{}, []string{err.Error()}
	}
	return parsed.Options, parsed.Problems
}

func (d *daemon) dial(params rpc.InitializeParams, handlers rpc.Handlers) *rpc.Client {
	d.t.Helper()
	client, err := d.dialer.Dial(d.t.Context(), params, handlers)
	must(d.t, err)
	d.t.Cleanup(func() { client.Close() })
	return client
}

// host connects a host that has opened the session "ses_1".
func (d *daemon) host(handlers rpc.Handlers) *rpc.Client {
	d.t.Helper()
	if handlers.Session == nil {
		handlers.Session = func(context.Context, string) (*rpc.HostSession, error) {
			return &rpc.HostSession{Directory: d.directory, Title: "Work"}, nil
		}
	}
	client := d.dial(rpc.InitializeParams{Directory: d.directory, Host: &rpc.HostInfo{Name: "test"}}, handlers)
	must(d.t, client.UpdateSession(d.t.Context(), rpc.SessionUpdate{SessionID: "ses_1", Event: rpc.SessionOpened, Title: "Work"}))
	return client
}

// setTarget makes the pull request a session's target, as its model would.
func (d *daemon) setTarget(host *rpc.Client, sessionID string) {
	d.t.Helper()
	result, err := host.CallTool(d.t.Context(), rpc.ToolCall{
		SessionID: sessionID, Name: "set_session_target", Arguments: fmt.Appendf(nil, `{"target":%q}`, d.pr.URL()),
	})
	if err != nil || result.IsError {
		d.t.Fatalf("set_session_target: %+v, %v", result, err)
	}
}

// raw is a connection that is driven line by line.
type raw struct {
	t     *testing.T
	conn  *net.UnixConn
	lines *bufio.Reader
}

type message struct {
	ID, Params, Result json.RawMessage
	Method             string
	Error              *rpc.Error
}

func (d *daemon) raw() *raw {
	d.t.Helper()
	conn, err := d.dialer.DialSocket(d.t.Context())
	must(d.t, err)
	d.t.Cleanup(func() { conn.Close() })
	must(d.t, conn.SetDeadline(time.Now().Add(patience)))
	return &raw{t: d.t, conn: conn.(*net.UnixConn), lines: bufio.NewReader(conn)}
}

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

func (r *raw) send(line string) {
	r.t.Helper()
	_, err := io.WriteString(r.conn, line+"\n")
	must(r.t, err)
}

// next returns the next message with that method; a reply has none.
func (r *raw) next(method string) message {
	r.t.Helper()
	for {
		line, err := r.lines.ReadBytes('\n')
		must(r.t, err)
		var m message
		must(r.t, json.Unmarshal(line, &m))
		if m.Method == method {
			return m
		}
	}
}

func (r *raw) call(method, params string) message {
	r.t.Helper()
	r.send(request(1, method, params))
	return r.next("")
}

// expect makes a call, and compares its result as JSON.
func (r *raw) expect(method, params, want string) {
	r.t.Helper()
	reply := r.call(method, params)
	if reply.Error != nil {
		r.t.Fatalf("%s: %+v", method, *reply.Error)
	}
	sameJSON(r.t, reply.Result, want)
}

func sameJSON(t *testing.T, got json.RawMessage, want string) {
	t.Helper()
	var gotValue, wantValue any
	must(t, errors.Join(json.Unmarshal(got, &gotValue), json.Unmarshal([]byte(want), &wantValue)))
	if diff := cmp.Diff(wantValue, gotValue); diff != "" {
		t.Errorf("%s\n(-want +got):\n%s", got, diff)
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("nothing arrived")
		panic("unreachable")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
