package task

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// repository commits the files in a new repository, away from the user's settings.
func repository(t *testing.T, files map[string]string) fixture {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f := setUp(t, files)
	f.git("init", "--quiet")
	f.git("config", "user.name", "Ann")
	f.git("config", "user.email", "ann@example.com")
	f.git("add", "--force", ".")
	f.git("commit", "--quiet", "--allow-empty", "--message", "Start")
	return f
}

func (f fixture) git(args ...string) string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), "git", args...)
	cmd.Dir = f.config.Dir
	cmd.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %q: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (f fixture) gitSays(want string, args ...string) {
	f.t.Helper()
	if got := f.git(args...); got != want {
		f.t.Errorf("git %q = %q, want %q", args, got, want)
	}
}

func TestCommitsThatFileAlone(t *testing.T) {
	for _, name := range []string{"tasks/tracked.md", "tasks/new.md", "tasks/*.md", "tasks/:(top)-x.md", "tasks/ignored/tracked.md"} {
		t.Run(name, func(t *testing.T) {
			f := repository(t, map[string]string{"tasks/tracked.md": "", "tasks/ignored/tracked.md": "", "tasks/other.md": "", ".gitignore": "ignored/\n"})
			elsewhere, remote := repository(t, nil), t.TempDir()
			f.git("init", "--quiet", "--bare", remote)
			f.git("remote", "add", "origin", remote)
			f.save(".git/hooks/post-commit", "#!/bin/sh\ngit push origin HEAD\n")
			f.must(os.Chmod(f.path(".git/hooks/post-commit"), 0o755))
			f.save("tasks/other.md", "staged")
			f.git("add", "tasks/other.md")
			f.save(name, file(""))
			t.Setenv("GIT_DIR", elsewhere.path(".git"))
			t.Setenv("GIT_INDEX_FILE", elsewhere.path(".git/index"))

			tasks := fixture{NewFolder(Config{Dir: f.path("tasks")}), t}
			if out := tasks.report("", "x"); len(out.Notes) > 0 {
				t.Errorf("got %+v", out)
			}
			f.gitSays(name, "show", "--name-only", "--format=")
			_, err := tasks.Trigger(t.Context(), isMine, noon)
			f.must(err)
			f.gitSays("3", "rev-list", "--count", "HEAD")
			f.gitSays("M  tasks/other.md", "status", "--porcelain")
			f.gitSays("", "ls-remote", "origin")
			elsewhere.gitSays("1", "rev-list", "--count", "HEAD")
		})
	}
}

func TestFailedCommitIsANote(t *testing.T) {
	for want, spoil := range map[string]func(fixture, context.CancelFunc){
		"git ignores it":  func(f fixture, _ context.CancelFunc) { f.save(".gitignore", "*.md\n") },
		"index.lock":      func(f fixture, _ context.CancelFunc) { f.save(".git/index.lock", "") },
		"on no branch":    func(f fixture, _ context.CancelFunc) { f.git("switch", "--detach") },
		"git was stopped": func(f fixture, cancel context.CancelFunc) { f.interrupt(cancel) },
	} {
		f := repository(t, nil)
		f.save("a.md", file(""))
		ctx, cancel := context.WithCancel(t.Context())
		spoil(f, cancel)
		out, err := f.Report(ctx, Report{Task: "one", Body: "x"}, isMine)
		cancel()
		if err != nil || !out.Changed || len(out.Notes) != 1 || !strings.Contains(out.Notes[0], want) {
			t.Errorf("got %+v, %v, want a note with %q", out, err, want)
		}
		f.holds("a.md", file("")+"\n## Result\n\nx\n")
		f.gitSays("1", "rev-list", "--count", "HEAD")
	}
}
