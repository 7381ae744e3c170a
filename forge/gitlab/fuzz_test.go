package gitlab

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzQuickActions(f *testing.F) {
	for _, seed := range []string{"/merge", "\x00 /close\r", "a\n/\rlabel ~x", "```\n/approve\n```\n/MERGE\t", "~~~\n/usr/bin\n/shrug hi", "\u00a0/cloſe"} {
		f.Add(seed)
	}
	// This takes no account of code blocks, so it finds all that any version would run.
	command := regexp.MustCompile(`(?im)^/[a-z_]+(?:[ \t\v\f]|$)`)
	visible := regexp.MustCompile(`[\pZ\pC\\]`)
	f.Fuzz(func(t *testing.T, text string) {
		safe := inert(text)
		if found := command.FindString(strings.Trim(strings.ReplaceAll(safe, "\r", ""), " \t\n\v\f\x00")); found != "" {
			t.Errorf("%q would run in %q", found, safe)
		}
		if again := inert(safe); again != safe {
			t.Errorf("an edit turns %q into %q", safe, again)
		}
		// Invalid bytes may join up once a carriage return between them is gone.
		if visible.ReplaceAllString(safe, "") != visible.ReplaceAllString(strings.ReplaceAll(text, "\r", ""), "") {
			t.Errorf("%q does not read the same", safe)
		}
	})
}
