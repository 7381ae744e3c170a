package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/forgewatch/forgewatch/rpc"
)

const product = "github.com/forgewatch/forgewatch/cmd/forgewatch"

// A sandbox is a temporary home folder. What runs in it inherits no variable of
// the user's, and finds only git and forgewatch: no login, settings, daemon or browser.
type sandbox struct {
	home string
	env  []string
}

func newSandbox() (*sandbox, error) {
	dir, err := os.MkdirTemp("", "fw-demo")
	if err != nil {
		return nil, err
	}
	// Git reports real paths, and the dashboard shortens only those under $HOME.
	home, err := filepath.EvalSymlinks(dir)
	if err == nil {
		home, err = filepath.Abs(home)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	b := &sandbox{home: home}
	b.env = []string{
		"HOME=" + home, "FORGEWATCH_HOME=" + home, "TMPDIR=" + home, "PATH=" + b.path("bin"),
		"LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1", "BROWSER=the-demo-opens-no-browser",
	}
	return b, nil
}

func (b *sandbox) path(name string) string { return filepath.Join(b.home, name) }

func (b *sandbox) paths() rpc.Paths { return rpc.Paths{Config: b.path("config.yaml"), State: b.home} }

// install fills the sandbox's PATH.
func (b *sandbox) install(ctx context.Context) error {
	git, err := exec.LookPath("git")
	if err != nil {
		return fmt.Errorf("%w; install git", err)
	}
	if err := errors.Join(os.Mkdir(b.path("bin"), 0o700), os.Symlink(git, b.path("bin/git"))); err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", b.path("bin/forgewatch"), product)
	build.Env = append(os.Environ(), "GOTMPDIR="+b.home)
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build forgewatch: %w; run the demo in its checkout\n%s", err, out)
	}
	return nil
}

func (b *sandbox) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.path("bin/"+program), args...)
	cmd.Dir, cmd.Env = b.home, append([]string(nil), b.env...)
	return cmd
}

func (b *sandbox) run(ctx context.Context, program string, args ...string) (string, error) {
	out, err := b.command(ctx, program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %q: %w\n%s", program, args, err, out)
	}
	return string(out), nil
}

// checkout makes a checkout of a remote, on a branch, and returns its folder.
func (b *sandbox) checkout(ctx context.Context, remote, branch string) (string, error) {
	dir := b.path("src/" + filepath.Base(remote))
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch", branch, dir},
		{"-C", dir, "remote", "add", "origin", remote + ".git"},
		{"-C", dir, "-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "--quiet", "--allow-empty", "--message=Begin"},
	} {
		if _, err := b.run(ctx, "git", args...); err != nil {
			return "", err
		}
	}
	return dir, nil
}
