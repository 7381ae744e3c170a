package task

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (f fixture) wake(count, limit int, capped bool) {
	f.t.Helper()
	got, err := f.Trigger(f.t.Context(), isMine, noon)
	f.must(err)
	if diff := cmp.Diff([]Trigger{{Task: "one", Path: "a.md", Ref: "mine", Count: count, Cap: limit, Capped: capped}}, got); diff != "" {
		f.t.Error(diff)
	}
}

func escalation(count, limit int, agent string) string {
	return fmt.Sprintf("\n## Trigger Cap Escalation\n\n- Trigger count: %d\n- Cap: %d\n- Agent: %s\n- Time: 2026-03-01T12:00:00Z\n", count, limit, agent)
}

func TestThirdWakeEscalatesOnce(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("assignee: bot\n")})
	f.wake(1, 3, false)
	f.wake(2, 3, false)
	f.holds("a.md", file("assignee: bot\ntrigger_count: 2\n"))
	f.wake(3, 3, true)
	capped := func(count int) string {
		return file(fmt.Sprintf("assignee: \"\"\ntrigger_count: %d\nprevious_assignee: bot\n", count)) + escalation(count, 3, "bot")
	}
	f.holds("a.md", capped(3))

	f.save("a.md", capped(3)+"\nA remark.\n- Time: an hour lost.\n")
	f.report("", "Done.")
	f.wake(4, 3, true)
	f.holds("a.md", capped(4)+"\nA remark.\n- Time: an hour lost.\n\n## Result\n\nDone.\n")

	f.save("a.md", strings.Replace(capped(4), head, head+"max_triggers: 9\n", 1))
	f.wake(5, 9, false)
}

func TestCapLeavesAPersonAssigned(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("assignee: ann\nstatus: completed\nmax_triggers: \"1\"\n")})
	f.wake(1, 1, true)
	f.holds("a.md", file("assignee: ann\nstatus: completed\nmax_triggers: \"1\"\ntrigger_count: 1\n")+escalation(1, 1, "none"))
}

func TestWakeCountsOnlyWhatItCan(t *testing.T) {
	untouched := map[string]string{
		"0.md": "---\ntask_identifier: broken\nref: mine\na: [\n---\n",
		"1.md": "---\ntask_identifier: odd\nref: mine\nmax_triggers: many\n---\n",
		"2.md": "---\ntask_identifier: theirs\nref: theirs\n---\n",
		"3.md": "---\ntask_identifier: home\nref: mine\ntarget_vault: home\n---\n",
		"4.md": two,
		"5.md": two,
	}
	f := setUp(t, untouched)
	f.config.Vault = "work"
	f.save("a.md", file(""))
	got, err := f.Trigger(t.Context(), isMine, noon)
	wantError(t, err, "0.md:4:", "1.md:4: max_triggers is many", "4.md and 5.md")
	if len(got) != 1 || got[0].Task != "one" {
		t.Errorf("got %+v", got)
	}
	f.holds("a.md", file("target_vault: work\ntrigger_count: 1\n"))
	for name, content := range untouched {
		f.holds(name, content)
	}
}

func TestCappedEvenIfTheWriteFails(t *testing.T) {
	content := file("max_triggers: 1\n")
	f := setUp(t, map[string]string{"a.md": content})
	f.beforeReplace = func(name string) {
		content += "typing\n"
		f.save(name, content)
	}
	got, err := f.Trigger(t.Context(), isMine, noon)
	wantError(t, err, "a.md keeps changing")
	if len(got) != 1 || !got[0].Capped {
		t.Errorf("got %+v", got)
	}
	f.holds("a.md", content)
	if left, _ := os.ReadDir(f.config.Dir); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}
}
