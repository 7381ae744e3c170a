// Package exampletest is what the examples' tests share.
package exampletest

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/server"
	"github.com/forgewatch/forgewatch/session"
)

// Serve runs a daemon that knows only the fake forge, until the test ends.
func Serve(t *testing.T, fake *forgetest.Forge) rpc.Dialer {
	t.Helper()
	paths := rpc.Paths{State: t.TempDir()}
	settings := session.DefaultSettings()
	settings.Quiet, settings.Poll = 0, time.Second
	sessions, err := session.Open(t.Context(), session.Config{
		Database: filepath.Join(paths.State, "db"),
		Forges:   forgetest.NewNetwork(fake).Registry(github.Provider()),
		Settings: settings,
	})
	Must(t, err)
	listener, err := paths.Listen()
	Must(t, err)
	served := make(chan error)
	go func() { served <- (&server.Server{Service: sessions}).Serve(t.Context(), listener) }()
	t.Cleanup(func() { Must(t, errors.Join(<-served, sessions.Close())) })
	return rpc.Dialer{Paths: paths, NoStart: true}
}

// Screen passes on what is printed to it.
type Screen chan string

func (s Screen) Write(text []byte) (int, error) {
	s <- string(text)
	return len(text), nil
}

// Await returns the next output that holds text.
func (s Screen) Await(t *testing.T, text string) string {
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

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
