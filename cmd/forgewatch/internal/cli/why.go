package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
)

type why struct {
	url  string
	json bool
}

func newWhy(e *env) *cobra.Command {
	var w why
	cmd := &cobra.Command{
		Use:   "why URL",
		Short: "Explain what was decided about a comment or a pull request",
		Long: `Explain whether a comment was sent to an agent, and why. A pull request's URL
explains each of its comments, failed checks and conflicts.`,
		Example: `  forgewatch why https://example.com/acme/app/pull/7
  forgewatch why 'https://example.com/acme/app/pull/7#discussion_r9'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give the URL of one comment or pull request")
			}
			w.url = args[0]
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              e.runs(w.run),
	}
	cmd.Flags().BoolVar(&w.json, "json", false, "print the decisions as JSON")
	return cmd
}

func (w *why) run(ctx context.Context, e *env) error {
	return e.withDaemon(ctx, answerTimeout, func(ctx context.Context, client *rpc.Client) error {
		explanation, err := client.Why(ctx, w.url)
		if err != nil {
			return err
		}
		if w.json {
			return e.printJSON(explanation)
		}
		var parts []string
		if len(explanation.Entries) > 0 {
			parts = append(parts, entryBlocks(explanation.Entries, e.painter(), columns(e.Stdout), time.Now()))
		}
		for _, note := range explanation.Notes {
			parts = append(parts, paint.Text(note)+"\n")
		}
		if len(parts) == 0 {
			return e.print("No comment, failed check or conflict has been seen on " + paint.Text(explanation.Request) + ".\n")
		}
		return e.print(strings.Join(parts, "\n"))
	})
}
