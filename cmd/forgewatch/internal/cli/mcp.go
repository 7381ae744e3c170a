package cli

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/mcp"
)

type mcpCommand struct {
	host  string
	serve func(context.Context, plugin.Process) error
}

func newMCP(e *env) *cobra.Command {
	m := mcpCommand{serve: mcp.Serve}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the agent's tools to an MCP client",
		Long: `Offer set_session_target and get_session_status over MCP, on stdin and stdout.

Without --host, the connection is one session in the working directory. Nothing
wakes it: the agent reads its feedback with get_session_status.`,
		Example: `  forgewatch mcp    # as the command of a stdio server, in any MCP client`,
		Args:    cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error { return m.parse(e) }),
		RunE:    e.runs(m.run),
	}
	cmd.Flags().StringVar(&m.host, "host", "", "serve the agent host `NAME`, as setup arranges")
	completeFlag(cmd, "host", e.completeHosts(hasMCP))
	return cmd
}

func hasMCP(host plugin.Host) bool { return host.MCP != nil }

func (m *mcpCommand) parse(e *env) error {
	if m.host == "" {
		return nil
	}
	host, err := e.host(m.host, hasMCP)
	m.serve = host.MCP
	return err
}

func (m *mcpCommand) run(ctx context.Context, e *env) error {
	p, err := e.process(nil, slog.New(slog.NewTextHandler(e.Stderr, nil)))
	if err != nil {
		return err
	}
	// Clients also end a server by a signal, and its session must still be closed.
	ctx, restore := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer restore()
	context.AfterFunc(ctx, restore)
	return m.serve(ctx, p)
}
