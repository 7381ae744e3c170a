package dashboard

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
)

// theme paints text, and all text goes through it to be made harmless. Besides
// the daemon's tones it knows "strong", "accent", "rule" and "selection".
//
// It does without Lip Gloss 2, whose package initializer would probe the
// terminal at the start of every command.
type theme struct{ dark, colorless, stale bool }

func (m *model) theme() theme { return theme{m.dark, m.options.NoColor, m.stale} }

func (t theme) color(tone string) (color ansi.IndexedColor, ok bool) {
	var onLight, onDark ansi.IndexedColor
	switch tone {
	case "success":
		onLight, onDark = 28, 114
	case "warning":
		onLight, onDark = 130, 221
	case "error":
		onLight, onDark = 160, 203
	case "muted":
		onLight, onDark = 242, 246
	case "accent":
		onLight, onDark = 26, 111
	case "rule":
		onLight, onDark = 250, 240
	case "selection":
		onLight, onDark = 254, 236
	default:
		return 0, false
	}
	if t.dark {
		return onDark, !t.colorless
	}
	return onLight, !t.colorless
}

// paint undoes only what it set, so that a row's background goes on.
func (t theme) paint(tone, text string) string {
	text = paint.Text(text)
	if t.stale && tone == "success" {
		tone = "muted"
	}
	if color, ok := t.color(tone); ok {
		text = ansi.Style{}.ForegroundColor(color).String() + text + ansi.Style{}.ForegroundColor(nil).String()
	}
	if tone == "strong" || tone == "accent" {
		text = ansi.Style{}.Bold().String() + text + ansi.Style{}.Normal().String()
	}
	return text
}

func (t theme) highlight(line string) string {
	if color, ok := t.color("selection"); ok {
		return ansi.Style{}.BackgroundColor(color).String() + line + ansi.ResetStyle
	}
	return line
}

func (t theme) segment(segment rpc.Segment) string {
	text := t.paint(segment.Tone, segment.Text)
	if isWebURL(segment.URL) && segment.URL == paint.Text(segment.URL) {
		return ansi.SetHyperlink(segment.URL) + text + ansi.ResetHyperlink()
	}
	return text
}

func (t theme) line(segments ...rpc.Segment) string {
	parts := make([]string, len(segments))
	for i, segment := range segments {
		parts[i] = t.segment(segment)
	}
	return strings.Join(parts, t.paint("muted", rpc.Separator))
}

// flow sets segments on as many lines as they need, each after the margin.
func (t theme) flow(width int, margin string, segments ...rpc.Segment) []string {
	width = max(width-ansi.StringWidth(margin), 2)
	var lines []string
	used := width
	for _, segment := range segments {
		text := paint.Text(segment.Text)
		if next := used + ansi.StringWidth(rpc.Separator+text); next <= width {
			lines[len(lines)-1] += t.paint("muted", rpc.Separator) + t.segment(segment)
			used = next
			continue
		}
		// Wrap can overrun after a hyphen or a run of spaces, and nothing may be cut off.
		for piece := range strings.SplitSeq(ansi.Hardwrap(ansi.Wrap(text, width, ""), width, true), "\n") {
			segment.Text, used = piece, ansi.StringWidth(piece)
			lines = append(lines, margin+t.segment(segment))
		}
	}
	return lines
}

func muted(text string) rpc.Segment { return rpc.Segment{Text: text, Tone: "muted"} }

// fit cuts or pads painted text to exactly width columns.
func fit(text string, width int) string {
	if width <= 0 {
		return ""
	}
	text = ansi.Truncate(text, width, "…")
	return text + strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
}

// spread puts right at the end of the line, at the cost of left.
func spread(left, right string, width int) string {
	return fit(left, width-ansi.StringWidth(right)-1) + " " + right
}
