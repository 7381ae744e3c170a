//go:build unix

package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestTwentyCommandsStartOneDaemon(t *testing.T) {
	d := newDesk(t)
	var commands sync.WaitGroup
	defer commands.Wait()
	rush := func() {
		for range 20 {
			commands.Go(func() { d.run("forgewatch", "sessions") })
		}
	}
	rush()
	commands.Wait()
	d.started(1)

	killed := d.dial(rpc.InitializeParams{}, rpc.Handlers{})
	d.check(syscall.Kill(killed.Daemon().PID, syscall.SIGKILL))
	rush()
	commands.Wait()
	d.started(2)

	// A delivery under way keeps a daemon that is stopping, and its lock.
	delivering, finish := context.WithCancel(t.Context())
	defer finish()
	begun := make(chan struct{}, 1)
	host := d.host(rpc.Handlers{Deliver: func(context.Context, rpc.Delivery) error {
		begun <- struct{}{}
		<-delivering.Done()
		return nil
	}})
	pr := d.repo.Open(forgetest.Proposal{Number: 7, Branch: "retry"})
	d.open(host, "ses_a", pr.URL())
	d.refresh(host, "ses_a")
	pr.Comment(forgetest.Writer, "Please add a test.")
	d.refresh(host, "ses_a")
	d.until("the delivery", func() bool { return len(begun) > 0 })
	d.check(host.Shutdown(t.Context()))
	d.until("the socket to go", func() bool {
		_, err := os.Stat(d.paths.Socket())
		return errors.Is(err, fs.ErrNotExist)
	})
	d.check(os.Remove(filepath.Join(d.home, "serve.stderr")))
	rush()
	d.until("the next daemon's process", func() bool {
		_, err := os.Stat(filepath.Join(d.home, "serve.stderr"))
		return err == nil
	})
	finish()
	commands.Wait()
	d.started(3)
}

func TestBuildThatCannotStartGivesWayToTheInstalledOne(t *testing.T) {
	d := newDesk(t)
	// Only the installed program can start a daemon in this environment.
	d.env = append(d.env, "FORGEWATCH_LOG=loud")
	bin := filepath.Join(d.home, ".local", "bin")
	installed := filepath.Join(bin, "forgewatch")
	script := "#!/bin/sh\nFORGEWATCH_LOG=info exec '" + d.command("forgewatch").Path + `' "$@"`
	d.check(exec.Command("sh", "-c", `mkdir -p "$0" && printf %s "$2" >"$1" && chmod +x "$1"`, bin, installed, script).Run())

	output, err := d.command("forgewatch", "setup", "opencode").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "FORGEWATCH_LOG") || !strings.Contains(string(output), "restore") {
		t.Errorf("got %v, want the cause and what was restored:\n%s", err, output)
	}
	if now, err := os.ReadFile(installed); string(now) != script {
		t.Errorf("the installed program is %.40q, %v", now, err)
	}
	if left, err := os.ReadDir(bin); len(left) != 1 {
		t.Errorf("setup left %v, %v", left, err)
	}
	if _, err := os.Stat(filepath.Join(d.home, ".config", "opencode")); err == nil {
		t.Error("a host got the files of the build that gave way")
	}
	d.dial(rpc.InitializeParams{}, rpc.Handlers{})
}

func TestUpgradeUnderARunningHostLosesNothing(t *testing.T) {
	d := newDesk(t)
	old, err := exec.LookPath("forgewatch")
	d.check(err)
	newer := filepath.Join(t.TempDir(), "forgewatch")
	d.check(exec.Command("sh", "-c", `cp "$0" "$1" && echo >>"$1"`, old, newer).Run())

	d.run(old, "setup")
	before := d.host(rpc.Handlers{})
	pr := d.repo.Open(forgetest.Proposal{Number: 7, Branch: "retry"})
	d.open(before, "ses_a", pr.URL())
	d.refresh(before, "ses_a")
	d.check(before.Pause(t.Context(), "ses_a"))
	pr.Comment(forgetest.Writer, "Please add a test.")
	pr.Comment(forgetest.Stranger, "Me too.")
	d.until("the feedback", func() bool {
		snapshot := d.refresh(before, "ses_a")
		return snapshot.Waiting == 1 && snapshot.Held == 1
	})

	// A host of the old build races setup to start the next daemon.
	var oldHost sync.WaitGroup
	oldHost.Go(func() {
		select {
		case <-before.Done():
			d.run(old, "sessions")
		case <-t.Context().Done():
		}
	})
	d.run(newer, "setup")
	oldHost.Wait()
	d.started(2)

	delivered := make(chan string, 1)
	after := d.host(rpc.Handlers{Deliver: func(_ context.Context, delivery rpc.Delivery) error {
		delivered <- delivery.Text
		return nil
	}})
	if after.Daemon().Build == before.Daemon().Build {
		t.Error("the old build still serves")
	}
	if inbox := d.run(old, "inbox"); !strings.Contains(inbox, "Me too.") || !strings.Contains(inbox, "paused") {
		t.Errorf("the inbox lost something:\n%s", inbox)
	}
	d.check(after.Resume(t.Context(), "ses_a"))
	d.until("the delivery", func() bool { return len(delivered) > 0 })
	if text := <-delivered; !strings.Contains(text, "Please add a test.") {
		t.Errorf("delivered %q", text)
	}
}
