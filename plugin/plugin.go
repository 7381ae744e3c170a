// Package plugin is what the bridges to all agent hosts share. Each
// subfolder bridges one host to the daemon, and holds no rules of its own.
package plugin

import (
	"context"
	"io"
	"log/slog"

	"github.com/forgewatch/forgewatch/rpc"
)

// Host joins forgewatch to one agent host.
type Host struct {
	// Name is what a user gives to setup, such as "opencode".
	Name string
	// Title is the host's name for people.
	Title string
	// Found reports whether the host is installed for this user.
	Found func(Environment) bool
	// Install brings the host's entries up to date. Run twice, it changes nothing.
	Install func(context.Context, Environment) (Report, error)
	// Remove takes out what Install added, and nothing else.
	Remove func(context.Context, Environment) (Report, error)

	// Resume returns the command that takes a user back into a session. Optional.
	Resume func(sessionID string) []string

	// Hook answers one of the host's hooks, and returns the exit status. It never
	// fails or stalls the user's turn. Optional.
	Hook func(context.Context, Process) int
	// MCP serves the host's tools until its input ends. Optional.
	MCP func(context.Context, Process) error
	// Resident runs beside the daemon, as one of its clients, until its context
	// ends. It has no Args or streams, its Dialer starts no daemon, and it is run
	// again after a panic. It should dial with Background set. Optional.
	Resident func(context.Context, Process)
}

// Process is a run of forgewatch on a host's behalf.
type Process struct {
	Dialer  rpc.Dialer
	Version string
	// Args follow the host's name on the command line.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Log            *slog.Logger
	// Footer returns a session's line as `forgewatch footer --format ansi` prints
	// it, or "". A width of 0 is no limit. It is nil outside a hook.
	Footer func(ctx context.Context, sessionID string, width int) string
}

// Environment is where an installer works.
type Environment struct {
	// Command starts forgewatch so that it finds the user's daemon whatever its
	// environment: an absolute path and flags, ready for a subcommand.
	Command []string
	// HomeDir is the user's home folder.
	HomeDir string
	// DataDir is forgewatch's folder for generated plugins and marketplaces. It
	// may not exist yet. Each host keeps to a subfolder of its own name.
	DataDir string
	Getenv  func(name string) string
	// DryRun asks for a report of the changes, without making them.
	DryRun bool
}

// Report tells the user what an installer did.
type Report struct {
	// Changes is empty if everything was as it should be.
	Changes []Change
	// Warnings are problems that the installer cannot mend, each with its remedy.
	Warnings []string
	// Next is what the user must still do.
	Next []string
}

// Change is one thing done, or to be done in a dry run.
type Change struct {
	// Verb is in the imperative: "write", "remove", "run".
	Verb   string
	Object string
}
