//go:build unix

package claude

import (
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forgewatch/forgewatch/plugin"
)

func TestOnlyTheHookNamesTheCaller(t *testing.T) {
	r := working(t, nil)
	requests, toServer := io.Pipe()
	replies, toClient := io.Pipe()
	served := make(chan error)
	go func() {
		served <- serveTools(t.Context(), plugin.Process{Dialer: r.dialer, Stdin: requests, Stdout: toClient})
	}()
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: toServer}, nil)
	must(t, err)
	defer func() { _ = client.Close(); <-served }()

	forged := object{"target": "branch", "session_id": "two", "agent_id": "", "tool_use_id": "guess"}
	vouched := func(agent string) object {
		got := r.hook("PreToolUse", object{"tool_name": approvedTools[0], "tool_use_id": "toolu_1", "agent_id": agent, "tool_input": forged})
		want(t, "the decision", got.Specific.Permission, "allow")
		return got.Specific.UpdatedInput
	}
	for _, c := range []struct {
		name, refusal string
		arguments     object
	}{
		{"without the hook", "hook did not run", forged},
		{"a subagent", "subagent", vouched("helper")},
		{"the session", "", vouched("")},
	} {
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{
			Meta: mcp.Meta{"claudecode/toolUseId": "toolu_1"}, Name: "set_session_target", Arguments: c.arguments,
		})
		must(t, err)
		text, refused := result.Content[0].(*mcp.TextContent).Text, c.refusal != ""
		if kept := len(r.session().Targets) == 1; result.IsError != refused || kept != refused || !strings.Contains(text, c.refusal) {
			t.Errorf("%s: got %q, and the target kept: %t", c.name, text, kept)
		}
	}
}

func TestNoOtherToolIsApproved(t *testing.T) {
	r := offline(t)
	for _, tool := range []string{"Bash", toolPrefix + "post_comment", approvedTools[0] + "_too", "mcp__other__set_session_target"} {
		want(t, "the decision on "+tool, r.hook("PreToolUse", object{"tool_name": tool}).Specific.Permission, "")
	}
}
