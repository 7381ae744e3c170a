package paint_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestPainters(t *testing.T) {
	footer := []rpc.Segment{
		{Text: "#7", Tone: "normal", URL: "https://example.test/7"},
		{Text: "CI failed", Tone: "error"},
		{Text: "new", Tone: "a tone of a newer daemon"},
	}
	hostile := []rpc.Segment{{Text: "#(id)#[bg=red]\x1b[2J\n\u202e#", Tone: "muted", URL: "https://example.test/\a\x1b[2J"}}
	for name, test := range map[string]struct {
		painter  paint.Painter
		segments []rpc.Segment
		want     string
	}{
		"plain":         {paint.Plain, footer, "#7 · CI failed · new"},
		"ansi":          {paint.ANSI, footer, "\x1b]8;;https://example.test/7\a#7\x1b]8;;\a · \x1b[31mCI failed\x1b[m · new"},
		"tmux":          {paint.Tmux, footer, "##7 · #[fg=red]CI failed#[default] · new"},
		"plain tmux":    {paint.PlainTmux, footer, "##7 · CI failed · new"},
		"hostile plain": {paint.Plain, hostile, "#(id)#[bg=red] [2J  #"},
		"hostile ansi":  {paint.ANSI, hostile, "\x1b[2m#(id)#[bg=red] [2J  #\x1b[m"},
		"hostile tmux":  {paint.Tmux, hostile, "#[dim]##(id)##[bg=red] [2J  ###[default]"},
	} {
		if got := test.painter.Line(test.segments); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		segment := rpc.Segment{Text: rapid.String().Draw(t, "text"), Tone: "error", URL: "https://example.test/7"}
		plain := paint.Plain(segment)
		if strings.ContainsFunc(plain, unicode.IsControl) {
			t.Errorf("%q holds a control character", plain)
		}
		if shown := ansi.Strip(paint.ANSI(segment)); shown != plain {
			t.Errorf("a terminal shows %q, want %q", shown, plain)
		}
		if quoted := paint.PlainTmux(segment); strings.Contains(strings.ReplaceAll(quoted, "##", ""), "#") {
			t.Errorf("%q begins a tmux format", quoted)
		}
	})
}

func TestTableAlignsByWidthOnScreen(t *testing.T) {
	got := paint.Table([][]string{{"日本語", "a"}, {"\x1b[31mred\x1b[m", "b"}, {"x", ""}})
	if want := "日本語  a\n\x1b[31mred\x1b[m     b\nx\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
