package daemon

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestAResidentRunsAgainOnlyAfterAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var panicked, returned atomic.Int32
		d := Daemon{Hosts: []plugin.Host{
			{Name: "none"},
			{Name: "panics", Resident: func(context.Context, plugin.Process) { panic(panicked.Add(1)) }},
			{Name: "returns", Resident: func(context.Context, plugin.Process) { returned.Add(1) }},
			{Name: "stuck", Resident: func(context.Context, plugin.Process) { time.Sleep(time.Hour) }},
		}}
		var log strings.Builder
		ctx, end := context.WithCancel(t.Context())
		wait := d.startResidents(ctx, slog.New(slog.NewTextHandler(&log, nil)))
		time.Sleep(panicPause + time.Second)
		end()
		wait()
		if panicked.Load() != 2 || returned.Load() != 1 {
			t.Errorf("ran %d and %d times", panicked.Load(), returned.Load())
		}
		if !strings.Contains(log.String(), "host=panics") || !strings.Contains(log.String(), "did not end") {
			t.Errorf("the log: %s", &log)
		}
		time.Sleep(time.Hour)
	})
}

func TestAResidentFinishesItsDeliveryWhileTheDaemonStops(t *testing.T) {
	fake, stopForge := forgetest.Listen(t, forgetest.GitHub)
	defer stopForge()
	pr := fake.Repo("acme/app").Open(forgetest.Proposal{Number: 7, Title: "Retry uploads", Branch: "retry"})
	t.Setenv("TOKEN", fake.Token())
	home := t.TempDir()
	paths := rpc.Paths{State: home, Config: filepath.Join(home, "config.yaml")}
	config := "quietSeconds: 0\nforges:\n  - {kind: github, url: '" + fake.URL() + "', tokenEnv: TOKEN}\n"
	must(t, os.WriteFile(paths.Config, []byte(config), 0o600))
	running, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer stop()

	var finished, ended atomic.Bool
	resident := func(ctx context.Context, p plugin.Process) {
		defer ended.Store(true)
		client, err := p.Dialer.Dial(ctx, rpc.InitializeParams{Host: &rpc.HostInfo{Name: "test"}, Background: true}, rpc.Handlers{
			Session: func(context.Context, string) (*rpc.HostSession, error) { return &rpc.HostSession{Directory: home}, nil },
			Deliver: func(delivering context.Context, _ rpc.Delivery) error {
				stop()
				for _, err := os.Lstat(paths.Socket()); err == nil; _, err = os.Lstat(paths.Socket()) {
					time.Sleep(time.Millisecond)
				}
				finished.Store(ctx.Err() == nil && delivering.Err() == nil)
				return nil
			},
		})
		if err != nil || !p.Dialer.NoStart {
			t.Errorf("dialling with %+v: %v", p.Dialer, err)
			return
		}
		defer client.Close()
		_, err = client.CallTool(ctx, rpc.ToolCall{SessionID: "s", Name: "set_session_target", Arguments: []byte(`{"target":"` + pr.URL() + `"}`)})
		if err != nil {
			t.Error(err)
		}
		_, _ = client.Refresh(ctx, rpc.RefreshParams{Key: "s"})
		pr.Comment(forgetest.Writer, "Please add a test.")
		_, _ = client.Refresh(ctx, rpc.RefreshParams{Key: "s"})
		<-ctx.Done()
	}
	d := Daemon{Paths: paths, Forges: []forge.Provider{github.Provider()}, Hosts: []plugin.Host{{Name: "test", Resident: resident}}}
	must(t, d.Run(running))
	if !finished.Load() || !ended.Load() {
		t.Errorf("the delivery finished: %t; the resident ended: %t", finished.Load(), ended.Load())
	}
}
