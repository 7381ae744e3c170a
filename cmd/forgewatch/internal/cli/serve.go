package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/build"
	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/daemon"
)

func newServe(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the daemon in the foreground",
		Long: `Run the daemon in the foreground. You seldom need to: whatever needs the daemon
starts it. It exits after 30 minutes with no client and nothing to watch.

FORGEWATCH_LOG sets the log's level: debug, info, warn or error.`,
		Example: "  forgewatch stop && FORGEWATCH_LOG=debug forgewatch serve",
		Args:    cobra.NoArgs,
		RunE:    e.runs(runServe),
	}
}

func runServe(ctx context.Context, e *env) error {
	binary, err := build.Running()
	if err != nil {
		return err
	}
	paths, err := e.paths()
	if err != nil {
		return err
	}
	d := daemon.Daemon{Paths: paths, Version: e.Version, Build: binary.ID, Forges: e.Forges(), Hosts: e.Hosts()}
	level := cmp.Or(strings.TrimSpace(os.Getenv("FORGEWATCH_LOG")), "info")
	if d.LogLevel.UnmarshalText([]byte(level)) != nil {
		return fmt.Errorf("FORGEWATCH_LOG is %q; set it to debug, info, warn or error", level)
	}
	if isTerminal(e.Stderr) {
		d.Echo = e.Stderr
	}

	ctx, restore := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restore()
	context.AfterFunc(ctx, restore) // A second signal ends the process at once.
	return d.Run(ctx)
}
