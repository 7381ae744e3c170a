package rpc

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Fit returns the footer without its least urgent segments, so that it takes at
// most width terminal columns. Of equally urgent ones, the last goes first.
func (f Footer) Fit(width int) Footer {
	segments := append([]Segment{}, f.Segments...)
	for {
		texts := make([]string, len(segments))
		leastUrgent := 0
		for i, segment := range segments {
			texts[i] = segment.Text
			if segment.Priority >= segments[leastUrgent].Priority {
				leastUrgent = i
			}
		}
		text := strings.Join(texts, Separator)
		if len(segments) == 0 || uniseg.StringWidth(text) <= width {
			return Footer{Text: text, Segments: segments}
		}
		segments = slices.Delete(segments, leastUrgent, leastUrgent+1)
	}
}
