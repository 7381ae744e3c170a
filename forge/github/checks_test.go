package github_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

func (w *world) status() forge.Status {
	w.Helper()
	got := w.statuses()[0]
	if got.Err != nil {
		w.Fatal(got.Err)
	}
	return got.Value
}

func job(name string, state forge.CheckState) forgetest.Check {
	return forgetest.Check{Workflow: "ci", Name: name, State: state}
}

func TestHiddenChecks(t *testing.T) {
	for _, c := range []struct {
		name     string
		hidden   forgetest.HiddenChecks
		statuses int
		state    forge.CheckState
		want     string
	}{
		{"all", forgetest.AllChecks, 1, forge.CheckPassed, "[true 0 none]"},
		{"beside a pass", forgetest.CheckRuns, 1, forge.CheckPassed, "[true 1 none]"},
		{"beside a failure", forgetest.CheckRuns, 1, forge.CheckFailed, "[true 1 failed]"},
		{"on a later page", forgetest.CheckRuns, 100, forge.CheckPassed, "[true 100 none]"},
	} {
		run(t, c.name, 1, func(w *world) {
			for i := range c.statuses {
				w.prs[0].Check(forgetest.Check{Name: strconv.Itoa(i), State: c.state})
			}
			w.prs[0].Check(job("test", forge.CheckFailed))
			w.expect("hidden at first", w.status().ChecksHidden, false)
			w.fake.HideChecks(c.hidden)
			got := w.status()
			w.expect("hidden, checks, CI", []any{got.ChecksHidden, len(got.Checks), got.CI()}, c.want)
		})
	}
}

func TestJobsWithOneName(t *testing.T) {
	for _, state := range []forge.CheckState{forge.CheckFailed, forge.CheckRunning, forge.CheckCancelled, forge.CheckPassed} {
		run(t, "a later pass beside one "+string(state), 1, func(w *world) {
			w.prs[0].Check(job("test", state))
			time.Sleep(time.Minute)
			w.prs[0].Check(job("namesake", forge.CheckPassed))
			w.rewrite(func(_, reply string) string { return strings.ReplaceAll(reply, "namesake", "test") })
			got := w.status()
			w.expect("CI, checks", []any{got.CI(), len(got.Checks)}, []any{state, 1})
		})
	}
	run(t, "a rerun passes, whatever other jobs do", 1, func(w *world) {
		w.prs[0].Check(job("test", forge.CheckFailed))
		time.Sleep(time.Minute)
		w.prs[0].Check(job("test", forge.CheckPassed))
		w.expect("CI", w.status().CI(), forge.CheckPassed)
		for _, state := range []forge.CheckState{forge.CheckRunning, forge.CheckFailed} {
			w.prs[0].Check(job("lint", state))
			w.expect("the rerun", w.status().Checks[0].State, forge.CheckPassed)
		}
	})
}

func TestChecksAreThoseOfTheHead(t *testing.T) {
	run(t, "when the list of commits lags", 1, func(w *world) {
		w.prs[0].Check(job("test", forge.CheckPassed))
		var before string
		w.rewrite(func(_, reply string) string { before = reply; return reply })
		old, head := w.status().HeadCommit, w.prs[0].Push()
		w.rewrite(func(request, reply string) string {
			if strings.Contains(request, "query Statuses") {
				return strings.Replace(before, `"headRefOid":"`+old, `"headRefOid":"`+head, 1)
			}
			return reply
		})
		w.expect("CI after the push", w.status().CI(), forge.CheckNone)
		w.prs[0].Check(job("test", forge.CheckFailed))
		w.expect("CI", w.status().CI(), forge.CheckFailed)
	})
}
