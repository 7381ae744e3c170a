package task

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	for _, test := range []struct {
		name, before, sent, after string
		notes                     []string
	}{
		{"override", "a: 1\n", `{"b":"x","a":null}`, "a: null\nb: x\n", nil},
		{
			"the file's keys", "trigger_count: 1\nmax_triggers: 2\ncluster: a\n",
			`{"task_identifier":"two","ref":"x","trigger_count":0,"max_triggers":9,"cluster":"b"}`, "trigger_count: 1\nmax_triggers: 2\ncluster: a\n",
			[]string{"task_identifier: two", "ref: x", "trigger_count: 0", "max_triggers: 9", "cluster: b, because an agent cannot set it. The task keeps a."},
		},
		{"absence stands", "", `{"max_triggers":9,"cluster":null,"trigger_count":1,"target_vault":"x"}`, "", []string{"max_triggers", "trigger_count", "has none"}},
		{"equal is not reported", "max_triggers: 3\n", `{"max_triggers":3.0,"ref":"mine"}`, "max_triggers: 3\n", nil},
		{"look-alikes", "", `{" REF ":"x","Max-Triggers":9,"ｃluster":1,"trigger\u200b_count":1}`, "", []string{"ref", "max_triggers", "cluster", "trigger_count"}},
		{"text stays text", "", `{"a":"\nref: x\n---","b: 1\nref":"x"}`, `a: "\nref: x\n---"` + "\n" + `"b: 1\nref": x` + "\n", nil},

		{"status moves", "status: todo\n", `{"status":"completed"}`, "status: completed\n", nil},
		{"completed", "status: completed\n", `{"status":"aborted","a":1}`, "status: completed\na: 1\n", []string{"final"}},
		{"aborted as typed", "Status: Aborted\n", `{"status":"todo"}`, "Status: Aborted\n", []string{"final"}},

		{"first assignee", "assignee:\n", `{"assignee":"bot","task_type":"b","previous_assignee":"x"}`, "assignee: bot\ntask_type: b\nprevious_assignee: x\n", nil},
		{"assignee stands", "assignee: bot\ntask_type: a\n", `{"task_type":"b","assignee":"me"}`, "assignee: bot\ntask_type: a\n", []string{"task_type: b", "assignee: me"}},
		{"same assignee", "assignee: bot\n", `{"assignee":"bot","task_type":"b"}`, "assignee: bot\ntask_type: b\n", nil},
		{"previous stands", "previous_assignee: a\n", `{"previous_assignee":"b"}`, "previous_assignee: a\n", []string{"previous_assignee: b"}},
		{"cleared", "assignee: bot\nprevious_assignee: a\n", `{"assignee":"","previous_assignee":"bot"}`, "assignee: \"\"\nprevious_assignee: bot\n", nil},
		{"cleared by null", "assignee: bot\n", `{"assignee":null}`, "assignee: null\n", nil},
		{"reassigned", "assignee: ann\n", `{"assignee":"me","task_type":"b","reassign":true}`, "assignee: me\ntask_type: b\n", nil},
		{"reassign is false", "assignee: bot\n", `{"assignee":"me","reassign":false}`, "assignee: bot\n", []string{"takes reassign: true"}},
		{"reassign is text", "assignee: bot\n", `{"assignee":"me","reassign":"true"}`, "assignee: bot\n", []string{"assignee: me", "true or false"}},

		{"summed", "metrics_agent_turns: 2\nmetrics_interaction_count: 0.1\n", `{"metrics_agent_turns":3.0,"metrics_interaction_count":0.2}`, "metrics_agent_turns: 5\nmetrics_interaction_count: 0.3\n", nil},
		{"first metric", "", `{"metrics_agent_turns":3}`, "metrics_agent_turns: 3\n", nil},
		{"no number", "metrics_agent_turns: many\nmetrics_interaction_count: 1\n", `{"metrics_agent_turns":3,"metrics_interaction_count":"2"}`, "metrics_agent_turns: many\nmetrics_interaction_count: 1\n", []string{"keeps many", "keeps 1"}},

		{"hand-over", "assignee: bot\nprevious_assignee: a\n", `{"phase":"human_review"}`, "assignee: \"\"\nprevious_assignee: bot\nphase: human_review\n", []string{"Handed over"}},
		{"hand-over by clearing", "assignee: bot\n", `{"phase":"human_review","assignee":""}`, "assignee: \"\"\nphase: human_review\nprevious_assignee: bot\n", []string{"Handed over"}},
		{"hand-over to a person", "assignee: bot\n", `{"phase":"human_review","assignee":"bob","reassign":true}`, "assignee: bob\nphase: human_review\nprevious_assignee: bot\n", []string{"Handed over"}},
		{"nobody to hand over", "", `{"phase":"human_review"}`, "phase: human_review\n", nil},
		{"a person stays", "assignee: ann\n", `{"phase":"human_review"}`, "assignee: ann\nphase: human_review\n", nil},
		{"a person in a list", "assignee: [bot, ann]\n", `{"phase":"human_review"}`, "assignee: [bot, ann]\nphase: human_review\n", nil},
		{"only the exact name", "assignee: Ann\n", `{"phase":"human_review"}`, "assignee: \"\"\nphase: human_review\nprevious_assignee: Ann\n", []string{"Ann is now"}},
		{"a reviewer is not cleared", "assignee: ann\n", `{"phase":"human_review","assignee":""}`, "assignee: ann\nphase: human_review\n", []string{"a person has"}},
		{"a reviewer is not replaced", "assignee: ann\nphase: human_review\n", `{"assignee":"me","reassign":true}`, "assignee: ann\nphase: human_review\n", []string{"a person has"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := setUp(t, map[string]string{"a.md": file(test.before)})
			out := f.report(test.sent, "")
			f.holds("a.md", file(test.after))
			if out.Path != "a.md" || out.Ref != "mine" || out.Changed != (test.before != test.after) || len(out.Notes) != len(test.notes) {
				t.Fatalf("got %+v", out)
			}
			for i, note := range test.notes {
				if !strings.Contains(out.Notes[i], note) {
					t.Errorf("the note %q lacks %q", out.Notes[i], note)
				}
			}
		})
	}
}

