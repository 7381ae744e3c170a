package codex

import (
	"cmp"
	"context"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/internal/toolserver"
)

func serveMCP(ctx context.Context, p plugin.Process) error {
	// Codex starts this server as it loads a thread, before any hook.
	announce(p, os.Getenv(homeVariable))
	return toolserver.Serve(ctx, toolserver.Config{Process: p, Host: hostName, Identify: identify, Extend: offerFooter})
}

// identify reads the caller from each call, since one process may serve many
// threads. A subagent has a thread of its own in its root's session.
func identify(request *mcp.CallToolRequest) toolserver.Caller {
	thread, _ := request.Params.Meta["threadId"].(string)
	root, _ := request.Params.Meta["sessionId"].(string)
	caller := toolserver.Caller{SessionID: cmp.Or(root, thread)}
	if thread != caller.SessionID {
		caller.AgentID = thread
	}
	return caller
}
