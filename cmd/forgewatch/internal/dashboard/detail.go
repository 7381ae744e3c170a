package dashboard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/forgewatch/forgewatch/rpc"
)

// A pane is text that may scroll.
type pane struct {
	title string
	lines []string
	// entryEnd counts the lines up to the end of the shown entry, or is 0.
	entryEnd int
}

func (p *pane) add(section []string) {
	if len(p.lines) > 0 && len(section) > 0 {
		p.lines = append(p.lines, "")
	}
	p.lines = append(p.lines, section...)
}

func (m *model) pane(width int) pane {
	session := m.roster.current()
	switch {
	case m.page == helpPage:
		return pane{title: "Help", lines: m.helpLines(width)}
	case session == nil:
		return pane{}
	case m.page == commandPage:
		return pane{title: titleOf(session), lines: m.commandLines(session, width)}
	}
	p := pane{title: titleOf(session), lines: m.theme().flow(width, "", m.about(session)...)}
	status := m.statusLines(session, width)
	// What only the user can decide comes first.
	if !slices.ContainsFunc(m.mail.inbox, isHeld) {
		p.add(status)
		status = nil
	}
	if entry, ok := m.mail.entry(); ok {
		p.add(m.entryLines(entry, width))
		p.entryEnd = len(p.lines)
	}
	p.add(status)
	p.add(m.deliveredLines(width))
	return p
}

func (m *model) about(session *rpc.Session) []rpc.Segment {
	host := session.Host
	if session.Closed {
		host += " (closed)"
	} else if !session.Connected {
		host += " (away)"
	}
	segments := []rpc.Segment{muted(host)}
	if directory := session.Directory; directory != "" {
		if rest, err := filepath.Rel(m.options.HomeDir, directory); err == nil && filepath.IsLocal(rest) {
			directory = filepath.Join("~", rest)
		}
		segments = append(segments, muted(directory))
	}
	if !session.LastActive.IsZero() {
		segments = append(segments, muted("active "+m.ago(session.LastActive)))
	}
	if state := session.Snapshot.HeldBack; state != "" {
		segments = append(segments, rpc.Segment{Text: state + ": p resumes deliveries", Tone: "warning"})
	}
	return segments
}

func (m *model) statusLines(session *rpc.Session, width int) []string {
	t := m.theme()
	var lines []string
	var skipping bool
	for _, line := range session.Snapshot.Details {
		if line.Indent == 0 {
			skipping = !beginsStatus(line, session.Snapshot)
		}
		if !skipping {
			lines = append(lines, t.flow(width, strings.Repeat(gap, line.Indent), line.Segments...)...)
		}
	}
	switch {
	case len(lines) > 0:
		return lines
	case session.Snapshot.Loading:
		return t.flow(width, "", muted("Looking for its pull request…"))
	}
	for _, target := range session.Targets {
		lines = append(lines, t.flow(width, "", rpc.Segment{Text: target.URL, URL: target.URL})...)
	}
	return append(lines, t.flow(width, "", muted("No pull request to show."))...)
}

// beginsStatus reports whether a line begins a pull request, or says why none
// was found. The other details point to commands for what this pane shows itself.
func beginsStatus(line rpc.Line, snapshot rpc.Snapshot) bool {
	return slices.ContainsFunc(line.Segments, func(s rpc.Segment) bool { return s.URL != "" || s.Text == snapshot.Error })
}

// entryLines marks every line of the text, so that none can pass for ours.
func (m *model) entryLines(entry rpc.Entry, width int) []string {
	t := m.theme()
	state := rpc.Segment{Text: entry.State, Tone: "warning"}
	if count := len(m.mail.inbox); count > 1 {
		state.Text += fmt.Sprintf(" (%d of %d)", m.mail.shown+1, count)
	}
	lines := t.flow(width, "", state, rpc.Segment{Text: entry.Summary, URL: entry.URL}, muted(m.ago(entry.Time)))
	if entry.Reason != "" {
		lines = append(lines, t.flow(width, gap, muted(entry.Reason))...)
	}
	quote := gap + t.paint("warning", "│") + " "
	for line := range strings.Lines(entry.Text) {
		text := strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		lines = append(lines, t.flow(width, quote, rpc.Segment{Text: text})...)
	}
	return lines
}

func (m *model) deliveredLines(width int) []string {
	t := m.theme()
	var lines []string
	if len(m.mail.delivered) > 0 {
		lines = append(lines, "Delivered to the agent")
	}
	for _, entry := range m.mail.delivered {
		lines = append(lines, t.flow(width, gap, rpc.Segment{Text: entry.Summary, URL: entry.URL}, muted(m.ago(entry.Decided)))...)
	}
	if m.mail.err != nil {
		lines = append(lines, t.flow(width, "", rpc.Segment{Text: "Cannot read the feedback: " + problem(m.mail.err), Tone: "warning"})...)
	}
	return lines
}

func (m *model) ago(then time.Time) string {
	if m.now.Sub(then) < time.Minute {
		return "just now"
	}
	return humanize.RelTime(then, m.now, "ago", "")
}
