package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/forgewatch/forgewatch/session/policy"
)

func TestEffectsHoweverTheyAreSaved(t *testing.T) {
	want := []Effect{
		{policy.Effect{Scope: policy.Claimed, Op: policy.LabelAdd, Label: "sev/é"}, 2},
		{policy.Effect{Scope: policy.Other, Op: policy.Comment}, 3},
	}
	for _, text := range []string{
		"# two\n- {scope: claimed, op: label_add, label: sev/é}\n- scope: other\n  op: comment\n",
		"\ufeff---\r\n- {scope: Claimed, op: LABEL_ADD, label: ' sev/é'}\r\n- {scope: other, op: comment, marker: ~}",
		"[\n\t" + `{"scope":"claimed","op":"label_add","label":"sev\/\u00e9"},` + "\n\t" + `{"scope":"other","op":"comment","label":null,"marker":null}` + "\n]",
	} {
		got, err := ReadEffects("list", strings.NewReader(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, difference:\n%s", text, err, diff)
		}
	}
}

func TestMistakesInEffects(t *testing.T) {
	const first = "- {scope: claimed, op: comment}\n"
	for _, c := range [][2]string{
		{"", "list:1: there is nothing to judge"},
		{first + "- comment", "list:2: an effect must be a mapping"},
		{first + "- {op: comment}", "list:2: scope must be one of"},
		{first + "- {scope: other, op: merge}", "list:2: op must be one of"},
		{first + "- {scope: claimed, op: label_add}", "list:2: a label operation needs a label"},
		{first + "- {scope: claimed, op: comment, marker: 'a*'}", "list:2: a marker's name is"},
		{first + "- {scope: claimed, op: comment, markr: a}", `list:2: unknown key "markr"`},
		{strings.Repeat(" ", maxFileBytes+1), "list: the file is larger than 1 MiB"},
	} {
		if _, err := ReadEffects("list", strings.NewReader(c[0])); err == nil || !strings.HasPrefix(err.Error(), c[1]) {
			t.Errorf("%.80q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestTheExamplePoliciesJudgeTheExampleEffects(t *testing.T) {
	const folder = repository + "/examples/policies/"
	data, err := os.ReadFile(folder + "effects.yaml")
	must(t, err)
	effects, err := ReadEffects("effects.yaml", strings.NewReader(string(data)))
	must(t, err)
	files, err := filepath.Glob(folder + "[a-z]*.yaml")
	must(t, err)
	allowedLines := map[string][]int{}
	for _, file := range files {
		name := filepath.Base(file)
		if name == "effects.yaml" {
			continue
		}
		settings, err := Load(file, forges)
		must(t, err)
		allowedLines[name] = nil
		for _, effect := range effects {
			if settings.Writes.Judge(effect.Effect).Allowed {
				allowedLines[name] = append(allowedLines[name], effect.Line)
			}
		}
	}
	want := map[string][]int{"reply-only.yaml": {2}, "triage.yaml": {2, 3, 4, 5}, "follow-up.yaml": {2, 6, 7}}
	if diff := cmp.Diff(want, allowedLines); diff != "" {
		t.Error(diff)
	}
}
