//go:build unix

package main

import (
	"context"
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/forgewatch/forgewatch/rpc"
)

// host ID TITLE DIR connects an agent host with one open session to the daemon
// in $STATE. It writes what the daemon tells it to host.log.
func host(ts *testscript.TestScript, _ bool, args []string) {
	session := rpc.HostSession{Title: unescape(ts, args[1]), Directory: ts.MkAbs(args[2])}
	ts.Check(os.MkdirAll(session.Directory, 0o755))
	log, err := os.OpenFile(ts.Getenv("WORK")+"/host.log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	ts.Check(err)
	client := dial(ts, rpc.InitializeParams{
		Client: "test", Directory: session.Directory, Host: &rpc.HostInfo{Name: "scripted"},
	}, rpc.Handlers{
		Notice: func(notice rpc.Notice) { fmt.Fprintf(log, "notice %s: %s\n", notice.Variant, notice.Message) },
		Session: func(_ context.Context, id string) (*rpc.HostSession, error) {
			if id != args[0] {
				return nil, nil
			}
			return &session, nil
		},
		Rename: func(_ context.Context, rename rpc.Rename) error {
			_, err := fmt.Fprintf(log, "rename %s: %s\n", rename.SessionID, rename.Title)
			return err
		},
		Deliver: func(_ context.Context, delivery rpc.Delivery) error {
			_, err := fmt.Fprintf(log, "deliver %s: %s\n", delivery.SessionID, delivery.Text)
			return err
		},
	})
	ts.Defer(func() {
		_ = client.Close()
		<-client.Done()
		_ = log.Close()
	})
	for _, event := range []string{rpc.SessionOpened, rpc.SessionPrompted} {
		ts.Check(client.UpdateSession(context.Background(), rpc.SessionUpdate{
			SessionID: args[0], Event: event, Directory: session.Directory, Title: session.Title,
		}))
	}
}
