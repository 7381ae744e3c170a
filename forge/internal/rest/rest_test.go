package rest_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgejo"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
)

type writer interface {
	forge.Labeler
	forge.Commenter
	forge.IssueCreator
	forge.FileReader
}

// world has a pull request with the label "old", a comment of mine and a reviewer's thread.
type world struct {
	*testing.T
	fake   *forgetest.Forge
	repo   *forgetest.Repo
	pr     *forgetest.PR
	ref    forge.Ref
	client writer

	swap           forge.LabelChange
	mine, question forge.Comment
	// intercept, if set, answers in the fake's place.
	intercept http.HandlerFunc
}

// run tests each client that is built on the package.
func run(t *testing.T, name string, test func(*world)) {
	t.Helper()
	for _, kind := range []struct {
		provider forge.Provider
		fake     func(forgetest.Reporter, string) *forgetest.Forge
	}{{github.Provider(), forgetest.GitHub}, {forgejo.Provider(), forgetest.Forgejo}} {
		t.Run(kind.provider.Kind.Name+"/"+name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := &world{T: t, fake: kind.fake(t, "https://example.test")}
				w.connect(kind.provider)
				test(w)
			})
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) connect(provider forge.Provider) {
	w.repo = w.fake.Repo("acme/app")
	w.pr = w.repo.Open(forgetest.Proposal{})
	w.pr.Label("old")
	w.repo.AddLabels(forgetest.Label{Name: "new"})
	w.pr.Comment(forgetest.Me, "mine")
	w.pr.CommentOn(forgetest.Writer, forgetest.Inline{Path: "a.go", Line: 3, Body: "question"})

	provider.Logins = func() []string { return []string{w.fake.URL()} }
	provider.Login = func(context.Context, forge.Server) (forge.Credential, error) {
		return forge.Credential{Token: w.fake.Token()}, nil
	}
	registry := forge.NewRegistry(w, provider)
	w.ref = must(registry.Parse(w.pr.URL(), nil))
	w.client, _ = must(registry.Client(w.ref.Repo.Server)).(writer)
	labels, comments := must(w.client.Labels(w.Context(), w.ref)), must(w.client.Comments(w.Context(), w.ref))
	w.swap, w.mine, w.question = forge.LabelChange{Add: labels[1:], Remove: labels[:1]}, comments[0], comments[len(comments)-1]
}

func (w *world) RoundTrip(req *http.Request) (*http.Response, error) {
	if w.intercept == nil {
		return forgetest.NewNetwork(w.fake).RoundTrip(req)
	}
	recorder := httptest.NewRecorder()
	w.intercept(recorder, req)
	return recorder.Result(), nil
}

var overTheLimit = strings.Repeat(" ", 9<<20)

func (w *world) answerWith(body string) {
	w.intercept = func(reply http.ResponseWriter, _ *http.Request) { fmt.Fprint(reply, body) }
}