func TestVaultIsSetOnce(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("")})
	f.config.Vault = "work"
	for range 2 {
		if out := f.report(`{"target_vault":"home"}`, ""); len(out.Notes) != 1 {
			t.Errorf("got %+v", out)
		}
		f.holds("a.md", file("target_vault: work\n"))
	}
}

func TestDenied(t *testing.T) {
	for _, test := range []struct{ front, ref, want string }{
		{"ref: theirs\n", "theirs", "not a target"},
		{"", "", "no ref"},
		{"ref: mine\ntarget_vault: home\n", "mine", "the vault home"},
	} {
		content := "---\ntask_identifier: one\n" + test.front + "---\n"
		f := setUp(t, map[string]string{"a.md": content})
		f.config.Vault = "work"
		out, err := f.send(`{"ref":"mine","target_vault":"work"}`, "x")
		wantError(t, err, test.want)
		if !errors.Is(err, ErrDenied) || out.Ref != test.ref || out.Changed {
			t.Errorf("got %+v, %v", out, err)
		}
		f.holds("a.md", content)
	}
}

func TestBadReports(t *testing.T) {
	var keys []string
	for i := range maxKeys + 1 {
		keys = append(keys, fmt.Sprintf(`"k%d":1`, i))
	}
	f := setUp(t, map[string]string{"a.md": file("")})
	for _, test := range []struct{ frontmatter, body, want string }{
		{"null", " \n", "empty"},
		{`"status: done"`, "x", "must be an object"},
		{`{"a":`, "x", "not valid JSON"},
		{`{"<<":{"ref":"x"}}`, "", "cannot be a key"},
		{`{"status":1,"Status":2}`, "", "twice"},
		{`{"a":1e999999999}`, "", "out of range"},
		{`{"` + strings.Repeat("k", 129) + `":1}`, "", "longer than"},
		{`{"a":` + strings.Repeat("[", 20) + strings.Repeat("]", 20) + "}", "", "nest"},
		{"{" + strings.Join(keys, ",") + "}", "", "100 keys"},
		{`{"a":"` + strings.Repeat("x", maxFrontmatterBytes) + `"}`, "", "16 KiB"},
		{"", strings.Repeat("x", maxBodyBytes+1), "64 KiB"},
	} {
		_, err := f.send(test.frontmatter, test.body)
		wantError(t, err, test.want)
	}
	_, err := f.Report(t.Context(), Report{Task: " ", Body: "x"}, isMine)
	wantError(t, err, "task is empty")
	f.holds("a.md", file(""))
}

func TestReportLeavesRoomForTheCap(t *testing.T) {
	content := file("a: " + strings.Repeat("x", 50<<10) + "\n")
	f := setUp(t, map[string]string{"a.md": content})
	_, err := f.send(`{"b":"`+strings.Repeat("x", 12<<10)+`"}`, "")
	wantError(t, err, "send less")
	f.holds("a.md", content)
}

func TestSecondBodyReplacesTheFirst(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("") + "## Result\n\n## Notes\nmine"})
	f.report("", "a\n## Trigger Cap Escalation\n## Result\n```")
	f.holds("a.md", file("")+"## Result\n\na\n### Trigger Cap Escalation\n### Result\n```\n```\n\n## Notes\nmine")
	f.report("", "b")
	f.report(`{"a":1}`, "")
	f.holds("a.md", file("a: 1\n")+"## Result\n\nb\n\n## Notes\nmine")
}
