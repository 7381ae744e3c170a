//go:build realprograms

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTourOnATerminal(t *testing.T) {
	program := filepath.Join(os.Getenv("FORGEWATCH_TOOLS"), "bin", "tmux")
	if _, err := os.Stat(program); err != nil || !filepath.IsAbs(program) {
		t.Fatal("tmux is not under FORGEWATCH_TOOLS; run the tests with .ci/real")
	}
	demo := filepath.Join(t.TempDir(), "demo")
	if out, err := exec.Command("go", "build", "-o", demo, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, key := range []string{"q", "C-c"} {
		t.Run(key, func(t *testing.T) {
			// Not t.TempDir, whose name would make the sockets' paths too long.
			dir, err := os.MkdirTemp("/tmp", "fw") //nolint:usetesting // see above
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(dir)
			tmux := func(args ...string) string {
				t.Helper()
				out, err := exec.Command(program, append([]string{"-u", "-f", os.DevNull, "-S", dir + "/tmux"}, args...)...).CombinedOutput()
				if err != nil {
					t.Fatalf("tmux %q: %v\n%s", args, err, out)
				}
				return string(out)
			}
			await := func(texts ...string) {
				t.Helper()
				for deadline := time.Now().Add(5 * time.Minute); len(texts) > 0; time.Sleep(100 * time.Millisecond) {
					if screen := tmux("capture-pane", "-p"); strings.Contains(screen, texts[0]) {
						texts = texts[1:]
					} else if time.Now().After(deadline) {
						t.Fatalf("%q is not on screen:\n%s", texts[0], screen)
					}
				}
			}
			tmux("new-session", "-d", "-x", "80", "-y", "24", "env", "TMPDIR="+dir, "sh", "-c", `"$0"; echo "status $?"; read -r line`, demo)
			defer tmux("kill-server")

			await("2/7", testDetail, "#45 · CI failed", "SIMULATED")
			tmux("send-keys", "/", "billing", "Enter")
			await("~/src/billing")
			tmux("send-keys", key)
			await("The simulation is over", "status 0")
			if left, _ := filepath.Glob(dir + "/fw-demo*"); len(left) > 0 {
				t.Errorf("%q is left behind", left)
			}
		})
	}
}
