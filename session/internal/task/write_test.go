package task

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
)

// interrupt has a person act just before the first write lands.
func (f fixture) interrupt(act func()) {
	once := sync.OnceFunc(act)
	f.beforeReplace = func(string) { once() }
}

func TestEditJustBeforeTheWrite(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("status: in_review\nmetrics_agent_turns: 1\n")})
	f.interrupt(func() { f.saveUnseen("a.md", file("status: completed\nmetrics_agent_turns: 5\n")) })
	out := f.report(`{"status":"todo","metrics_agent_turns":1}`, "")
	f.holds("a.md", file("status: completed\nmetrics_agent_turns: 6\n"))
	if len(out.Notes) != 1 {
		t.Errorf("got %+v", out)
	}
}

func TestTaskTakenAwayJustBeforeTheWrite(t *testing.T) {
	theirs := "---\ntask_identifier: one\nref: theirs\n---\n"
	f := setUp(t, map[string]string{"a.md": file("")})
	f.interrupt(func() { f.save("a.md", theirs) })
	if _, err := f.send("", "x"); !errors.Is(err, ErrDenied) {
		t.Errorf("got %v", err)
	}
	f.holds("a.md", theirs)
}

func TestFileMovedJustBeforeTheWrite(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("")})
	f.interrupt(func() { f.must(os.Rename(f.path("a.md"), f.path("b.md"))) })
	f.report(`{"a":1}`, "")
	f.holds("b.md", file("a: 1\n"))
	if left, _ := os.ReadDir(f.config.Dir); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}
}

func TestWriteIsAtomicAndKeepsTheMode(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("")})
	f.must(os.Chmod(f.path("a.md"), 0o664))
	f.must(os.Link(f.path("a.md"), f.path("old")))
	f.report(`{"a":1}`, "")
	f.holds("old", file(""))
	if info, err := os.Stat(f.path("a.md")); err != nil || info.Mode() != 0o664 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestConcurrentWritesAllCount(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("metrics_agent_turns: 0\ntrigger_count: 0\nmax_triggers: 99\n")})
	const writers = 8
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			_, reportErr := f.send(`{"metrics_agent_turns":1}`, "")
			if _, err := f.Trigger(t.Context(), isMine, noon); err != nil || reportErr != nil {
				t.Error(err, reportErr)
			}
		})
	}
	group.Wait()
	f.holds("a.md", file(fmt.Sprintf("metrics_agent_turns: %d\ntrigger_count: %[1]d\nmax_triggers: 99\n", writers)))
}
