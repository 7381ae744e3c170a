//go:build realprograms

// Package e2e tests the built binary in real agent hosts, as a user meets it:
// in a terminal, with a scripted model and a fake forge. Run it with .ci/real.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// binaryVariable names the built binary. It is set for the run inside the network namespace.
const binaryVariable = "FORGEWATCH_E2E_BINARY"

func TestMain(m *testing.M) {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M) (int, error) {
	if os.Getenv(binaryVariable) != "" {
		if err := raiseLoopback(); err != nil {
			return 0, fmt.Errorf("bring up loopback: %w", err)
		}
		return m.Run(), nil
	}

	dir, err := os.MkdirTemp("", "forgewatch-build")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "forgewatch")
	if out, err := exec.Command("go", "build", "-o", binary, "../..").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("build forgewatch: %w\n%s", err, out)
	}
	if err := os.Setenv(binaryVariable, binary); err != nil {
		return 0, err
	}

	self := exec.Command(os.Args[0], os.Args[1:]...)
	self.Stdout, self.Stderr = os.Stdout, os.Stderr
	if err := startOffline(self); err != nil {
		fmt.Fprintf(os.Stderr, "No network namespace (%v), so only proxy settings keep the hosts offline.\n", err)
		return m.Run(), nil
	}
	if err := self.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return 0, err
	}
	return self.ProcessState.ExitCode(), nil
}
