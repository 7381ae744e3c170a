package policy_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/forgewatch/forgewatch/session/policy"
)

const (
	claimed, repository, other = policy.Claimed, policy.Repository, policy.Other
	add, remove                = policy.LabelAdd, policy.LabelRemove
	comment, edit, issue       = policy.Comment, policy.CommentEdit, policy.CreateIssue
)

func TestJudge(t *testing.T) {
	triage := policy.Policy{
		claimed: {{Text: "Triage.", Rules: []policy.Rule{
			{Op: add, Label: "sev/*"}, {Op: remove, Label: "needs-info"}, {Op: comment, Marker: new("")}, {Op: edit, Marker: new("summary*")},
		}}, {Text: "Report.", Rules: []policy.Rule{{Op: comment, Marker: new("report")}}}},
		repository: {{Text: "Anything."}},
	}
	open := policy.Policy{claimed: {{Text: "All."}}, other: {{Text: "All."}}}
	named := policy.Policy{claimed: {{Text: "Named.", Rules: []policy.Rule{{Op: comment, Marker: new("*")}}}}}
	mixed := policy.Policy{claimed: {{Text: "All."}, named[claimed][0]}}
	for _, tt := range []struct {
		policy        policy.Policy
		scope         policy.Scope
		op            policy.Op
		label, marker string
		allowedBy     string
	}{
		{nil, claimed, comment, "", "", ""},
		{triage, claimed, add, "sev/2", "", "Triage."},
		{triage, claimed, add, "SEV/a/b", "", "Triage."},
		{triage, claimed, add, "sev-2", "", ""},
		{triage, claimed, add, "not-sev/2", "", ""},
		{triage, claimed, remove, "sev/2", "", ""},
		{triage, claimed, remove, " Needs_Info ", "", "Triage."},
		{triage, claimed, remove, "needs info", "", "Triage."},
		{triage, claimed, remove, "needs/info", "", ""},
		{triage, claimed, comment, "", "", "Triage."},
		{triage, claimed, comment, "", "report", "Report."},
		{triage, claimed, comment, "", "summary", ""},
		{triage, claimed, edit, "", "summary-2", "Triage."},
		{triage, claimed, edit, "", "", ""},
		{triage, repository, comment, "", "any", "Anything."},
		{triage, repository, edit, "", "", "Anything."},
		{triage, repository, issue, "", "", "Anything."},
		{triage, repository, add, "sev/2", "", ""},
		{triage, other, comment, "", "", ""},
		{open, claimed, add, "anything", "", "All."},
		{open, claimed, add, "status/blocked", "", ""},
		{open, claimed, remove, "Status/Blocked", "", ""},
		{open, claimed, issue, "", "", ""},
		{open, other, issue, "", "", ""},
		{open, repository, comment, "", "", ""},
		{named, claimed, comment, "", "x", "Named."},
		{named, claimed, comment, "", "", ""},
		{mixed, claimed, add, "bug", "", ""},
	} {
		effect := policy.Effect{Scope: tt.scope, Op: tt.op, Label: tt.label, Marker: tt.marker}
		got := tt.policy.Judge(effect)
		if got.Allowed != (tt.allowedBy != "") || got.Allowed && got.Reason != tt.allowedBy || got.Reason == "" {
			t.Errorf("%v under %q: got %+v, want it allowed by %q", effect, tt.policy.Describe(), got, tt.allowedBy)
		}
	}
}

func TestRuleValidate(t *testing.T) {
	for _, tt := range []struct {
		scope policy.Scope
		rule  policy.Rule
		want  string
	}{
		{claimed, policy.Rule{Op: add, Label: "*"}, ""},
		{other, policy.Rule{Op: edit, Marker: new("a*")}, ""},
		{repository, policy.Rule{Op: issue}, ""},
		{claimed, policy.Rule{Op: "merge"}, "op must be one of"},
		{claimed, policy.Rule{Op: add, Label: " "}, "needs a label"},
		{claimed, policy.Rule{Op: remove, Label: "a", Marker: new("")}, "takes no marker"},
		{claimed, policy.Rule{Op: comment}, "needs a marker"},
		{claimed, policy.Rule{Op: comment, Marker: new(""), Label: "a"}, "takes no label"},
		{claimed, policy.Rule{Op: comment, Marker: new("Agent")}, "every comment has"},
		{claimed, policy.Rule{Op: comment, Marker: new("a-->b")}, "letters, digits"},
		{repository, policy.Rule{Op: issue, Marker: new("")}, "takes no marker"},
		{repository, policy.Rule{Op: issue, Label: "a"}, "takes no label"},
		{repository, policy.Rule{Op: add, Label: "a"}, "lands only in claimed"},
		{other, policy.Rule{Op: remove, Label: "a"}, "lands only in claimed"},
		{claimed, policy.Rule{Op: issue}, "lands only in repository"},
		{other, policy.Rule{Op: issue}, "lands only in repository"},
	} {
		if err := tt.rule.Validate(tt.scope); (err == nil) != (tt.want == "") || err != nil && !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%+v in %s: got %v, want %q", tt.rule, tt.scope, err, tt.want)
		}
	}
}

func TestPatternsMatchAsRegularExpressionsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, name := rapid.StringMatching(`[ab/*?.]{0,6}`).Draw(t, "pattern"), rapid.StringMatching(`[ab/?.]{0,7}`).Draw(t, "name")
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(name)
		if got := policy.MatchLabel(pattern, name); got != want {
			t.Errorf("got %v", got)
		}
	})
}
