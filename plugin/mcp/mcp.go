// Package mcp offers forgewatch's tools to any MCP client. Such a client names
// no session and cannot be woken, so each connection is one session, which reads
// its feedback with get_session_status.
package mcp

import (
	"context"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/internal/toolserver"
)

// Serve speaks MCP over p's streams until its input or ctx ends. The session's
// directory is the working directory.
func Serve(ctx context.Context, p plugin.Process) error {
	return toolserver.Serve(ctx, toolserver.Config{Process: p, Host: toolserver.AnyHost})
}
