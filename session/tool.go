package session

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/write"
	"github.com/forgewatch/forgewatch/target"
)

// parentCheckTimeout bounds how long a tool call waits to learn whether its session is a child.
const parentCheckTimeout = time.Second

// Tool is a tool that a host offers to its model.
type Tool struct {
	Name, Description string
	InputSchema       json.RawMessage
}

// ToolCall is the model's call of a [Tool].
type ToolCall struct {
	SessionID string
	Name      string
	Arguments json.RawMessage
	// AgentID marks a subagent's call.
	AgentID string
}

// ToolResult is what the model is told.
type ToolResult struct {
	Text    string
	IsError bool
}

const (
	setTargetTool = "set_session_target"
	statusTool    = "get_session_status"
)

const setTargetSchema = `{
  "type": "object",
  "properties": {
    "target": {"type": "string", "description": "The full URL of one issue, pull request or merge request, or \"branch\" to clear the targets and follow the checked-out branch."},
    "targets": {"type": "array", "items": {"type": "string"}, "description": "Several full URLs, instead of target. A session holds at most 50."},
    "operation": {"type": "string", "enum": ["replace", "add", "remove"], "description": "What to do with the URLs. The default is replace."},
    "issue_url": {"type": "string", "description": "The full URL of the issue that the given pull or merge requests belong to."}
  }
}`

// Tools returns the tools that hosts should offer.
func (s *Service) Tools() ([]Tool, error) {
	return ask(s, func() ([]Tool, error) { return s.settings.tools(), nil })
}

func (s Settings) tools() []Tool {
	tools := []Tool{{
		Name: setTargetTool,
		Description: "Set the issue, pull request or merge request that this session works on. " +
			"It prefixes the session's title, shows the status to the user, and brings review feedback to this session.",
		InputSchema: json.RawMessage(setTargetSchema),
	}, {
		Name: statusTool,
		Description: "Get the status, failed checks and unresolved review feedback of this session's pull or merge requests, " +
			"including what was there before you set them.",
		InputSchema: json.RawMessage(`{"type": "object", "properties": {}}`),
	}}
	for _, tool := range write.Tools(s.Writes) {
		tools = append(tools, Tool{tool.Name, tool.Description, json.RawMessage(tool.Schema)})
	}
	if s.Tasks.Dir != "" {
		tools = append(tools, Tool{taskTool, taskDescription, json.RawMessage(taskSchema)})
	}
	return tools
}

// announceTools tells the hosts if the tools differ from those of the old settings.
func (s *Service) announceTools(old Settings) {
	tools := s.settings.tools()
	if slices.EqualFunc(tools, old.tools(), func(a, b Tool) bool { return a.Name == b.Name }) {
		return
	}
	for c := range s.clients {
		if c.host != nil || c.pulls {
			c.listener.ToolsChanged(tools)
		}
	}
}

// IsSlow reports whether a tool may take as long as a forge or git does, up to 25 seconds.
func IsSlow(tool string) bool { return tool == statusTool || tool == taskTool || write.IsTool(tool) }

// CallTool runs a tool. What the model can correct is a result, not an error.
// Setting targets never waits for a forge.
func (c *Client) CallTool(ctx context.Context, call ToolCall) (ToolResult, error) {
	if err := checkID("sessionID", call.SessionID); err != nil {
		return ToolResult{}, err
	}
	if call.Name != setTargetTool && !IsSlow(call.Name) {
		return ToolResult{}, invalid("there is no tool named %q; initialize lists the tools", oneLine(call.Name, maxIDBytes))
	}
	c.identify(ctx, call.SessionID)
	result, err := ask(c.s, func() (ToolResult, error) {
		v := c.s.sessionView(call.SessionID)
		switch {
		case call.AgentID != "" || v.conversation.parentID != "":
			c.s.recordChildWrite(call)
			return refusal("Only the main session has targets, and this is a subagent or child session. Go on with your task without this tool."), nil
		case call.Name == setTargetTool:
			return c.setTargetsForModel(v, call.Arguments), nil
		default:
			return ToolResult{}, nil
		}
	})
	switch {
	case err != nil || result.IsError || call.Name == setTargetTool:
		return result, err
	case call.Name == statusTool:
		return c.statusForModel(ctx, call.SessionID)
	case call.Name == taskTool:
		return c.reportForModel(call)
	default:
		return c.writeForModel(call)
	}
}

func refusal(text string) ToolResult { return ToolResult{Text: text, IsError: true} }

// identify asks the host once whether a session is a child. With no answer, it is taken to be a root.
func (c *Client) identify(ctx context.Context, sessionID string) {
	s := c.s
	host, _ := ask(s, func() (Host, error) {
		if v := s.views[viewKey{session: sessionID}]; v != nil && (v.conversation.described || v.conversation.parentID != "") {
			return nil, nil
		}
		return c.host, nil
	})
	if host == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, parentCheckTimeout)
	defer cancel()
	if seen, err := host.Session(ctx, sessionID); err == nil && seen != nil {
		_ = s.do(func() {
			v := s.sessionView(sessionID)
			v.conversation.described = true
			c.report(v, *seen)
		})
	}
}

func (c *Client) setTargetsForModel(v *view, arguments json.RawMessage) ToolResult {
	change, err := target.ParseArguments(arguments)
	if err != nil {
		return refusal("Nothing was changed: " + err.Error())
	}
	c.report(v, HostSession{})
	outcome, err := c.s.planTargets(v, change)
	if err != nil {
		return refusal("Nothing was changed: " + err.Error())
	}
	// Outside a turn that forgewatch started, a person asked for this.
	if v.conversation.Closed = false; v.conversation.Wakes == 0 {
		v.conversation.LastActive = wallClock()
	}
	if err := c.s.setTargets(v, outcome); err != nil {
		return refusal(fmt.Sprintf("Nothing was changed: forgewatch %v. Tell the user, and go on with your task.", err))
	}
	return ToolResult{Text: describeOutcome(outcome)}
}

func describeOutcome(outcome target.Outcome) string {
	var lines []string
	for _, url := range outcome.Absent {
		lines = append(lines, url+" was not a target.")
	}
	if len(outcome.Targets) == 0 {
		return strings.Join(append(lines, "This session has no targets, and follows its branch."), "\n")
	}
	lines = append(lines, "This session's targets:")
	for _, t := range outcome.Targets {
		line := "- " + t.URL
		if t.IssueURL != "" {
			line += " (issue " + t.IssueURL + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
