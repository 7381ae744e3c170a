//go:build realprograms

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// codexHome is not the default, which Codex hands to neither its hooks nor its MCP servers.
const codexHome = "codex home"

// codexCLI is Codex on a rig, with its default model.
type codexCLI struct {
	*rig
	program string
	// config is config.toml as the user wrote it.
	config string
}

// installedCodex is Codex after `forgewatch setup codex`.
func (r *rig) installedCodex() *codexCLI {
	r.t.Helper()
	// The package's launcher needs Node, which is not on the rig's PATH.
	binaries, _ := filepath.Glob(tool(r.t, "node_modules/@openai") + "/codex-*/vendor/*/bin/codex")
	if len(binaries) != 1 {
		r.t.Fatalf("found the Codex binaries %q, want one", binaries)
	}
	must(r.t, os.Symlink(binaries[0], r.path(".local/bin/codex")))
	c := &codexCLI{r, binaries[0], fmt.Sprintf(`# My settings.
model_provider = "scripted" # offline
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = %q
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, r.model.url+"/v1", r.checkout)}
	r.env = append(r.env, "CODEX_HOME="+r.path(codexHome), "SCRIPTED_KEY=made-up")
	r.write(codexHome+"/config.toml", c.config)
	r.t.Cleanup(c.stopServer)
	r.forgewatch("setup", "codex")
	return c
}

// stopServer ends the app-server that a terminal leaves running, and its updater.
func (c *codexCLI) stopServer() {
	for _, name := range []string{"daemon-updater.pid", "daemon.pid"} {
		var process struct{ PID int }
		data, _ := os.ReadFile(c.path(codexHome + "/app-server-daemon/" + name)) // absent if no terminal ran
		if json.Unmarshal(data, &process) == nil && process.PID > 1 {
			_ = syscall.Kill(-process.PID, syscall.SIGKILL) // It leads a group of its own.
			_ = syscall.Kill(process.PID, syscall.SIGKILL)
		}
	}
	socket, _ := os.Readlink(c.path(codexHome + "/app-server-control/app-server-control.sock"))
	_ = os.Remove(socket) // It is outside the home.
}

// codexTerminal is Codex's TUI.
type codexTerminal struct{ *terminal }

// firstTUI opens the TUI, and trusts the hooks when it asks.
func (c *codexCLI) firstTUI() codexTerminal {
	c.t.Helper()
	term := codexTerminal{c.terminal(120, 40, c.program)}
	term.await("Trust all and continue")
	eventually(c.t, "the choice to trust", func() bool {
		chosen := strings.Contains(term.screen(), "› 2.")
		if !chosen {
			term.press("Down")
			time.Sleep(300 * time.Millisecond) // Keys are ignored as the dialog opens.
		}
		return chosen
	})
	term.press("Enter")
	term.await("~/app", "Ask Codex")
	return term
}

func (c *codexCLI) tui(args ...string) codexTerminal {
	return codexTerminal{c.terminal(120, 40, append([]string{c.program}, args...)...)}
}

// enter pastes a line, since Codex takes an Enter that follows fast typing as a line break.
func (term codexTerminal) enter(line string) {
	term.t.Helper()
	term.press("-l", "\x1b[200~"+line+"\x1b[201~")
	term.await("› " + line[:min(len(line), 40)])
	term.press("Enter")
}

func (term codexTerminal) quit() {
	term.t.Helper()
	term.enter("/quit")
	eventually(term.t, "Codex to quit", func() bool {
		_, err := term.tryTmux("has-session")
		return err != nil
	})
}

// exec runs `codex exec`, and fails the test unless its turn ends normally. It returns the thread's ID.
func (c *codexCLI) exec(args ...string) string {
	c.t.Helper()
	out := c.run(c.program, append([]string{"exec", "--json"}, args...)...)
	var started struct {
		ID string `json:"thread_id"`
	}
	if json.NewDecoder(strings.NewReader(out)).Decode(&started) != nil || !strings.Contains(out, `"turn.completed"`) {
		c.t.Fatalf("codex exec %q printed:\n%s", args, out)
	}
	return started.ID
}
