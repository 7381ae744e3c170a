package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/plugin"
)

const hookName = "hook"

// hookStatus is the exit status of a hook, which has printed all that it wants to.
type hookStatus int

func (s hookStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func newHook(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   hookName + " HOST [ARG...]",
		Short: "Answer one of an agent host's hooks",
		Long: `Answer one of an agent host's hooks, whose input comes on stdin. Setup makes the
host run this. If the daemon does not answer, it ends quietly within a second.

Hosts read exit status 2 as an order to block, so wrong usage exits with 1.
FORGEWATCH_LOG=debug prints what went wrong to stderr.`,
		Example:           "  FORGEWATCH_LOG=debug forgewatch hook claude <input.json",
		ValidArgsFunction: e.completeHosts(hasHook),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the host whose hook this is")
			}
			host, err := e.host(args[0], hasHook)
			if err != nil {
				return err
			}
			log := slog.New(slog.DiscardHandler)
			if strings.EqualFold(strings.TrimSpace(os.Getenv("FORGEWATCH_LOG")), "debug") {
				log = slog.New(slog.NewTextHandler(e.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
			}
			slog.SetDefault(log) // A host may hand stderr to its model.
			p, err := e.process(args[1:], log)
			if err != nil {
				return failure{err}
			}
			p.Footer = e.hookFooter
			return hookStatus(host.Hook(cmd.Context(), p))
		},
	}
	cmd.Flags().SetInterspersed(false) // What follows the host's name is the host's.
	return cmd
}

func hasHook(host plugin.Host) bool { return host.Hook != nil }

// meantHook also knows a hook's line that a bad flag kept from being recognized.
func meantHook(cmd *cobra.Command, args []string) bool {
	return cmd.Name() == hookName || !cmd.HasParent() && slices.Contains(args, hookName)
}
