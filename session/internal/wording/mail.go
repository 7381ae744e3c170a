package wording

import (
	"fmt"
	"strings"
)

// Mail is the feedback that has not reached a session.
type Mail struct {
	Waiting, Held int
	// HeldBack is "paused", "parked" or empty.
	HeldBack string
}

// Segments returns what the footer says of it.
func (m Mail) Segments() []Segment {
	var segments []Segment
	if m.HeldBack != "" {
		segments = append(segments, Segment{Text: m.HeldBack, Tone: toneWarning, Priority: priorityBroken})
	}
	if m.Waiting > 0 {
		segments = append(segments, Segment{Text: fmt.Sprintf("%d waiting", m.Waiting), Tone: toneNormal, Priority: priorityUnderWay})
	}
	if m.Held > 0 {
		segments = append(segments, Segment{Text: fmt.Sprintf("%d held", m.Held), Tone: toneWarning, Priority: priorityBroken})
	}
	return segments
}

// Lines returns what the details say of it, with what the user can do.
func (m Mail) Lines() []Line {
	segments := m.Segments()
	if len(segments) == 0 {
		return nil
	}
	lines := []Line{{Segments: append([]Segment{{Text: "Feedback", Tone: toneNormal}}, segments...)}}
	if m.Waiting+m.Held > 0 {
		lines = append(lines, indented(Segment{Text: "`forgewatch inbox` shows it", Tone: toneMuted}))
	}
	if m.HeldBack != "" {
		lines = append(lines, indented(Segment{Text: "`forgewatch resume` lets it go on", Tone: toneMuted}))
	}
	return lines
}

// Standing words one pull request for an agent, with no text from its author.
func Standing(r Request) string {
	var parts []string
	if r.Status.State != "" {
		parts = append(parts, string(r.Status.State))
	}
	for _, segment := range statusSegments(r) {
		if segment.Text != string(r.Status.State) {
			parts = append(parts, segment.Text)
		}
	}
	if r.Err != nil {
		parts = append(parts, "the last lookup failed: "+Problem(r.Err))
	}
	if len(parts) == 0 {
		parts = append(parts, "not known yet")
	}
	return "Status: " + strings.Join(parts, ", ")
}
