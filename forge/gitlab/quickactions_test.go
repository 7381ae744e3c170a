package gitlab_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

// postRaw comments on the first merge request as a client that escapes nothing would.
func (w *world) postRaw(body string) (status int) {
	input, _ := json.Marshal(map[string]string{"body": body})
	address := w.fake.URL() + "/api/v4/projects/acme%2Ftools%2Fapp/merge_requests/1/notes"
	req := httptest.NewRequestWithContext(w.Context(), http.MethodPost, address, strings.NewReader(string(input)))
	req.Header.Set("Authorization", "Bearer "+w.fake.Token())
	reply := httptest.NewRecorder()
	w.fake.ServeHTTP(reply, req)
	return reply.Code
}

// effects is all that a quick action could change on the first merge request.
func (w *world) effects() string {
	status := w.status()
	return fmt.Sprint(status.State, status.Reviewers, w.mrs[0].Labels())
}

// writeEverywhere sends a body as a comment, an edit and a description, and returns the three as stored.
func (w *world) writeEverywhere(body string) []string {
	w.Helper()
	posted := w.post(w.refs[0], body, nil)
	edited := w.post(w.refs[0], "before", nil)
	w.expect("edit", w.writer().EditComment(w.Context(), w.refs[0], edited, body), nil)
	_, err := w.writer().CreateIssue(w.Context(), w.repo(nested), "/label ~bug", body)
	w.expect("create", err, nil)
	issues := w.fake.Repo(nested).Issues()
	issue := issues[len(issues)-1]
	w.expect("title, labels", []any{issue.Title(), issue.Labels()}, "[/label ~bug []]")
	return []string{posted.Body, w.comment(w.refs[0], edited.URL).Body, issue.Body()}
}

func TestQuickActionsStayText(t *testing.T) {
	for _, test := range []struct{ body, stored string }{
		{"/approve", `\/approve`},
		{"Done.\n/merge\nThanks.", "Done.\n\\/merge\nThanks."},
		{"/CLOSE \t", `\/CLOSE`},
		{"/label ~bug", `\/label ~bug`},
		{"a\r\n\r/mer\rge\r\n", "a\n\\/merge"},
		{" \n\t\x00/close", `\/close`},
		{"```\n/close\n```\n/merge", "```\n /close\n```\n\\/merge"},
		{"~~~\n/merge\n~~~", "~~~\n /merge\n~~~"},
		{"```sh\n/merge", "```sh\n /merge"},
		{"````\n```\n/merge\n````", "````\n```\n /merge\n````"},
		{"``` a ```\n/merge", "``` a ```\n\\/merge"},
	} {
		runOn(t, forgetest.GitLabCE, test.body, func(w *world) {
			w.fake.Repo(nested).AddLabels(forgetest.Label{Name: "bug"})
			before := w.effects()
			w.expect("stored", w.writeEverywhere(test.body), []string{test.stored, test.stored, test.stored})
			w.expect("effects", w.effects(), before)
			w.postRaw(test.body)
			w.expect("the raw text runs", w.effects() != before, true)
		})
	}
	run(t, "a command alone leaves no note", func(w *world) {
		w.expect("status, notes, state", []any{w.postRaw("/merge"), w.mrs[0].Comments(), w.status().State}, []any{202, "[]", forge.Merged})
	})
	run(t, "a substitution", func(w *world) {
		w.expect("ours", w.post(w.refs[0], "/shrug oh", nil).Body, `\/shrug oh`)
		w.postRaw("/shrug oh")
		w.expect("raw", w.mrs[0].Comments()[1].Body, `oh ¯\＿(ツ)＿/¯`)
	})
	run(t, "other slashes are left alone", func(w *world) {
		const body = "/usr/bin/env sh\n// comment\n/* c */\n/\n/a.txt\nsee /merge\n  /merge\n\\/merge\n> /merge"
		w.expect("stored", w.writeEverywhere(body), []string{body, body, body})
	})
}

func TestNoTextRunsOrIsLost(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "\n", "\r", "\r\n", " ", "\t", "\v", "`", "\\", "/", "merge", "é", "\n```\n", "\n````\n", "\n~~~\n", "```go", "\n>>>\n",
		"/approve", "\n/merge\n", "\n/Close", "/label ~bug", "\n/shrug ", "/clo\rse",
	}), 0, 12)
	essence := strings.NewReplacer(`\`, "", " ", "", "\t", "", "\v", "", "\r", "", "\n", "").Replace
	for _, edition := range []edition{forgetest.GitLab, forgetest.GitLabCE} {
		rapid.Check(t, func(rt *rapid.T) {
			body := strings.Join(pieces.Draw(rt, "pieces"), "") + "\n."
			w := newWorld(t, edition)
			w.fake.Repo(nested).AddLabels(forgetest.Label{Name: "bug"})
			stored := w.post(w.refs[0], body, nil).Body
			// Somebody may save the stored text again in GitLab's editor.
			w.postRaw(stored)
			if essence(stored) != essence(body) || w.mrs[0].Comments()[1].Body != stored || w.effects() != "open[] []" {
				rt.Fatalf("%q was stored as %q, with the effects %s", body, stored, w.effects())
			}
		})
	}
}
