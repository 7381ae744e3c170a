package task

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const two = "---\ntask_identifier: two\nref: mine\n---\n"

func TestHitReadsOneFile(t *testing.T) {
	f := setUp(t, map[string]string{"sub/A.MD": file("a: 1\n"), "b.md": two, "note.md": "text", "broken.md": "---\n"})
	f.report(`{"a":1}`, "")
	var reads []string
	f.afterRead = func(name string) { reads = append(reads, name) }
	f.report(`{"a":1}`, "")
	if !slices.Equal(reads, []string{"sub/A.MD"}) {
		t.Errorf("read %q", reads)
	}
}

func TestDuplicateAddedLater(t *testing.T) {
	for _, test := range []struct{ name, content string }{
		{"new/deep/c.md", file("")},
		{"sub/b.md", strings.Replace(two, "two", "ONE", 1)},
		{"broken.md", file("a: [\n")},
	} {
		f := setUp(t, map[string]string{"a.md": file("a: 1\n"), "sub/b.md": two})
		f.report(`{"a":1}`, "")
		f.save(test.name, test.content)
		_, err := f.send(`{"a":2}`, "")
		wantError(t, err, "a.md and "+test.name)
		f.holds("a.md", file("a: 1\n"))
		f.holds(test.name, test.content)
	}
}

// saveUnseen changes a file and puts its time back.
func (f fixture) saveUnseen(name, content string) {
	info, err := os.Stat(f.path(name))
	f.must(err)
	f.save(name, content)
	f.must(os.Chtimes(f.path(name), time.Time{}, info.ModTime()))
}

func TestEditWithinOneClockTick(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("")})
	f.save("b.md", two)
	f.report(`{"ref":"mine"}`, "")
	f.saveUnseen("b.md", file(""))
	_, err := f.send("", "x")
	wantError(t, err, "a.md and b.md")
}

func TestStaleIndexWalks(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file(""), "b.md": two})
	f.report(`{"ref":"mine"}`, "")
	f.saveUnseen("a.md", two)
	f.saveUnseen("b.md", file(""))
	if out := f.report(`{"ref":"mine"}`, ""); out.Path != "b.md" {
		t.Errorf("a stale hit found %s", out.Path)
	}
	f.saveUnseen("a.md", strings.Replace(two, "two", "007", 1))
	if out, err := f.Report(t.Context(), Report{Task: " 007 ", Body: "x"}, isMine); err != nil || out.Path != "a.md" {
		t.Errorf("a miss found %s, %v", out.Path, err)
	}
	f.must(os.Rename(f.path("b.md"), f.path("c.md")))
	f.report(`{"a":1}`, "")
	f.holds("c.md", file("a: 1\n"))
}

func TestWhatIsNoTask(t *testing.T) {
	outside := setUp(t, map[string]string{"one.md": file("")})
	f := setUp(t, map[string]string{".trash/a.md": file(""), "sub/.obsidian/a.md": file(""), "._a.md": file(""), "a.txt": file(""), "one.md": "text"})
	f.must(os.Symlink(outside.path("one.md"), f.path("link.md")))
	f.must(os.Symlink(outside.config.Dir, f.path("linked")))
	f.must(syscall.Mkfifo(f.path("pipe.md"), 0o600))
	for _, id := range []string{"one", "one.md", "linked/one", outside.path("one")} {
		_, err := f.Report(t.Context(), Report{Task: id, Body: "x"}, isMine)
		wantError(t, err, "no task file has")
	}
	outside.holds("one.md", file(""))
}

func TestBrokenFile(t *testing.T) {
	broken := "---\r\ntask_identifier: two\r\nref: mine\r\ntitle: a: b\r\n---\r\n"
	f := setUp(t, map[string]string{"a.md": file(""), "sub/b.md": broken})
	f.report("", "not blocked")
	for _, id := range []string{"two", "absent"} {
		_, err := f.Report(t.Context(), Report{Task: id, Body: "x"}, isMine)
		wantError(t, err, "sub/b.md:4: the front matter is not valid YAML")
	}
	f.holds("sub/b.md", broken)
}

func TestFolderLimits(t *testing.T) {
	f := setUp(t, map[string]string{"a.md": file("") + strings.Repeat("x", 1<<20), "sub/b.txt": ""})
	_, err := f.send("", "x")
	wantError(t, err, "a.md:1: the file is larger than 1 MiB")

	root, err := os.OpenRoot(f.config.Dir)
	f.must(err)
	defer root.Close()
	_, _, err = list(t.Context(), root, 2)
	wantError(t, err, "more than 2 files")

	f.config.Dir = f.path("absent")
	_, err = f.send("", "x")
	wantError(t, err, "tasks.dir")
}
