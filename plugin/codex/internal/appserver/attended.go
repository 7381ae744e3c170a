package appserver

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	// terminalServer is the MCP server that each terminal runs, in its own process, for its threads.
	terminalServer = "codex_tui"
	// lingering is somewhat longer than a thread stays loaded after its terminal has left it.
	lingering = 90 * time.Second
)

// Attended reports whether a thread is open in a running terminal. In any doubt it is not.
//
// The thread's status cannot tell: for a minute after its user has quit, it
// stays idle and would run a turn.
func (c *Conn) Attended(ctx context.Context, thread Thread) bool {
	return thread.open() && c.terminalAnswers(ctx, thread.ID) && !c.superseded(ctx, thread)
}

// terminalAnswers has a request relayed to the thread's terminal. That has no
// resources, and only a running one can say so.
func (c *Conn) terminalAnswers(ctx context.Context, id string) bool {
	err := c.call(ctx, "mcpServer/resource/read", object{"threadId": id, "server": terminalServer, "uri": "forgewatch://ping"}, nil)
	refusal, ok := errors.AsType[*jsonrpc2.Error](err)
	return ok && refusal.Code == jsonrpc2.CodeMethodNotFound && strings.Contains(refusal.Message, "resources/read")
}

// superseded reports whether the thread's terminal has just begun another, as after /clear.
func (c *Conn) superseded(ctx context.Context, thread Thread) bool {
	loaded, err := c.Loaded(ctx)
	if err != nil {
		return true
	}
	for _, id := range loaded {
		// Thread IDs sort by their time of creation.
		if id <= thread.ID {
			continue
		}
		other, err := c.Read(ctx, id)
		if err != nil || !other.open() || other.CreatedAt < thread.RecencyAt || time.Since(time.Unix(other.CreatedAt, 0)) > lingering {
			continue
		}
		if c.terminalOf(ctx, id) == c.terminalOf(ctx, thread.ID) {
			return true
		}
	}
	return false
}

// terminalOf returns an address that tells terminals apart, or "".
func (c *Conn) terminalOf(ctx context.Context, id string) string {
	var reply struct{ Data []struct{ HTTPOrigin string } }
	err := c.call(ctx, "mcpServerStatus/list", object{"threadId": id, "serverName": terminalServer, "detail": "toolsAndAuthOnly"}, &reply)
	if err != nil || len(reply.Data) == 0 {
		return ""
	}
	return reply.Data[0].HTTPOrigin
}
