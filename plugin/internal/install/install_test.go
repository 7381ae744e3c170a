//go:build unix

package install_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/internal/install"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newJob(t *testing.T) *install.Job {
	variables := map[string]string{"PATH": os.Getenv("PATH")}
	return &install.Job{Environment: plugin.Environment{HomeDir: t.TempDir(), Getenv: func(name string) string { return variables[name] }}}
}

func holds(t *testing.T, dir string, want install.Files) {
	t.Helper()
	got, err := install.ReadFiles(os.DirFS(dir))
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFolderHoldsExactlyItsFiles(t *testing.T) {
	job := newJob(t)
	path := filepath.Join(job.HomeDir, "a", "b")
	for _, step := range []struct {
		name    string
		changed bool
	}{{"old", true}, {"old", false}, {"sub/new", true}} {
		changed, err := job.WriteFolder(install.Folder{Path: path, Files: install.Files{step.name: "text"}})
		if err != nil || changed != step.changed {
			t.Errorf("%+v: changed %t, %v", step, changed, err)
		}
		holds(t, job.HomeDir, install.Files{"a/b/" + step.name: "text"})
	}
	for _, want := range []bool{true, false} {
		if changed, err := job.RemoveFolder(path); err != nil || changed != want {
			t.Errorf("removing: changed %t, %v", changed, err)
		}
	}
	holds(t, job.HomeDir, install.Files{})
}

func TestADryRunOnlyReports(t *testing.T) {
	job := newJob(t)
	job.DryRun = true
	path := filepath.Join(job.HomeDir, "new")
	_, err := job.WriteFolder(install.Folder{Path: path, Files: install.Files{"a": "b"}})
	must(t, err)
	_, err = job.WriteSettings(path, []byte("{}"), "add a footer")
	must(t, err)
	_, err = job.RemoveFolder(job.HomeDir)
	must(t, err)
	must(t, job.Run(t.Context(), "touch", "a b"))
	holds(t, job.HomeDir, install.Files{})
	want := []plugin.Change{
		{Verb: "write", Object: path},
		{Verb: "write", Object: path + " (add a footer)"},
		{Verb: "remove", Object: job.HomeDir},
		{Verb: "run", Object: "touch 'a b'"},
	}
	if diff := cmp.Diff(want, job.Report.Changes); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSettingsKeepTheirModeAndLink(t *testing.T) {
	for name, mode := range map[string]fs.FileMode{"present": 0o640, "dangling": 0o600} {
		job := newJob(t)
		link, file := filepath.Join(job.HomeDir, "link"), filepath.Join(job.HomeDir, name)
		must(t, os.Symlink(name, link))
		if name == "present" {
			must(t, os.WriteFile(file, []byte("old"), mode))
			must(t, os.Chmod(file, mode))
		}
		for _, want := range []bool{true, false} {
			if changed, err := job.WriteSettings(link, []byte("new"), ""); err != nil || changed != want {
				t.Errorf("%s: changed %t, %v", name, changed, err)
			}
		}
		holds(t, job.HomeDir, install.Files{"link": "new", name: "new"})
		info, err := os.Stat(file)
		must(t, err)
		if to, _ := os.Readlink(link); to != name || info.Mode() != mode {
			t.Errorf("%s: links to %q, with mode %s", name, to, info.Mode())
		}
	}
}

func TestAShellReadsQuotedWordsAsTheyWere(t *testing.T) {
	words := []string{"/plain/path", "", "a b", "it's", `"$HOME" \`, "`id`;*", "~", "a=b", "two\nlines", "é#"}
	got, err := exec.Command("sh", "-c", install.Quote([]string{"printf", "%s|"}, words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestACommandSeesTheInstallersEnvironment(t *testing.T) {
	t.Setenv("ONLY_IN_THE_PROCESS", "leaked")
	job := newJob(t)
	if err := job.Run(t.Context(), "sh", "-c", `echo "$HOME$ONLY_IN_THE_PROCESS" >here`); err != nil {
		t.Fatal(err)
	}
	holds(t, job.HomeDir, install.Files{"here": job.HomeDir + "\n"})
}

func TestACommandThatFailsSaysWhy(t *testing.T) {
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	job := newJob(t)
	for want, err := range map[string]error{
		"`sleep 60` did not finish":       job.Run(brief, "sleep", "60"),
		"no-such-host is not on PATH":     job.Run(t.Context(), "no-such-host"),
		"failed (exit status 3): refused": job.Run(t.Context(), "sh", "-c", "echo refused >&2; exit 3"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if len(job.Report.Changes) > 0 {
		t.Errorf("reported as done: %v", job.Report.Changes)
	}
}
