//go:build realprograms && !linux

package e2e

import (
	"errors"
	"os/exec"
)

func startOffline(*exec.Cmd) error { return errors.ErrUnsupported }

func raiseLoopback() error { return nil }
