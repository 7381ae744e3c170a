//go:build realprograms && unix

package footer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// hostile is code to a shell, to a prompt or to tmux, and fits in the snippets' 60 columns.
var hostile = []string{
	"$(touch ran) `touch ran` $HOME ${HOME}",
	"\\$(touch ran) \\`touch ran #\\`",
	`\w \[ \033[2J %n %F{red} !! 100%`,
	"#(touch ran) #{pid} #[fg=red] ##[bold] #S %Y",
	"[a](red) 'b' \"c\" 🤖",
}

func snippet(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(name)
	must(t, err)
	return path
}

func TestSnippets(t *testing.T) {
	programs := install(t)
	const bash, zsh = "bash --norc --noprofile", "zsh -f"
	starship := "export STARSHIP_CONFIG=" + snippet(t, "starship.toml") + `; eval "$(starship init %s)"`
	for name, prompt := range map[string]struct{ shell, setup string }{
		"bash":             {bash, "PS1='> '; . " + snippet(t, "prompt.bash") + "; . " + snippet(t, "prompt.bash")},
		"zsh":              {zsh, "PS1='> '; . " + snippet(t, "prompt.zsh")},
		"zsh PROMPT_SUBST": {zsh, "PS1='> '; setopt prompt_subst prompt_bang; . " + snippet(t, "prompt.zsh")},
		"starship in bash": {bash, fmt.Sprintf(starship, "bash")},
		"starship in zsh":  {zsh, fmt.Sprintf(starship, "zsh")},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, programs)
			r.start(prompt.shell)
			r.enter(prompt.setup)
			for _, text := range hostile {
				r.say(text)
				if strings.HasPrefix(name, "starship") {
					text = strings.NewReplacer(`\`, "", "$", "", "`", "").Replace(text)
				}
				r.await("#7 · "+text, func() { r.enter("clear") })
			}
			r.checkNothingRan()
		})
	}

	t.Run("tmux", func(t *testing.T) {
		r := newRig(t, programs)
		// The status line is drawn only for a client, so one tmux runs inside the other.
		inner := filepath.Join(r.home, "inner")
		t.Cleanup(func() { _, _ = r.run("tmux", "-S", inner, "kill-server") })
		r.start("env -u TMUX tmux -u -S " + inner + " -f " + snippet(t, "tmux.conf") + " new-session '" + bash + "'")
		for _, text := range hostile {
			r.say(text)
			r.await("#7 · "+text, func() { _, _ = r.run("tmux", "-S", inner, "refresh-client", "-S") })
		}
		r.checkNothingRan()
	})

	// Readline puts the cursor in the wrong place if it counts an escape as columns.
	t.Run("bash knows its prompt's width", func(t *testing.T) {
		r := newRig(t, programs)
		r.say("CI failed")
		r.start(bash)
		r.enter("PS1='> '; . " + snippet(t, "prompt.bash"))
		const prompt = "#7 · CI failed > "
		r.await(prompt[:len(prompt)-1], func() { r.enter("clear") })
		r.tmux("send-keys", strings.Repeat("x", 2*columns), "C-a", "start")
		r.await(prompt+"startx", func() {})
		want := fmt.Sprintln(ansi.StringWidth(prompt + "start"))
		r.until("the cursor after what was typed", func() bool { return r.tmux("display", "-p", "#{cursor_x}") == want })
	})
}

func (r *rig) checkNothingRan() {
	r.t.Helper()
	for _, dir := range []string{r.checkout, r.home} {
		if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
			r.t.Error("the footer's text was run")
		}
	}
}
