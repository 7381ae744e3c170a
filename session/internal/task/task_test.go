package task

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const head = "---\ntask_identifier: one\nref: mine\n"

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func isMine(ref string) bool { return ref == "mine" }

// file is the task "one", with more front matter.
func file(front string) string { return head + front + "---\n" }

type fixture struct {
	*Folder
	t *testing.T
}

// setUp makes a folder of files that were last changed long ago.
func setUp(t *testing.T, files map[string]string) fixture {
	t.Helper()
	f := fixture{NewFolder(Config{Dir: t.TempDir(), Humans: []string{"ann", "bob"}}), t}
	for name, content := range files {
		f.save(name, content)
		f.must(os.Chtimes(f.path(name), noon, time.Unix(1e9, 0)))
	}
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) path(name string) string { return filepath.Join(f.config.Dir, name) }

func (f fixture) save(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f fixture) holds(name, want string) {
	f.t.Helper()
	if got, err := os.ReadFile(f.path(name)); err != nil || string(got) != want {
		f.t.Errorf("%s holds %.600q, %v\nwant %.600q", name, got, err, want)
	}
}

func (f fixture) send(frontmatter, body string) (Outcome, error) {
	return f.Report(f.t.Context(), Report{Task: "one", Frontmatter: json.RawMessage(frontmatter), Body: body}, isMine)
}

func (f fixture) report(frontmatter, body string) Outcome {
	f.t.Helper()
	out, err := f.send(frontmatter, body)
	f.must(err)
	return out
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestExamples(t *testing.T) {
	f := setUp(t, nil)
	examples := "../../../examples/tasks"
	f.must(os.CopyFS(f.config.Dir, os.DirFS(examples)))
	for id, edit := range map[string]*strings.Replacer{
		"fix-login-timeout": strings.NewReplacer(
			"phase: execution", "phase: human_review", "assignee: coding-agent", `assignee: ""`,
			"turns: 2", "turns: 5", "backend\n", "backend\nprevious_assignee: coding-agent\n"),
		"translate-checkout": strings.NewReplacer("assignee: ann\n", "assignee: ann\nphase: human_review\nmetrics_agent_turns: 3\n"),
	} {
		before, err := os.ReadFile(filepath.Join(examples, id+".md"))
		f.must(err)
		report := Report{Task: id, Frontmatter: json.RawMessage(`{"phase":"human_review","metrics_agent_turns":3}`), Body: "Done."}
		_, err = f.Report(t.Context(), report, func(ref string) bool { return strings.HasPrefix(ref, "https://github.com/acme/shop/") })
		f.must(err)
		f.holds(id+".md", edit.Replace(string(before))+"\n## Result\n\nDone.\n")
	}
}
