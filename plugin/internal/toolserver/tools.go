package toolserver

import (
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	targetTool = "set_session_target"
	statusTool = "get_session_status"
)

// known describes each tool that the daemon may offer. One that is missing
// here gets MCP's defaults, which assume the worst.
var known = map[string]*mcp.ToolAnnotations{
	targetTool:      {DestructiveHint: new(false), IdempotentHint: true},
	statusTool:      {ReadOnlyHint: true},
	"update_labels": {DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(true)},
	// An edit replaces a comment's text.
	"post_comment": {DestructiveHint: new(true), OpenWorldHint: new(true)},
	"create_issue": {DestructiveHint: new(false), OpenWorldHint: new(true)},
	// It overrides keys, and adds to counters.
	"report_task_result": {DestructiveHint: new(true), OpenWorldHint: new(false)},
}

// Approved names the tools that a host should run without asking. Those that
// write are gated by the user's allowances, and a woken agent has nobody to ask.
func Approved() []string { return slices.Sorted(maps.Keys(known)) }

// Writes reports whether a tool may change anything outside forgewatch.
func Writes(tool string) bool { return tool != targetTool && tool != statusTool }
