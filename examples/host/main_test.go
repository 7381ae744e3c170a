package main

import (
	"io"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/forgewatch/forgewatch/examples/internal/exampletest"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

func TestTargetBringsATitleAndAMessage(t *testing.T) {
	fake := forgetest.GitHub(t, "https://github.com")
	pr := fake.Repo("acme/app").Open(forgetest.Proposal{Number: 45, Branch: "12-retry"})
	dialer, directory := exampletest.Serve(t, fake), t.TempDir()
	in, keyboard := io.Pipe()
	defer keyboard.Close()
	out, done := make(exampletest.Screen, 99), make(chan error, 1)
	go func() { done <- run(t.Context(), dialer, directory, in, out) }()
	out.Await(t, "type a URL")

	_, err := io.WriteString(keyboard, pr.URL()+"\n")
	exampletest.Must(t, err)
	out.Await(t, "title: [#12, #45] Example")
	pr.Comment(forgetest.Writer, "Please add a test.")
	if got := out.Await(t, "message:"); !strings.Contains(got, "Please add a test.") {
		t.Errorf("got %q, want the comment", got)
	}
	keyboard.Close()
	exampletest.Must(t, <-done)
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
