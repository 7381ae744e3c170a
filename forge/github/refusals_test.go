package github_test

import (
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

func TestContributorFromAFork(t *testing.T) {
	run(t, "learns access from reviews", 1, func(w *world) {
		repo, pr := w.fake.Repo("acme/app0"), w.prs[0]
		repo.Revoke(forgetest.Me)
		repo.Grant("gone")
		for _, user := range []string{forgetest.Writer, forgetest.Stranger, "gone"} {
			pr.Review(user, forge.ReviewCommented, "review")
		}
		want := map[string]forge.Access{
			forgetest.Writer: forge.AccessWrite, forgetest.Stranger: forge.AccessNone,
			forgetest.OtherWriter: forge.AccessUnknown, "also-gone": forge.AccessUnknown,
		}
		for user := range want {
			pr.Comment(user, user)
		}
		w.fake.DeleteUser("gone")
		w.fake.DeleteUser("also-gone")
		got := map[string]forge.Access{}
		for _, c := range w.feedback()[0].Value.Comments {
			if c.Surface == forge.SurfaceConversation {
				got[c.Body] = c.Author.Access
			}
		}
		w.expect("access", got, want)
	})
	run(t, "is told what to configure", 1, func(w *world) {
		w.fake.Repo("acme/app0").Revoke(forgetest.Me)
		can, err := w.client.CanWrite(w.Context(), w.refs[0].Repo, forge.Author{Name: forgetest.Writer})
		if can || !forge.IsKind(err, forge.Forbidden) || !strings.Contains(forge.AsError(err).Remedy, "authorizedUsers in config.yaml") {
			w.Errorf("got %v, %v", can, err)
		}
	})
}

// refuse answers each query that has the text with one error.
func (w *world) refuse(text, problem string) {
	w.rewrite(func(request, reply string) string {
		if strings.Contains(request, text) {
			return `{"errors": [` + problem + `]}`
		}
		return reply
	})
}

func (w *world) denyScope(field string) {
	w.refuse(field, `{"type": "INSUFFICIENT_SCOPES", "message": "The '`+field+`' field requires one of the following scopes: ['read:org']"}`)
}

func TestRefusalsInsideA200(t *testing.T) {
	run(t, "a token that may not read teams", 1, func(w *world) {
		w.denyScope("combinedSlug")
		w.prs[0].RequestReview("acme/core")
		w.expect("awaiting", w.status().Awaiting(), "[team]")
	})
	run(t, "a token that may not read what is needed", 1, func(w *world) {
		w.denyScope("title")
		w.expect("failures", failures(w.statuses()), kinds{forge.Forbidden: 1})
	})
	run(t, "a timeout halves the batch", 50, func(w *world) {
		w.refuse("item25:", `{"message": "Something went wrong while executing your query. This may be the result of a timeout."}`)
		w.expect("failures", failures(w.statuses()), kinds{})
		w.expect("requests, with the probe", w.fake.Stats().Requests, 4)
	})
}
