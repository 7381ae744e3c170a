package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
)

type inbox struct {
	session string
	json    bool
}

func newInbox(e *env) *cobra.Command {
	var i inbox
	cmd := &cobra.Command{
		Use:   "inbox",
		Short: "Show feedback that is waiting, held or failing",
		Long: `Show the feedback that has not reached its agent, with the reason. What is held
comes from somebody who is not authorized, and goes only if you send it.`,
		Example: `  forgewatch inbox
  forgewatch inbox send 3fa94c07d1
  forgewatch inbox dismiss 3fa94c07d1`,
		Args: cobra.NoArgs,
		RunE: e.runs(i.run),
	}
	addSessionFlag(cmd, &i.session)
	cmd.Flags().BoolVar(&i.json, "json", false, "print the entries as JSON")
	cmd.AddCommand(
		newDecision(e, "send", "Send entries to their agent now, exactly as they were shown", "Sending", (*rpc.Client).SendEntry),
		newDecision(e, "dismiss", "Take entries out of the inbox unsent", "Dismissed", (*rpc.Client).DismissEntry),
	)
	return cmd
}

func (i *inbox) run(ctx context.Context, e *env) error {
	return e.withDaemon(ctx, answerTimeout, func(ctx context.Context, client *rpc.Client) error {
		sessionID, err := findScope(ctx, client, i.session)
		if err != nil {
			return err
		}
		entries, err := client.Inbox(ctx, sessionID)
		switch {
		case err != nil:
			return err
		case i.json:
			return e.printJSON(rpc.Inbox{Entries: entries})
		case len(entries) == 0:
			return e.print("The inbox is empty.\n")
		default:
			return e.print(entryBlocks(entries, e.painter(), time.Now()) + "\n`forgewatch inbox send ID` sends one, and `forgewatch inbox dismiss ID` drops it.\n")
		}
	})
}

func newDecision(e *env, verb, short, done string, decide func(*rpc.Client, context.Context, string) (rpc.Entry, error)) *cobra.Command {
	return &cobra.Command{
		Use:     verb + " ID...",
		Short:   short,
		Example: "  forgewatch inbox " + verb + " 3fa94c07d1",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return e.runs(func(ctx context.Context, e *env) error {
				return e.withDaemon(ctx, answerTimeout, func(ctx context.Context, client *rpc.Client) error {
					for _, id := range ids {
						entry, err := decide(client, ctx, id)
						if err != nil {
							return err
						}
						if err := e.print(paint.Text(done+" the "+entry.Summary+" for session "+entry.SessionID) + ".\n"); err != nil {
							return err
						}
					}
					return nil
				})
			})(cmd, ids)
		},
	}
}

// entryBlocks shows each entry with its whole text, since that is what send
// sends. Every line of it is marked, so that none can pass for ours.
func entryBlocks(entries []rpc.Entry, painter paint.Painter, now time.Time) string {
	tones := map[string]string{"held": "warning", "failing": "error", "sent": "success", "waiting": "normal"}
	var blocks []string
	for _, entry := range entries {
		heading := []rpc.Segment{
			{Text: entry.State, Tone: cmp.Or(tones[entry.State], "muted")},
			{Text: entry.Summary},
			{Text: humanize.RelTime(entry.Time, now, "ago", "from now"), Tone: "muted"},
			{Text: "session " + entry.SessionID, Tone: "muted"},
		}
		lines := []string{paint.Text(entry.ID) + "  " + painter.Line(heading), painter(rpc.Segment{Text: entry.URL, URL: entry.URL}), paint.Text("Because " + entry.Reason + ".")}
		for line := range strings.Lines(entry.Text) {
			lines = append(lines, "│ "+paint.Text(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
		}
		blocks = append(blocks, strings.Join(lines, "\n  ")+"\n")
	}
	return strings.Join(blocks, "\n")
}
