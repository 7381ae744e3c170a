package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/server"
	"github.com/forgewatch/forgewatch/session"
)

func TestFooterFollowsTheForge(t *testing.T) {
	fake := forgetest.GitHub(t, "https://github.com")
	pr := fake.Repo("acme/app").Open(forgetest.Proposal{Number: 45})
	dialer, directory := serve(t, fake), t.TempDir()
	host, err := dialer.Dial(t.Context(), rpc.InitializeParams{Directory: directory, Host: &rpc.HostInfo{Name: "test"}}, rpc.Handlers{})
	must(t, err)
	defer host.Close()
	must(t, host.UpdateSession(t.Context(), rpc.SessionUpdate{SessionID: "s", Event: rpc.SessionOpened}))

	out, done := make(screen, 99), make(chan error, 1)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() { done <- follow(ctx, dialer, directory, "s", out) }()
	out.await(t, "no pull request")

	_, err = host.SetTargets(ctx, rpc.SetTargetsParams{SessionID: "s", Targets: []string{pr.URL()}})
	must(t, err)
	out.await(t, "#45")
	pr.Check(forgetest.Check{Name: "test", State: forge.CheckFailed})
	out.await(t, "#45 · CI failed")
	interrupt()
	must(t, <-done)
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// serve runs a daemon that knows only the fake forge, until the test ends.
func serve(t *testing.T, fake *forgetest.Forge) rpc.Dialer {
	t.Helper()
	paths := rpc.Paths{State: t.TempDir()}
	settings := session.DefaultSettings()
	settings.Quiet, settings.Poll = 0, time.Second
	sessions, err := session.Open(t.Context(), session.Config{
		Database: filepath.Join(paths.State, "db"),
		Forges:   forgetest.NewNetwork(fake).Registry(github.Provider()),
		Settings: settings,
	})
	must(t, err)
	listener, err := paths.Listen()
	must(t, err)
	served := make(chan error)
	go func() { served <- (&server.Server{Service: sessions}).Serve(t.Context(), listener) }()
	t.Cleanup(func() { must(t, errors.Join(<-served, sessions.Close())) })
	return rpc.Dialer{Paths: paths, NoStart: true}
}

// screen passes on what is printed to it.
type screen chan string

func (s screen) Write(text []byte) (int, error) {
	s <- string(text)
	return len(text), nil
}

// await returns the next output that holds text.
func (s screen) await(t *testing.T, text string) string {
	t.Helper()
	for {
		select {
		case printed := <-s:
			if strings.Contains(printed, text) {
				return printed
			}
			t.Log(printed)
		case <-time.After(20 * time.Second):
			t.Fatalf("%q was not printed", text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
