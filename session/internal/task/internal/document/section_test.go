package document

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var sections = []struct{ name, before, after string }{
	{"no body", "", "\n## Result\n\nnew\n"},
	{"appended", "text\n", "text\n\n## Result\n\nnew\n"},
	{"no final newline", "text", "text\n\n## Result\n\nnew"},
	{"replaced whole", "## Result\nold\n### Part\nold\n\n\n## Notes\nmine", "## Result\n\nnew\n\n\n## Notes\nmine"},
	{"last", "## Result\n\nold", "## Result\n\nnew"},
	{"empty", "## Result", "## Result\n\nnew"},
	{"as typed", " ##  result ##\nold\n# Top\n", " ##  result ##\n\nnew\n# Top\n"},
	{"other headings", "### Result\n## Results\n", "### Result\n## Results\n\n## Result\n\nnew\n"},
	{"heading in a fence", "````\n```\n## Result\n````\n", "````\n```\n## Result\n````\n\n## Result\n\nnew\n"},
	{"fence in the section", "## Result\n~~~\n# old\n~~~\n## Notes\n", "## Result\n\nnew\n## Notes\n"},
	{"underlined heading", "## Result\nold\n\nNotes\n=====\nmine\n", "## Result\n\nnew\n\nNotes\n=====\nmine\n"},
	{"rule", "## Result\nold\n\n---\nmine\n", "## Result\n\nnew\n\n---\nmine\n"},
	{"rule right after", "## Result\n---\nmine\n", "## Result\n\nnew\n\n---\nmine\n"},
	{"open fence", "```go\ncode\n", "```go\ncode\n```\n\n## Result\n\nnew\n"},
}

func TestSetSection(t *testing.T) {
	for _, test := range sections {
		for _, newline := range []string{"\n", "\r\n"} {
			save := func(body string) string { return strings.ReplaceAll("---\na: 1\n---\n"+body, "\n", newline) }
			got, err := parsed(t, save(test.before)).SetSection("Result", "new")
			if err != nil || got.String() != save(test.after) {
				t.Errorf("%s: got %q, %v\nwant %q", test.name, got, err, save(test.after))
			}
		}
	}
}

func TestSectionWithoutAnEndIsRefused(t *testing.T) {
	_, err := parsed(t, "---\n---\n## Result\n```\n## Notes\nmine\n").SetSection("Result", "new")
	if err == nil || !strings.HasPrefix(err.Error(), "line 4: a code fence is never closed") {
		t.Errorf("got %v", err)
	}
}

func TestContain(t *testing.T) {
	for text, want := range map[string]string{
		"\n\n  a\r\n\r\n- b 👩‍💻\n\n":  "  a\n\n- b 👩‍💻",
		"# A\n ## Result\n#### B\n#c": "### A\n ### Result\n#### B\n#c",
		"a\r## Result":                "a\n### Result",
		"#\u200b# Result\x1b":         "### Result",
		"Result\n---\n\n---":          "Result\n\\---\n\n***",
		"```sh\n# comment\n---":       "```sh\n# comment\n---\n```",
		"```\n## Result\n```":         "```\n    ## Result\n```",
		"<!-- hide\n<h2>Result</h2>":  "\\<!-- hide\n\\<h2>Result</h2>",
	} {
		if got := Contain(text, "Result"); got != want {
			t.Errorf("Contain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNoBodyLeavesItsSection(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "\n", "\n", "\r", " ", "\t", "```", "~~~", "`", "#", "## Result", "## Next", "---", "-", "=", "a"})
	doc := parsed(t, "---\n---\ntext\n")
	rapid.Check(t, func(r *rapid.T) {
		if body := Contain(strings.Join(rapid.SliceOf(pieces).Draw(r, "body"), ""), "Result", "Next"); body != "" {
			checkSection(t, doc, body)
		}
	})
}
