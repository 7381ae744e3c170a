package forge

import (
	"testing"
	"time"
)

func TestNewestRuns(t *testing.T) {
	old := Check{Key: "a", State: CheckCancelled, Started: time.Unix(1, 0)}
	recent := Check{Key: "a", State: CheckPassed, Started: time.Unix(2, 0)}
	waiting := Check{Key: "a", State: CheckRunning}
	other := Check{Key: "b", State: CheckFailed}
	for _, pair := range [][2]Check{{old, recent}, {recent, waiting}} {
		for _, runs := range [][]Check{{pair[0], other, pair[1]}, {pair[1], other, pair[0]}} {
			if got := NewestRuns(runs); len(got) != 2 || got[0] != pair[1] || got[1] != other {
				t.Errorf("%v: got %v", runs, got)
			}
		}
	}
}

func TestWorstCheckDecidesCI(t *testing.T) {
	status := Status{Checks: []Check{{State: CheckSkipped}}}
	if got := status.CI(); got != CheckNone {
		t.Errorf("only skipped: got %v", got)
	}
	for _, worse := range []CheckState{CheckPassed, CheckManual, CheckCancelled, CheckRunning, CheckFailed} {
		status.Checks = append(status.Checks, Check{State: worse})
		if got := status.CI(); got != worse {
			t.Errorf("got %v, want %v", got, worse)
		}
	}
}

func TestApproved(t *testing.T) {
	yes := Reviewer{State: ReviewApproved}
	for _, test := range []struct {
		reviewers      []Reviewer
		rulesMet, want bool
	}{
		{nil, true, false},
		{[]Reviewer{yes}, true, true},
		{[]Reviewer{yes}, false, false},
		{[]Reviewer{yes, {State: ReviewAwaited}}, true, false},
		{[]Reviewer{yes, {Bot: true, State: ReviewChangesRequested}}, true, true},
		{[]Reviewer{{Bot: true, State: ReviewApproved}}, true, false},
	} {
		if got := (Status{RulesMet: test.rulesMet, Reviewers: test.reviewers}).Approved(); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
