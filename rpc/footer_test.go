package rpc_test

import (
	"slices"
	"testing"

	"github.com/forgewatch/forgewatch/rpc"
)

func TestFooterFit(t *testing.T) {
	segments := []rpc.Segment{
		{Text: "!45", Priority: 0},
		{Text: "draft", Priority: 3},
		{Text: "CI failed", Priority: 1},
		{Text: "🤖 reviewing", Priority: 3},
	}
	footer := rpc.Footer{Segments: slices.Clone(segments)}
	for width, want := range map[int]string{
		38: "!45 · draft · CI failed · 🤖 reviewing",
		37: "!45 · draft · CI failed",
		22: "!45 · CI failed",
		3:  "!45",
		2:  "",
		-1: "",
	} {
		if got := footer.Fit(width); got.Text != want || got.Segments == nil {
			t.Errorf("Fit(%d) = %+v, want %q", width, got, want)
		}
	}
	if !slices.Equal(footer.Segments, segments) {
		t.Errorf("Fit changed its receiver to %+v", footer)
	}
}
