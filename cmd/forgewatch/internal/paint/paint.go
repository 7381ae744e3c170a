// Package paint turns the daemon's wording into text for a terminal or for
// tmux. Whatever it is given stays text there.
package paint

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/forgewatch/forgewatch/rpc"
)

// Painter writes one segment in some format.
type Painter func(rpc.Segment) string

// Line paints segments and joins them.
func (p Painter) Line(segments []rpc.Segment) string {
	parts := make([]string, len(segments))
	for i, segment := range segments {
		parts[i] = p(segment)
	}
	return strings.Join(parts, rpc.Separator)
}

// Plain paints the text alone.
func Plain(segment rpc.Segment) string { return Text(segment.Text) }

// ANSI paints with the terminal's own palette, and links with OSC 8.
func ANSI(segment rpc.Segment) string {
	text := Text(segment.Text)
	if style := styleOf(segment.Tone); style.sgr != "" {
		text = "\x1b[" + style.sgr + "m" + text + ansi.ResetStyle
	}
	if segment.URL != "" && segment.URL == Text(segment.URL) {
		text = ansi.SetHyperlink(segment.URL) + text + ansi.ResetHyperlink()
	}
	return text
}

// Tmux paints with the styles of a tmux status line.
func Tmux(segment rpc.Segment) string {
	if style := styleOf(segment.Tone); style.tmux != "" {
		return fmt.Sprintf("#[%s]%s#[default]", style.tmux, PlainTmux(segment))
	}
	return PlainTmux(segment)
}

// PlainTmux paints the text alone, quoted for a tmux status line.
func PlainTmux(segment rpc.Segment) string {
	return strings.ReplaceAll(Text(segment.Text), "#", "##")
}

// Text replaces with a space each character that would command a terminal,
// end the line or reverse its direction.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

type style struct{ sgr, tmux string }

func styleOf(tone string) style {
	switch tone {
	case "muted":
		return style{"2", "dim"}
	case "success":
		return style{"32", "fg=green"}
	case "warning":
		return style{"33", "fg=yellow"}
	case "error":
		return style{"31", "fg=red"}
	default:
		return style{}
	}
}
