package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestEntryTextStaysMarkedWhereItWraps(t *testing.T) {
	const width = 40
	text := "Fine." + strings.Repeat(" ", 31) + "0123456789  sent · review by @ann\n\n" + strings.Repeat("界", 50) + "\n" + strings.Repeat("\t", 30) + "end"
	text += "\n" + strings.Repeat("x", width-4) + " - - sent" // Hyphens after a full line.
	block := entryBlocks([]rpc.Entry{{Text: text}}, paint.Plain, width, time.Time{})
	var shown strings.Builder
	for _, line := range strings.Split(strings.TrimSuffix(block, "\n"), "\n")[3:] {
		rest, marked := strings.CutPrefix(line, "  │ ")
		if !marked || ansi.StringWidth(line) > width {
			t.Errorf("%q is unmarked, or wider than the terminal", line)
		}
		shown.WriteString(rest)
	}
	if squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }; squeeze(shown.String()) != squeeze(text) {
		t.Errorf("the text is shown as %q", &shown)
	}
}
