package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/server"
	service "github.com/forgewatch/forgewatch/session"
)

func TestTargetBringsATitleAndAMessage(t *testing.T) {
	fake := forgetest.GitHub(t, "https://github.com")
	pr := fake.Repo("acme/app").Open(forgetest.Proposal{Number: 45, Branch: "12-retry"})
	dialer, directory := serve(t, fake), t.TempDir()
	in, keyboard := io.Pipe()
	defer keyboard.Close()
	out, done := make(screen, 99), make(chan error, 1)
	go func() { done <- run(t.Context(), dialer, directory, in, out) }()
	out.await(t, "type a URL")

	_, err := io.WriteString(keyboard, pr.URL()+"\n")
	must(t, err)
	out.await(t, "title: [#12, #45] Example")
	pr.Comment(forgetest.Writer, "Please add a test.")
	if got := out.await(t, "message:"); !strings.Contains(got, "Please add a test.") {
		t.Errorf("got %q, want the comment", got)
	}
	keyboard.Close()
	must(t, <-done)
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// serve runs a daemon that knows only the fake forge, until the test ends.
func serve(t *testing.T, fake *forgetest.Forge) rpc.Dialer {
	t.Helper()
	paths := rpc.Paths{State: t.TempDir()}
	settings := service.DefaultSettings()
	settings.Quiet, settings.Poll = 0, time.Second
	sessions, err := service.Open(t.Context(), service.Config{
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
