package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/daemon"
)

func newStop(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the daemon",
		Long: `Stop the daemon, and wait until it has gone. Nothing is lost, and an agent host
that is open starts it again.`,
		Example: "  forgewatch stop",
		Args:    cobra.NoArgs,
		RunE:    e.runs(runStop),
	}
}

func runStop(ctx context.Context, e *env) error {
	paths, err := e.paths()
	if err != nil {
		return err
	}
	stopped, err := daemon.Stop(ctx, paths)
	switch {
	case err != nil:
		return err
	case stopped:
		return e.print("Stopped the daemon.\n")
	default:
		return e.print("The daemon is not running.\n")
	}
}
