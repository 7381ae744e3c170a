//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/daemon"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/rpc"
)

// A desk is one user's throw-away home, with a fake forge to work on.
type desk struct {
	t     *testing.T
	home  string
	paths rpc.Paths
	env   []string
	forge *forgetest.Forge
	repo  *forgetest.Repo
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	fake, stop := forgetest.Listen(t, forgetest.GitHub)
	t.Cleanup(stop)
	home, tools := t.TempDir(), t.TempDir()
	d := &desk{
		t: t, home: home, forge: fake, repo: fake.Repo("acme/app"),
		paths: rpc.Paths{State: home, Config: filepath.Join(home, "config.yaml")},
		env:   []string{"HOME=" + home, "FORGEWATCH_HOME=" + home, "PATH=" + tools, "TOKEN=" + fake.Token(), "GORACE=atexit_sleep_ms=0"},
	}
	git, err := exec.LookPath("git")
	d.check(err)
	d.check(os.Symlink(git, filepath.Join(tools, "git")))
	config := fmt.Appendf(nil, "quietSeconds: 0\nforges:\n  - {kind: github, url: %q, tokenEnv: TOKEN}\n", fake.URL())
	d.check(os.WriteFile(d.paths.Config, config, 0o600))
	t.Cleanup(func() {
		_, err := daemon.Stop(context.Background(), d.paths)
		d.check(err)
	})
	return d
}

func (d *desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = d.env, d.home
	return cmd
}

// run returns the output of a command, which must succeed. Any goroutine may call it.
func (d *desk) run(program string, args ...string) string {
	d.t.Helper()
	output, err := d.command(program, args...).CombinedOutput()
	if err != nil {
		d.t.Errorf("%s %q: %v: %.500s", program, args, err, output)
	}
	return string(output)
}

// dial connects to the daemon, which a command must have started.
func (d *desk) dial(params rpc.InitializeParams, handlers rpc.Handlers) *rpc.Client {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), patience)
	defer cancel()
	client, err := rpc.Dialer{Paths: d.paths, NoStart: true}.Dial(ctx, params, handlers)
	d.check(err)
	d.t.Cleanup(func() { _ = client.Close() })
	return client
}

// host connects an agent host, which queues every delivery unless handlers says otherwise.
func (d *desk) host(handlers rpc.Handlers) *rpc.Client {
	d.t.Helper()
	handlers.Session = func(context.Context, string) (*rpc.HostSession, error) {
		return &rpc.HostSession{Directory: d.home, Title: "Work"}, nil
	}
	handlers.Rename = func(context.Context, rpc.Rename) error { return nil }
	if handlers.Deliver == nil {
		handlers.Deliver = func(context.Context, rpc.Delivery) error { return nil }
	}
	return d.dial(rpc.InitializeParams{Directory: d.home, Host: &rpc.HostInfo{Name: "test"}}, handlers)
}

// open has a host's session begin to work on pull requests.
func (d *desk) open(host *rpc.Client, sessionID string, urls ...string) {
	d.t.Helper()
	d.check(host.UpdateSession(d.t.Context(), rpc.SessionUpdate{SessionID: sessionID, Event: rpc.SessionPrompted, Title: "Work"}))
	_, err := host.SetTargets(d.t.Context(), rpc.SetTargetsParams{SessionID: sessionID, Targets: urls})
	d.check(err)
}

func (d *desk) refresh(client *rpc.Client, sessionID string) rpc.Snapshot {
	d.t.Helper()
	result, err := client.Refresh(d.t.Context(), rpc.RefreshParams{Key: sessionID})
	d.check(err)
	return result.Snapshot
}

func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			d.t.Fatalf("gave up waiting for %s; the log:\n%.4000s", what, d.log())
		}
	}
}

func (d *desk) log() string {
	text, _ := os.ReadFile(daemon.Log(d.paths))
	return string(text)
}

// started checks how many daemons have served, and that none was started in
// vain, since that one would have said so.
func (d *desk) started(want int) {
	d.t.Helper()
	printed, _ := os.ReadFile(filepath.Join(d.home, "serve.stderr"))
	if got := strings.Count(d.log(), "INFO serving"); got != want || len(bytes.TrimSpace(printed)) > 0 {
		d.t.Fatalf("%d daemons served, want %d; they printed %q, and logged:\n%s", got, want, printed, d.log())
	}
}
