//go:build realprograms

package e2e

import (
	"os"
	"syscall"

	"github.com/forgewatch/forgewatch/rpc"
)

// signalDaemon signals the rig's own daemon, by the process ID that it gives on its socket.
func (r *rig) signalDaemon(signal syscall.Signal) (pid int) {
	r.t.Helper()
	dialer := rpc.Dialer{Paths: rpc.Paths{State: r.path(".local/state/forgewatch")}, NoStart: true}
	client, err := dialer.Dial(r.t.Context(), rpc.InitializeParams{Client: "test"}, rpc.Handlers{})
	must(r.t, err)
	defer client.Close()
	must(r.t, syscall.Kill(client.Daemon().PID, signal))
	return client.Daemon().PID
}

// killDaemon crashes the daemon, and keeps hosts from starting another until allow is called.
func (r *rig) killDaemon() (allow func()) {
	r.t.Helper()
	installed := r.path(".local/bin/forgewatch")
	must(r.t, os.Rename(installed, installed+".away"))
	r.signalDaemon(syscall.SIGKILL)
	return func() { must(r.t, os.Rename(installed+".away", installed)) }
}

// freezeDaemon leaves the daemon's connections open but unanswered until thaw is called.
func (r *rig) freezeDaemon() (thaw func()) {
	r.t.Helper()
	pid := r.signalDaemon(syscall.SIGSTOP)
	thaw = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	r.t.Cleanup(thaw)
	return thaw
}
