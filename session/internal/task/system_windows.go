package task

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach keeps a command from opening a console.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// keepOwner has nothing to do, as a new file inherits its folder's permissions.
func keepOwner(*os.File, fs.FileInfo) {}
