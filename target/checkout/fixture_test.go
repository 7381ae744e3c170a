package checkout

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// fakeSSH stands in for ssh, which ignores HOME and would read the real user's settings.
const fakeSSH = `#!/bin/sh
[ "$1" = -G ] && [ $# = 2 ] || exit 255
case "$2" in
work | Work | github.com-work) name=github.com ;;
pinned.example.test) name=192.0.2.1 ;;
broken.example.test) exit 255 ;;
*) name=$2 ;;
esac
printf 'user git\nhostname %s\nport 22\n' "$name"
`

// newRepository returns a repository on main with no commit, in a throw-away home.
func newRepository(t *testing.T) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, variable := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} { // A git hook may be running the tests.
		t.Setenv(variable, "")
		if err := os.Unsetenv(variable); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, ".gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("PATH", home+string(os.PathListSeparator)+os.Getenv("PATH"))
	if err := os.WriteFile(filepath.Join(home, "ssh"), []byte(fakeSSH), 0o700); err != nil {
		t.Fatal(err)
	}
	shell(t, home, `printf '[user]\nname = Ann\nemail = ann@example.test\n' > .gitconfig; git init -b main 'my app'`)
	return filepath.Join(home, "my app")
}

// shell runs a script, with short names for what a fetch or a push would leave behind.
func shell(t *testing.T, directory, script string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", `
		commit() { git commit --allow-empty -m Start; }
		remote() { git remote add "$1" "https://github.com/$2.git"; }
		fetched() { git update-ref "refs/remotes/$1" HEAD; }
		default() { fetched "$1/$2"; git remote set-head "$1" "$2"; }
		track() { fetched "$1"; git branch -u "$1"; }
	`+script)
	command.Dir = directory
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func read(t *testing.T, directory string) Checkout {
	t.Helper()
	checkout, err := Read(t.Context(), directory)
	if err != nil {
		t.Fatal(err)
	}
	return checkout
}
