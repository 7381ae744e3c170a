package forgetest

import (
	"fmt"
	"path"
	"time"

	"github.com/forgewatch/forgewatch/forge"
)

var statusContract = []clause{
	{"a new pull request", func(s *scene) {
		head := s.pr.Push()
		got := s.status()
		s.expect("names", []string{got.Title, got.SourceBranch, got.HeadCommit, got.Author.Name}, []string{"Fix search", "fix-search", head, Me})
		s.expect("state, draft, mine, CI, approved", []any{got.State, got.Draft, got.Mine, got.CI(), got.Approved()}, "[open false true none false]")
	}},
	{"somebody else's draft", func(s *scene) {
		s.ref, _ = s.stage.Open(s.repo, Proposal{Author: Writer, Branch: "idea", Draft: true})
		got := s.status()
		s.expect("draft, mine, conflict", []bool{got.Draft, got.Mine, got.Mergeable == forge.Conflicting}, "[true false false]")
	}},
	{"each result of a batch stands alone", func(s *scene) {
		closed, pr := s.stage.Open(s.repo, Proposal{Branch: "other"})
		pr.Close()
		s.pr.Merge()
		hidden := forge.Repo{Server: s.repo.Server, Path: "nobody/nothing"}
		got := s.stage.Client().Statuses(s.Context(), []forge.Ref{s.repo.Request(999), closed, hidden.Request(1), s.ref})
		s.expect("states", []forge.State{got[1].Value.State, got[3].Value.State}, "[closed merged]")
		s.expect("missing", forge.IsKind(got[0].Err, forge.NotFound) && forge.IsKind(got[2].Err, forge.NotFound), true)
	}},
	{"the newest run of each check on the head commit counts", func(s *scene) {
		states := []forge.CheckState{forge.CheckRunning, forge.CheckFailed, forge.CheckPassed, forge.CheckCancelled, forge.CheckPassed}
		for _, state := range states {
			s.pr.Check(Check{"ci", "lint", state})
			s.expect("CI", s.status().CI(), state)
		}
		s.pr.Push()
		s.expect("CI after a push", s.status().CI(), forge.CheckNone)
	}},
	{"jobs of one name in two workflows stay apart", func(s *scene) {
		s.pr.Check(Check{"ci", "lint", forge.CheckFailed})
		s.pr.Check(Check{"docs", "lint", forge.CheckPassed})
		s.expect("CI", s.status().CI(), forge.CheckFailed)
	}},
	{"a failing check on a later page", func(s *scene) {
		for i := range 105 {
			s.pr.Check(Check{"ci", fmt.Sprint("test", i), forge.CheckPassed})
		}
		s.pr.Check(Check{"ci", "last", forge.CheckFailed})
		got := s.status()
		checks := 106
		if s.traits.OneCheck {
			checks = 1
		}
		s.expect("CI, checks", []any{got.CI(), len(got.Checks)}, []any{forge.CheckFailed, checks})
	}},
	{"a conflict", func(s *scene) {
		s.expect("before", s.status().Mergeable, forge.Mergeable)
		s.pr.SetMergeable(forge.Conflicting)
		if s.traits.ConflictDelay > 0 {
			s.expect("at first", s.status().Mergeable, forge.MergeUnknown)
			time.Sleep(s.traits.ConflictDelay)
		}
		s.expect("after", s.status().Mergeable, forge.Conflicting)
	}},
	{"approval needs every reviewer, and strangers do not count", func(s *scene) {
		s.pr.Review(Stranger, forge.ReviewApproved, "")
		s.expect("approved by a stranger", s.status().Approved(), false)
		s.pr.RequestReview(OtherWriter)
		s.pr.Review(Writer, forge.ReviewApproved, "")
		s.expect("approved, awaiting", []any{s.status().Approved(), s.status().Awaiting()}, "[false [bob]]")
		s.pr.Review(OtherWriter, forge.ReviewChangesRequested, "No.")
		s.expect("changes requested", s.status().ChangesRequested(), true)
		s.pr.Review(OtherWriter, forge.ReviewApproved, "")
		s.expect("approved by both", s.status().Approved(), true)
		s.pr.RequestReview(Writer)
		s.expect("asked again", s.status().Awaiting(), "[ann]")
	}},
	{"a branch has only its own open pull requests", func(s *scene) {
		lookUp := func(head, base forge.Repo, name string) []forge.Ref {
			return only(s, s.stage.Client().OpenRequests(s.Context(), []forge.Branch{{Head: head, Base: base, Name: name}}))
		}
		s.expect("in one repository", lookUp(s.repo, s.repo, "fix-search"), []forge.Ref{s.ref})
		s.pr.Merge()
		s.expect("after the merge", lookUp(s.repo, s.repo, "fix-search"), "[]")

		mine, _ := s.stage.Open(s.repo, Proposal{Fork: Me, Branch: "feat"})
		s.stage.Open(s.repo, Proposal{Author: Stranger, Fork: Stranger, Branch: "patch-1"})
		fork := forge.Repo{Server: s.repo.Server, Path: Me + "/" + path.Base(s.repo.Path)}
		s.expect("from a fork", lookUp(fork, s.repo, "feat"), []forge.Ref{mine})
		s.expect("with only the fork known", lookUp(fork, fork, "feat"), []forge.Ref{mine})
		s.expect("a stranger's branch of that name", lookUp(fork, s.repo, "patch-1"), "[]")
	}},
}
