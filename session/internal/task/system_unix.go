//go:build unix

package task

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// detach takes a command's terminal away, and has it stopped gently, so that git removes its locks.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// keepOwner gives a file another's owner, as far as this user may.
func keepOwner(file *os.File, old fs.FileInfo) {
	if owner, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(owner.Uid), int(owner.Gid))
	}
}
