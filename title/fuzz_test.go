package title_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/forgewatch/forgewatch/title"
)

// endsOnACharacter reports whether start is whole graphemes from the start of text.
func endsOnACharacter(text, start string) bool {
	rest := text
	for state := -1; len(text)-len(rest) < len(start) && rest != ""; {
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	// A space that a cut leaves at the end is dropped, even from within a grapheme.
	return strings.TrimSpace(text[:len(text)-len(rest)]) == start
}

func FuzzTitle(f *testing.F) {
	f.Add("Fix uploads", "123-fix", "tidy-up")
	f.Add("[!456] "+strings.Repeat("👩‍👩‍👧 é", 30), strings.Repeat("🇩🇪", 30), "main")
	f.Add(" [tidy-up, #7] [WIP]\u00a0", "a]b", "tidy-up")
	f.Fuzz(func(t *testing.T, text, branch, nextBranch string) {
		if !utf8.ValidString(text) || !utf8.ValidString(branch) || !utf8.ValidString(nextBranch) {
			return // They arrive as JSON.
		}
		own := strings.TrimSpace(text)
		current, ours := text, []string(nil)
		for _, prefix := range []string{title.BranchPrefix(branch, "#", 0), title.BranchPrefix(nextBranch, "!", 1<<31-1)} {
			next, written := title.Apply(current, ours, prefix)
			current, ours = next, []string{written}
			if again, _ := title.Apply(current, ours, prefix); again != current {
				t.Fatalf("a second rename turned %q into %q", current, again)
			}
			if written != "" && utf8.RuneCountInString(current) > 100 || !strings.HasPrefix(strings.TrimSpace(current), prefix) {
				t.Fatalf("%q gave %q", prefix, current)
			}
			// Whatever follows the one prefix is the user's, so nothing has stacked.
			kept := strings.TrimSpace(strings.TrimPrefix(current, written))
			if kept != "Untitled" && !endsOnACharacter(own, kept) {
				t.Fatalf("%q is not whole characters from the start of %q", kept, own)
			}
		}
		if numbers := title.Numbers(text, "!"); len(numbers) > 4 {
			t.Errorf("got the numbers %v", numbers)
		}
	})
}

func FuzzIssueNumber(f *testing.F) {
	for _, seed := range []string{"feature/123-add-login", "issue_12-retry-30", "fix-typo-123", "16-4-stable", "2026-01-02-gh7", "sha-256", "a//-#9"} {
		f.Add(seed)
	}
	digits := regexp.MustCompile(`[0-9]+`)
	f.Fuzz(func(t *testing.T, branch string) {
		number, ok := title.IssueNumber(branch)
		named := false
		for _, run := range digits.FindAllString(branch, -1) {
			named = named || run == strconv.Itoa(number)
		}
		if ok && (!named || number < 1 || number > 9_999_999) || !ok && number != 0 {
			t.Errorf("got %d, %v", number, ok)
		}
		if other, _ := title.IssueNumber(strings.ReplaceAll(branch, "-", "_")); other != number {
			t.Errorf("got %d with hyphens, and %d with underscores", number, other)
		}
	})
}
