package rpc

import (
	"errors"
	"syscall"

	"golang.org/x/sys/windows"
)

// shortTempDir is empty for the user's own temporary folder.
const shortTempDir = ""

// detached gives a process no console, so that it outlives the caller's.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// isRefused reports whether a dial found a file with no listener behind it.
func isRefused(err error) bool { return errors.Is(err, windows.WSAECONNREFUSED) }
