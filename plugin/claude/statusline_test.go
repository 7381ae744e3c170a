//go:build unix

package claude

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/forgewatch/forgewatch/plugin"
)

func TestStatusLine(t *testing.T) {
	t.Setenv("COLUMNS", "80")
	const session = `{"session_id":"one"}`
	const footer = "one in 76 columns\n"
	footers := func(_ context.Context, sessionID string, width int) string {
		if sessionID != "one" {
			return ""
		}
		return fmt.Sprint(sessionID, " in ", width, " columns")
	}
	for name, c := range map[string]struct{ own, stdin, want string }{
		"alone":           {"", session, footer},
		"below their own": {"read -r line; echo \"$line\"; printf two", session, session + "\ntwo\n" + footer},
		"their own fails": {"echo half; exit 1", session, footer},
		"no footer":       {"echo mine", `{"session_id":"two"}`, "mine\n"},
		"bad input":       {"echo mine", "{", "mine\n"},
	} {
		var stdout strings.Builder
		status := runHook(t.Context(), plugin.Process{
			Footer: footers,
			Args:   statusLine{own: c.own, addedTimer: true}.args(), Stdin: strings.NewReader(c.stdin), Stdout: &stdout,
		})
		if got := stdout.String(); status != 0 || got != c.want {
			t.Errorf("%s: got %d and %q, want %q", name, status, got, c.want)
		}
	}
}

func TestAnyCommandSurvivesWrapping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		own := "x" + rapid.StringOf(rapid.RuneFrom([]rune("a é'\"\\$`;#~*\n\r\t"))).Draw(t, "command")
		settings := object{"statusLine": object{"type": "command", "command": own}}
		for range 2 {
			if err := wrapStatusLine(settings, []string{"/a b/forgewatch", "--home", "hook"}); err != nil {
				t.Fatal(err)
			}
		}
		err := unwrapStatusLine(settings)
		if entry := settings["statusLine"].(object); err != nil || entry["command"] != own || len(entry) != 2 {
			t.Fatalf("got %q, %v", entry, err)
		}
	})
}
