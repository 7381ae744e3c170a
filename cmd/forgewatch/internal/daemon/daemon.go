// Package daemon is the life of the one process that owns a user's state: its
// lock, its log, how it starts and how it stops.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/config"
	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/server"
	"github.com/forgewatch/forgewatch/session"
)

// lastCalls is how long a daemon that stops still serves, so that a command or
// hook that has only just connected gets its answer.
const lastCalls = 250 * time.Millisecond

var (
	errAsked = errors.New("a client asked for it")
	errIdle  = errors.New("no client and nothing to watch")
)

// Daemon is what a daemon is made of.
type Daemon struct {
	Paths          rpc.Paths
	Version, Build string
	Forges         []forge.Provider
	Hosts          []plugin.Host
	LogLevel       slog.Level
	// Echo, if not nil, gets a copy of the log.
	Echo io.Writer
}

// Database returns the file that holds all state.
func Database(paths rpc.Paths) string { return filepath.Join(paths.State, "forgewatch.db") }

// Run serves until ctx ends, a client asks it to stop, or it has been idle. It
// takes over the process's default logger.
func (d Daemon) Run(ctx context.Context) (err error) {
	lock, err := acquire(ctx, d.Paths)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	log, file := openLog(d.Paths, d.LogLevel, d.Echo)
	defer file.Close()
	// Libraries such as net/http would write to standard error, which nothing bounds.
	slog.SetDefault(log)
	if err := d.serve(ctx, log); err != nil {
		log.Error("failed", "error", err)
		return err
	}
	log.Info("stopped")
	return nil
}

func (d Daemon) serve(ctx context.Context, log *slog.Logger) error {
	// The service, its connections and the residents outlive the order to stop,
	// so that the deliveries under way can finish.
	alive, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	reloads := d.watchConfig(running, log)
	settings, err := config.Load(d.Paths.Config, d.Forges)
	if err != nil {
		return err
	}
	service, err := session.Open(alive, session.Config{
		Database: Database(d.Paths),
		Forges:   forge.NewRegistry(nil, d.Forges...),
		Settings: settings,
		Log:      log,
	})
	if err != nil {
		return err
	}
	listener, err := d.Paths.Listen()
	if err != nil {
		return errors.Join(err, service.Close())
	}
	log.Info("serving", "version", d.Version, "build", d.Build, "pid", os.Getpid(), "socket", d.Paths.Socket())

	served := make(chan error, 1)
	go func() {
		front := server.Server{
			Service:      service,
			Version:      d.Version,
			Build:        d.Build,
			ParseOptions: config.ParseOptions,
			Shutdown:     func() { stop(errAsked) },
			Log:          log,
		}
		err := front.Serve(alive, listener)
		stop(err)
		served <- err
	}()

	waitForResidents := d.startResidents(alive, log)

	for running.Err() == nil {
		select {
		case change := <-reloads:
			change.apply(service, log)
		case <-service.Idle():
			stop(errIdle)
		case <-running.Done():
		}
	}
	log.Info("stopping", "reason", context.Cause(running))
	_ = listener.Close() // First, and under the lock: closing removes the socket.
	time.Sleep(lastCalls)
	err = service.Close()
	end()
	waitForResidents()
	if serveErr := <-served; serveErr != nil {
		err = errors.Join(err, fmt.Errorf("serve: %w", serveErr))
	}
	return err
}
