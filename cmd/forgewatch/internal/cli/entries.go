package cli

import (
	"cmp"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/dustin/go-humanize"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
)

// columns returns the width of the terminal, or 0 for a pipe.
func columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(file.Fd())
	return width
}

// entryBlocks shows each entry with its whole text, since that is what send
// sends. Every line of it is marked, also where it wraps at width, so that none
// can pass for ours.
func entryBlocks(entries []rpc.Entry, painter paint.Painter, width int, now time.Time) string {
	const quote = "  │ "
	room := width - ansi.StringWidth(quote)
	tones := map[string]string{"held": "warning", "failing": "error", "sent": "success", "waiting": "normal"}
	var blocks []string
	for _, entry := range entries {
		heading := []rpc.Segment{
			{Text: entry.State, Tone: cmp.Or(tones[entry.State], "muted")},
			{Text: entry.Summary},
			{Text: humanize.RelTime(entry.Time, now, "ago", "from now"), Tone: "muted"},
			{Text: "session " + entry.SessionID, Tone: "muted"},
		}
		url := cmp.Or(entry.URL, entry.Request)
		lines := []string{
			paint.Text(entry.ID) + "  " + painter.Line(heading),
			"  " + painter(rpc.Segment{Text: url, URL: url}),
			"  Why: " + paint.Text(entry.Reason),
		}
		for line := range strings.Lines(entry.Text) {
			line = paint.Text(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
			// Wrap can overrun at a hyphen, and the terminal would then begin an unmarked line.
			line = ansi.Hardwrap(ansi.Wrap(line, room, ""), room, true)
			lines = append(lines, quote+strings.ReplaceAll(line, "\n", "\n"+quote))
		}
		blocks = append(blocks, strings.Join(lines, "\n")+"\n")
	}
	return strings.Join(blocks, "\n")
}
