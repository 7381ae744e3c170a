//go:build unix

package rpc

import (
	"errors"
	"syscall"
)

// shortTempDir is not $TMPDIR, which can itself be too long for a socket.
const shortTempDir = "/tmp"

// detached puts a process in a session of its own, out of the terminal's reach.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// isRefused reports whether a dial found a file with no listener behind it.
func isRefused(err error) bool {
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOTSOCK)
}
