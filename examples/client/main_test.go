package main

import (
	"context"
	"testing"

	"go.uber.org/goleak"

	"github.com/forgewatch/forgewatch/examples/internal/exampletest"
	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestFooterFollowsTheForge(t *testing.T) {
	fake := forgetest.GitHub(t, "https://github.com")
	pr := fake.Repo("acme/app").Open(forgetest.Proposal{Number: 45})
	dialer, directory := exampletest.Serve(t, fake), t.TempDir()
	host, err := dialer.Dial(t.Context(), rpc.InitializeParams{Directory: directory, Host: &rpc.HostInfo{Name: "test"}}, rpc.Handlers{})
	exampletest.Must(t, err)
	defer host.Close()
	exampletest.Must(t, host.UpdateSession(t.Context(), rpc.SessionUpdate{SessionID: "s", Event: rpc.SessionOpened}))

	out, done := make(exampletest.Screen, 99), make(chan error, 1)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() { done <- follow(ctx, dialer, directory, "s", out) }()
	out.Await(t, "no pull request")

	_, err = host.SetTargets(ctx, rpc.SetTargetsParams{SessionID: "s", Targets: []string{pr.URL()}})
	exampletest.Must(t, err)
	out.Await(t, "#45")
	pr.Check(forgetest.Check{Name: "test", State: forge.CheckFailed})
	out.Await(t, "#45 · CI failed")
	interrupt()
	exampletest.Must(t, <-done)
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }
