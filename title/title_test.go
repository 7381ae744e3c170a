package title_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/forgewatch/forgewatch/title"
)

const family = "👩\u200d👩\u200d👧" // five code points

func ExampleApply() {
	next, ours := title.Apply("[WIP] Retry uploads", nil, "[#12]")
	fmt.Println(next)
	next, _ = title.Apply(next, []string{ours}, "[#12, !45]")
	fmt.Println(next)
	// Output:
	// [#12] [WIP] Retry uploads
	// [#12, !45] [WIP] Retry uploads
}

func TestApply(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	ours := []string{"", "[#1]", "[#1, !2]"}
	for _, c := range []struct{ name, title, prefix, next, written string }{
		{"first prefix", "Fix", "[#3]", "[#3] Fix", "[#3]"},
		{"replaced", "[#1, !2] Fix", "[#3]", "[#3] Fix", "[#3]"},
		{"unchanged", "[#1] Fix", "[#1]", "[#1] Fix", "[#1]"},
		{"removed", "[#1] Fix", "", "Fix", ""},
		{"only one is removed", "[#1] [#1, !2] Fix", "", "[#1, !2] Fix", ""},
		{"the user's bracket", "[!456] Review", "[#3]", "[#3] [!456] Review", "[#3]"},
		{"ours, but not leading", "See [#1]", "[#3]", "[#3] See [#1]", "[#3]"},
		{"the user wrote the same", "[#3] Fix", "[#3]", "[#3] Fix", ""},
		{"the user wrote the same behind ours", "[#1] [#3] Fix", "[#3]", "[#3] Fix", ""},
		{"stray spaces", "  [#1]   Fix ", "[#3]", "[#3] Fix", "[#3]"},
		{"no title", "", "[#3]", "[#3]", "[#3]"},
		{"nothing at all", "", "", "", ""},
		{"bare prefix replaced", "[#1]", "[#3]", "[#3]", "[#3]"},
		{"bare prefix removed", "[#1]", "", "Untitled", ""},
		{"exactly 100", x(95), "[#3]", "[#3] " + x(95), "[#3]"},
		{"the text gives way", x(96), "[#3]", "[#3] " + x(95), "[#3]"},
		{"characters, not bytes", strings.Repeat("語", 99), "[#3]", "[#3] " + strings.Repeat("語", 95), "[#3]"},
		{"an emoji that fits", x(90) + family + "y", "[#3]", "[#3] " + x(90) + family, "[#3]"},
		{"an emoji is not split", x(91) + family, "[#3]", "[#3] " + x(91), "[#3]"},
		{"nor is an accent", x(94) + "e\u0301", "[#3]", "[#3] " + x(94), "[#3]"},
		{"no space is left at the cut", x(94) + " y", "[#3]", "[#3] " + x(94), "[#3]"},
		{"no prefix, no cut", x(150), "", x(150), ""},
	} {
		if next, written := title.Apply(c.title, ours, c.prefix); next != c.next || written != c.written {
			t.Errorf("%s: got %q, %q; want %q, %q", c.name, next, written, c.next, c.written)
		}
	}
}

func TestPrefixesNeverStack(t *testing.T) {
	prefixes := []string{"", "[#1]", "[#1, !2]", "[a]b, #N/A]"}
	pieces := slices.Concat(prefixes, []string{" ", "\n", "[", "]", "語", family, "e\u0301", strings.Repeat("word ", 9)})
	rapid.Check(t, func(t *rapid.T) {
		original := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "title"), "") + "end"
		current, ours := original, ""
		for _, prefix := range rapid.SliceOf(rapid.SampledFrom(prefixes)).Draw(t, "prefixes") {
			current, ours = title.Apply(current, []string{ours}, prefix)
			if again, written := title.Apply(current, []string{ours}, prefix); again != current || written != ours {
				t.Fatalf("%q became %q when applied again", current, again)
			}
			if !strings.HasPrefix(strings.TrimSpace(current), prefix) || ours != "" && utf8.RuneCountInString(current) > 100 {
				t.Fatalf("%q lacks %q or is too long", current, prefix)
			}
			text := strings.TrimSpace(title.Text(current, []string{ours}))
			if text == "" || !strings.HasPrefix(strings.TrimSpace(original), text) {
				t.Fatalf("the text %q is not the start of %q", text, original)
			}
			if strings.Count(text, "👩") != 2*strings.Count(text, family) {
				t.Fatalf("%q has a split emoji", text)
			}
		}
	})
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		text, sigil string
		want        []int
	}{
		{"[!456] Review", "!", []int{456}},
		{"[!456] Review", "#", nil},
		{"[#12, #45] x", "#", []int{12, 45}},
		{" [ #12,!45 ]x", "!", []int{45}},
		{"[PR #7, #7]", "#", []int{7}},
		{"[!1, !2, !3, !4, !5]", "!", []int{1, 2, 3, 4}},
		{"[tidy-up, !N/A] !4", "!", nil},
		{"[#0, #+1, #1x, #99999999999, acme/other#3]", "#", nil},
		{"Review [!456]", "!", nil},
		{"[WIP] [!456]", "!", nil},
		{"[!456", "!", nil},
		{"[456]", "", nil},
	} {
		if got := title.Numbers(c.text, c.sigil); !slices.Equal(got, c.want) {
			t.Errorf("Numbers(%q, %q) = %v, want %v", c.text, c.sigil, got, c.want)
		}
	}
}
