package cli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/rpc"
)

// completionTimeout is the longest that a hung daemon can hold up the Tab key.
const completionTimeout = time.Second

func newCompletion(e *env) *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a completion script for bash, zsh, fish or powershell",
		Long: `Print a script that completes commands, flags, host names, and the IDs of sessions
and inbox entries. IDs come from a daemon that is running: completing starts none.`,
		Example: `  source <(forgewatch completion bash)    # in ~/.bashrc, after bash-completion
  source <(forgewatch completion zsh)     # in ~/.zshrc, after compinit
  forgewatch completion fish >~/.config/fish/completions/forgewatch.fish`,
		ValidArgs: shells,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(shells, args[0]) {
				return errors.New("name one shell: " + strings.Join(shells, ", "))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.runs(func(context.Context, *env) error {
				switch root := cmd.Root(); args[0] {
				case "bash":
					return root.GenBashCompletionV2(e.Stdout, true)
				case "zsh":
					return root.GenZshCompletion(e.Stdout)
				case "fish":
					return root.GenFishCompletion(e.Stdout, true)
				default:
					return root.GenPowerShellCompletionWithDesc(e.Stdout)
				}
			})(cmd, args)
		},
	}
}

// candidate is a word to offer, with its description.
type candidate struct{ word, about string }

// offer completes to the candidates that fit what was typed, and that the line does not have yet.
func offer(candidates []candidate, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	for _, c := range candidates {
		if strings.HasPrefix(c.word, typed) && !slices.Contains(args, c.word) && c.word == paint.Text(c.word) {
			completions = append(completions, cobra.CompletionWithDesc(c.word, paint.Text(c.about)))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeFromDaemon offers nothing unless the daemon that the line names is running.
func completeFromDaemon(list func(context.Context, *rpc.Client) []candidate) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		flag := func(name string) string { return cmd.Flag(name).Value.String() }
		paths, err := (&env{home: flag("home"), config: flag("config"), state: flag("state")}).paths()
		if err != nil {
			return offer(nil, args, typed)
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		client, err := rpc.Dialer{Paths: paths, NoStart: true}.Dial(ctx, introduction(), rpc.Handlers{})
		if err != nil {
			return offer(nil, args, typed)
		}
		defer client.Close()
		return offer(list(ctx, client), args, typed)
	}
}

func sessionCandidates(ctx context.Context, client *rpc.Client) (candidates []candidate) {
	list, _ := client.Sessions(ctx) // A shell has no place for an error.
	for _, session := range list {
		candidates = append(candidates, candidate{session.SessionID, session.Title})
	}
	return candidates
}

func entryCandidates(ctx context.Context, client *rpc.Client) (candidates []candidate) {
	entries, _ := client.Inbox(ctx, "") // A shell has no place for an error.
	for _, entry := range entries {
		candidates = append(candidates, candidate{entry.ID, entry.State + " " + entry.Summary})
	}
	return candidates
}

// completeHosts offers the hosts that are fit for a command.
func (e *env) completeHosts(fit func(plugin.Host) bool) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var candidates []candidate
		for _, host := range e.Hosts() {
			if fit(host) {
				candidates = append(candidates, candidate{host.Name, host.Title})
			}
		}
		return offer(candidates, args, typed)
	}
}

// completeFlag panics if the command has no such flag.
func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}
