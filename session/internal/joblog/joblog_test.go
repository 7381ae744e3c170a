package joblog

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func noise(lines int) string {
	return strings.Repeat("2026-01-02T03:04:05.0000000Z ok  example/pkg 0.1s\n", lines)
}

func TestExcerpt(t *testing.T) {
	for name, test := range map[string]struct {
		log        string
		has, lacks []string
	}{
		"clean-up follows the verdict": {
			log: "\ufeff" + noise(500) + "--- FAIL: TestUpload\r\n    up_test.go:9: got 1\n" + noise(500) +
				"2026-01-02T03:04:05.1Z ##[error]Process completed with exit code 1.\n" + strings.Repeat("Cleaning up\n", 100),
			has:   []string{"--- FAIL: TestUpload\n    up_test.go:9: got 1", "…", "\n##[error]Process completed with exit code 1."},
			lacks: []string{"Cleaning up", "2026-"},
		},
		"colours, folds and progress": {
			log:   "section_start:1:step_script\r\x1b[0K\x1b[32m$ make\x1b[0m\n10%\r100%\nmain.c:3: error: no\n\x1b[31;1mERROR: Job failed: exit code 2\n",
			has:   []string{"$ make\n100%\nmain.c:3: error: no\nERROR: Job failed: exit code 2"},
			lacks: []string{"\x1b", "section_start", "10%"},
		},
		"first and last errors": {
			log: "error: first\n" + strings.Repeat(noise(20)+"error: middle\n", 50) + noise(20) + "error: last\n" + noise(200),
			has: []string{"error: first", "error: last"},
		},
		"no sign at all":          {log: noise(100) + "killed", has: []string{"killed"}},
		"one endless line":        {log: strings.Repeat("x", 5<<20) + "\nerror: after it", has: []string{"error: after it"}},
		"an endless progress bar": {log: strings.Repeat("12%\r", 1<<20) + "fatal: disk full\r\n" + noise(100), has: []string{"fatal: disk full"}},
		"long lines":              {log: strings.Repeat("error: "+strings.Repeat("é", 3000)+"\n", 500) + "the end", has: []string{"the end"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Excerpt(strings.NewReader(test.log))
			if err != nil || len([]rune(got)) > 3600 {
				t.Fatalf("got %d characters and %v", len([]rune(got)), err)
			}
			for _, part := range test.has {
				if !strings.Contains(got, part) {
					t.Errorf("no %q in:\n%s", part, got)
				}
			}
			for _, part := range test.lacks {
				if strings.Contains(got, part) {
					t.Errorf("unwanted %q in:\n%s", part, got)
				}
			}
		})
	}
}

func TestLogThatBreaksOff(t *testing.T) {
	broken := errors.New("connection reset")
	got, err := Excerpt(io.MultiReader(strings.NewReader("panic: nil map\n"), iotest.ErrReader(broken)))
	if !errors.Is(err, broken) || !strings.Contains(got, "panic: nil map") || !strings.Contains(got, "could not be read") {
		t.Errorf("got %q and %v", got, err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessLogEnds(t *testing.T) {
	if got, err := Excerpt(endless{}); err != nil || !strings.Contains(got, "could not be read") {
		t.Errorf("got %q and %v", got, err)
	}
}

func BenchmarkExcerpt(b *testing.B) {
	log := noise(200_000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		_, _ = Excerpt(strings.NewReader(log))
	}
}
