//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

// fakeGitHub returns the command "startgithub", which serves acme/app at $REPO
// and configures it with the token $TOKEN. Its pull request 7, from the branch
// retry, has failed CI; 8 is a draft whose title holds escapes. These then work:
//
//	github comment TEXT   a writer comments on 7
//	github stranger TEXT  a stranger does; TEXT may hold Go's escapes
//	github edit TEXT      the stranger's last comment is edited
//	github pass           the CI of 7 passes
//	github refuse         the next request's token is refused
//	github quota N        that much of the quota is left
//	github merge          7 is merged
//	github hostile TEXT   9 is opened, with TEXT as its title, branch, check and reviewer
//	github remark TEXT    a stranger comments on 9, with TEXT as the path too
//	github labels NAME... the repository gets those labels
//	github bears NAME...  7 must bear exactly those, in order
//	github commit TO FROM the default branch gets a copy of a file
//	github hang           requests get no answer
//	github count NAME     a variable is set to the number of requests so far
func fakeGitHub(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, _ []string) {
		fake, stop := forgetest.Listen(t, forgetest.GitHub)
		ts.Defer(stop)
		repo := fake.Repo("acme/app")
		pr := repo.Open(forgetest.Proposal{Number: 7, Title: "Retry uploads", Branch: "retry"})
		pr.Check(forgetest.Check{Workflow: "CI", Name: "lint", State: forge.CheckFailed})
		repo.Open(forgetest.Proposal{Number: 8, Title: "Tidy \x1b[2Jup", Branch: "tidy", Draft: true})

		ts.Setenv("REPO", repo.URL())
		ts.Setenv("TOKEN", fake.Token())
		config := fmt.Sprintf("quietSeconds: 0\nforges:\n  - {kind: github, url: %q, tokenEnv: TOKEN}\n", fake.URL())
		ts.Check(os.MkdirAll(filepath.Dir(ts.Getenv("CONFIG")), 0o755))
		ts.Check(os.WriteFile(ts.Getenv("CONFIG"), []byte(config), 0o600))

		var strangers forgetest.ID
		var hostile *forgetest.PR
		ts.SetCmd("github", func(ts *testscript.TestScript, _ bool, args []string) {
			switch args[0] {
			case "comment":
				pr.Comment(forgetest.Writer, args[1])
			case "stranger":
				strangers = pr.Comment(forgetest.Stranger, unescape(ts, args[1]))
			case "edit":
				pr.Edit(strangers, args[1])
			case "pass":
				pr.Check(forgetest.Check{Workflow: "CI", Name: "lint", State: forge.CheckPassed})
			case "refuse":
				fake.Fail(forgetest.Fault{Status: http.StatusUnauthorized, Times: 1})
			case "quota":
				remaining, err := strconv.Atoi(args[1])
				ts.Check(err)
				fake.SetQuota(remaining, time.Hour)
			case "merge":
				pr.Merge()
			case "hostile":
				text := unescape(ts, args[1])
				hostile = repo.Open(forgetest.Proposal{Number: 9, Title: text, Branch: text})
				hostile.Check(forgetest.Check{Workflow: text, Name: text, State: forge.CheckFailed})
				hostile.RequestReview(text)
			case "remark":
				text := unescape(ts, args[1])
				hostile.CommentOn(forgetest.Stranger, forgetest.Inline{Path: text, Line: 1, Body: text})
			case "labels":
				for _, name := range args[1:] {
					repo.AddLabels(forgetest.Label{Name: name})
				}
			case "bears":
				if !slices.Equal(pr.Labels(), args[1:]) {
					ts.Fatalf("7 bears %q", pr.Labels())
				}
			case "commit":
				repo.SetFile(args[1], ts.ReadFile(args[2]))
			case "hang":
				ts.Defer(fake.Hang())
			case "count":
				ts.Setenv(args[1], strconv.Itoa(fake.Stats().Requests))
			default:
				ts.Fatalf("unknown github command %q", args[0])
			}
		})
	}
}

func unescape(ts *testscript.TestScript, text string) string {
	text, err := strconv.Unquote(`"` + text + `"`)
	ts.Check(err)
	return text
}

// checkout DIR BRANCH makes a checkout of $REPO.
func checkout(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch", args[1], args[0]))
	ts.Check(ts.Exec("git", "-C", args[0], "remote", "add", "origin", ts.Getenv("REPO")+".git"))
	ts.Check(ts.Exec("git", "-C", args[0], "-c", "user.name=Me", "-c", "user.email=me@example.test",
		"commit", "--quiet", "--allow-empty", "--message", "Begin"))
}
