package main

import (
	"context"
	"fmt"
	"io"
	"strings"
)

// printTour writes the tour as text, with the list of sessions in place of the dashboard.
func printTour(ctx context.Context, s *stage, out io.Writer) error {
	return s.play(ctx, 0, func(scene) {}, func(c scene) error {
		sessions, err := s.run(ctx, "forgewatch", "sessions")
		if err != nil {
			return err
		}
		text := fmt.Sprintf("\n[simulated] %s\n\n%s", c.narration(), indent("    ", sessions))
		if c.text != "" {
			text += fmt.Sprintf("\n    %s:\n%s", c.caption, indent("    > ", c.text))
		}
		_, err = io.WriteString(out, text)
		return err
	})
}

func indent(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+prefix) + "\n"
}
