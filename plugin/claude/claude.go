// Package claude bridges Claude Code to the daemon. Its plugin is a set of
// hooks and an MCP server, each of which runs forgewatch.
package claude

import (
	"context"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/internal/install"
)

// name is both the host's name and its program.
const name = "claude"

// Host returns the bridge to Claude Code.
func Host() plugin.Host {
	return plugin.Host{
		Name: name, Title: "Claude Code",
		Found: found, Install: installPlugin, Remove: removePlugin,
		Resume: func(id string) []string { return []string{"claude", "--resume", id} },
		Hook:   runHook, MCP: serveTools,
	}
}

// found needs the program, since only that can install a plugin.
func found(env plugin.Environment) bool { return install.Find(env, name) != "" }

func runHook(ctx context.Context, p plugin.Process) int {
	if line, ok := parseStatusLine(p.Args); ok {
		line.print(ctx, p)
		return 0
	}
	return answerEvent(ctx, p)
}