func (w *world) expect(what string, got, want any) {
	w.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (w *world) content() string {
	return fmt.Sprint(w.pr.Labels(), w.pr.Comments(), len(w.repo.Issues()))
}

func errorOf[T any](_ T, err error) error { return err }

var writes = map[string]func(*world) error{
	"comment": func(w *world) error { return errorOf(w.client.PostComment(w.Context(), w.ref, "text", nil)) },
	"reply":   func(w *world) error { return errorOf(w.client.PostComment(w.Context(), w.ref, "text", &w.question)) },
	"edit":    func(w *world) error { return w.client.EditComment(w.Context(), w.ref, w.mine, "text") },
	"issue":   func(w *world) error { return errorOf(w.client.CreateIssue(w.Context(), w.ref.Repo, "title", "text")) },
	"add": func(w *world) error {
		return errorOf(w.client.ChangeLabels(w.Context(), w.ref, forge.LabelChange{Add: w.swap.Add}))
	},
	"remove": func(w *world) error {
		return errorOf(w.client.ChangeLabels(w.Context(), w.ref, forge.LabelChange{Remove: w.swap.Remove}))
	},
}

func TestAFailedWriteIsSentOnce(t *testing.T) {
	for name, test := range map[string]struct {
		fault forgetest.Fault
		want  forge.ErrorKind
	}{
		"502 before":      {forgetest.Fault{Status: 502}, forge.Unavailable},
		"502 after":       {forgetest.Fault{Status: 502, Applied: true}, forge.Unavailable},
		"a web page":      {forgetest.Fault{HTML: true, Applied: true}, forge.Unavailable},
		"some other JSON": {forgetest.Fault{Status: 200}, forge.Unavailable},
		"429":             {forgetest.Fault{Status: 429}, forge.RateLimited},
		"403":             {forgetest.Fault{Status: 403}, forge.Forbidden},
		"422":             {forgetest.Fault{Status: 422}, forge.Rejected},
	} {
		for operation, write := range writes {
			run(t, operation+"/"+name, func(w *world) {
				before := w.content()
				test.fault.Writes = true
				w.fake.Fail(test.fault)
				err := write(w)
				if !forge.IsKind(err, test.want) || strings.Contains(err.Error(), "keeps trying") || strings.Contains(err.Error(), "may read") {
					w.Errorf("got %v, want an error of kind %d with a remedy for a write", err, test.want)
				}
				w.expect("writes, changed", []any{len(w.fake.Writes()), w.content() != before}, []any{1, test.fault.Applied})
			})
		}
	}
}

func TestUnansweredWrites(t *testing.T) {
	run(t, "a timeout", func(w *world) {
		w.fake.SetLatency(time.Hour)
		w.expect("timed out", forge.IsKind(writes["issue"](w), forge.TimedOut), true)
		w.expect("writes", len(w.fake.Writes()), 1)
	})
	run(t, "a reply over the limit", func(w *world) {
		w.answerWith(overTheLimit)
		w.expect("unsure", forge.MayHaveLanded(writes["issue"](w)), true)
	})
	run(t, "a failed read before the write", func(w *world) {
		w.fake.Fail(forgetest.Fault{Status: 502})
		w.expect("rejected", forge.IsKind(writes["reply"](w), forge.Rejected), true)
		w.expect("writes", len(w.fake.Writes()), 0)
	})
}

func TestRedirectedWrites(t *testing.T) {
	for status, want := range map[int]string{301: "POST, refused", 302: "POST, unsure", 303: "POST, unsure", 307: "POST, POST, done"} {
		run(t, fmt.Sprint(status), func(w *world) {
			var events []string
			w.intercept = func(reply http.ResponseWriter, req *http.Request) {
				if events = append(events, req.Method); len(events) == 1 {
					http.Redirect(reply, req, req.URL.Path+"?moved", status)
					return
				}
				fmt.Fprint(reply, `{"number": 2}`)
			}
			outcome := "done"
			if err := writes["issue"](w); forge.MayHaveLanded(err) {
				outcome = "unsure"
			} else if err != nil {
				outcome = "refused"
			}
			w.expect("events", strings.Join(append(events, outcome), ", "), want)
		})
	}
}

func TestPartialLabelChanges(t *testing.T) {
	run(t, "the removal fails", func(w *world) {
		w.intercept = func(reply http.ResponseWriter, req *http.Request) {
			if len(w.fake.Writes()) == 1 {
				w.fake.Fail(forgetest.Fault{Status: 502})
			}
			w.fake.ServeHTTP(reply, req)
		}
		made, err := w.client.ChangeLabels(w.Context(), w.ref, w.swap)
		w.expect("made, unsure", []any{made, forge.MayHaveLanded(err)}, []any{forge.LabelChange{Add: w.swap.Add}, true})
		w.expect("labels", w.pr.Labels(), "[new old]")
	})
	run(t, "the label is gone", func(w *world) {
		w.swap.Add[0].ID = "999999"
		made, err := w.client.ChangeLabels(w.Context(), w.ref, w.swap)
		w.expect("made, refused", []any{made, err != nil && !forge.MayHaveLanded(err)}, []any{forge.LabelChange{}, true})
		w.expect("labels", []any{w.pr.Labels(), w.repo.Labels()}, "[[old] [old new]]")
	})
	run(t, "the login may not label", func(w *world) {
		w.repo.Revoke(forgetest.Me)
		made, err := w.client.ChangeLabels(w.Context(), w.ref, w.swap)
		w.expect("made, forbidden", []any{made, forge.IsKind(err, forge.Forbidden)}, []any{forge.LabelChange{}, true})
	})
}

func TestIssues(t *testing.T) {
	run(t, "a pull request under an issue's URL", func(w *world) {
		w.ref = w.ref.Repo.Issue(w.ref.Number)
		for operation, write := range writes {
			w.expect(operation, write(w), nil)
		}
		url := must(w.client.PostComment(w.Context(), w.ref, "answer", &w.question))
		comments := must(w.client.Comments(w.Context(), w.ref))
		w.expect("found", slices.ContainsFunc(comments, func(c forge.Comment) bool { return c.URL == url && c.Thread == w.question.Thread }), true)
		w.expect("labels", w.pr.Labels(), "[new]")
	})
	run(t, "comments are read past their first page", func(w *world) {
		issue := w.repo.OpenIssue(forgetest.Writer, "", "")
		for range 205 {
			issue.Comment(forgetest.Writer, "text")
		}
		w.expect("comments", len(must(w.client.Comments(w.Context(), w.ref.Repo.Issue(issue.Number())))), 205)
	})
	run(t, "comments over the reply limit are read in parts", func(w *world) {
		issue := w.repo.OpenIssue(forgetest.Writer, "", "")
		for range 22 {
			issue.Comment(forgetest.Stranger, strings.Repeat("\x01", 64<<10)) // JSON takes six bytes for each.
		}
		comments, err := w.client.Comments(w.Context(), w.ref.Repo.Issue(issue.Number()))
		w.expect("comments, error", []any{len(comments), err}, []any{22, nil})
	})
}

func TestOnlyAMissingFileIsNotFound(t *testing.T) {
	for name, test := range map[string]struct {
		prepare func(*world)
		want    forge.ErrorKind
	}{
		"no file":             {func(*world) {}, forge.NotFound},
		"a directory":         {func(w *world) { w.repo.SetFile("rules/inner", "text") }, forge.Rejected},
		"a dangling link":     {func(w *world) { w.answerWith(`{"type": "symlink", "size": 7, "target": "nowhere"}`) }, forge.Rejected},
		"a huge file":         {func(w *world) { w.answerWith(overTheLimit) }, forge.Rejected},
		"no permission":       {func(w *world) { w.fake.Fail(forgetest.Fault{Status: 403}) }, forge.Forbidden},
		"a hidden repository": {func(w *world) { w.ref.Repo.Path = "acme/secret" }, forge.Forbidden},
		"an outage":           {func(w *world) { w.fake.Fail(forgetest.Fault{Status: 502}) }, forge.Unavailable},
		"some other JSON":     {func(w *world) { w.fake.Fail(forgetest.Fault{Status: 200}) }, forge.Unavailable},
	} {
		run(t, name, func(w *world) {
			test.prepare(w)
			if _, err := w.client.ReadFile(w.Context(), w.ref.Repo, "rules"); !forge.IsKind(err, test.want) {
				w.Errorf("got %v, want an error of kind %d", err, test.want)
			}
		})
	}
}
