//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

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
		ts.SetCmd("github", func(ts *testscript.TestScript, _ bool, args []string) {
			switch args[0] {
			case "comment":
				pr.Comment(forgetest.Writer, args[1])
			case "stranger":
				text, err := strconv.Unquote(`"` + args[1] + `"`)
				ts.Check(err)
				strangers = pr.Comment(forgetest.Stranger, text)
			case "edit":
				pr.Edit(strangers, args[1])
			case "pass":
				pr.Check(forgetest.Check{Workflow: "CI", Name: "lint", State: forge.CheckPassed})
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

// checkout DIR BRANCH makes a checkout of $REPO.
func checkout(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch", args[1], args[0]))
	ts.Check(ts.Exec("git", "-C", args[0], "remote", "add", "origin", ts.Getenv("REPO")+".git"))
	ts.Check(ts.Exec("git", "-C", args[0], "-c", "user.name=Me", "-c", "user.email=me@example.test",
		"commit", "--quiet", "--allow-empty", "--message", "Begin"))
}
