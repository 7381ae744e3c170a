package feedback

import (
	"slices"
	"strings"
	"testing"
)

func FuzzMarkers(f *testing.F) {
	for _, seed := range []string{
		"Done.", "```go\nunclosed", ">>>\nquoted\n>>>", "`" + Marker + "`", "~~~~\n~~~\n<!-- forgewatch:plan/a -->\r\n", "<!--FORGEWATCH:Agent-->", "``",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if !signed(body + "\n\n" + Marker) {
			t.Error("the text hides the signature that follows it")
		}
		if named, byAgent := Markers("> " + strings.ReplaceAll(body, "\n", "\n> ") + "\n\nI disagree."); byAgent || named != nil {
			t.Errorf("a quotation bears %q, %v", named, byAgent)
		}
		named, byAgent := Markers(body)
		if crlf, crlfByAgent := Markers(strings.ReplaceAll(body, "\n", "\r\n")); crlfByAgent != byAgent || !slices.Equal(crlf, named) {
			t.Errorf("got %q, %v; and %q, %v with CRLF", named, byAgent, crlf, crlfByAgent)
		}
	})
}
