package session

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/feedback"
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
func (s *Service) Tools() []Tool {
	return []Tool{{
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
}

// WaitsForForge reports whether a tool may take as long as a forge does.
func WaitsForForge(tool string) bool { return tool == statusTool }

const (
	targetGuidance = `Keep this session's target up to date with the set_session_target tool:
- Before you work on an issue, pull request or merge request, set its full URL.
- Leave the target alone for comparisons, dependencies and passing mentions.
- If the work covers several, set them all with targets. If they were only described, find their URLs first.
- After you create a pull or merge request, set it with the current issue as issue_url. Use operation "add" if there are several targets.
get_session_status gives you the targets' failed checks and unresolved feedback.
End each comment that you post on a forge with ` + feedback.Marker
	wakeGuidance = "\nFeedback on your targets wakes this session by itself. End your turn instead of polling or sleeping for reviews or CI."
	askGuidance  = "\nNothing brings feedback to this session by itself. Call get_session_status to read it, when you begin and before you finish."
)

// Guidance returns text for a model's context. It changes only with the
// settings and with whether the session can be reached, so that it does not spoil
// prompt caching. An unknown session is taken to be reachable. A child gets none.
func (c *Client) Guidance(sessionID string) (string, error) {
	if err := checkID("sessionID", sessionID); err != nil {
		return "", err
	}
	s := c.s
	return ask(s, func() (string, error) {
		place := c.place
		if v := s.views[viewKey{session: sessionID}]; v != nil && v.conversation.reported {
			if v.conversation.parentID != "" {
				return "", nil
			}
			if !s.reachable(v) {
				return targetGuidance + askGuidance, nil
			}
			place = v.place()
		}
		if settings := s.settings.with(s.options[place]); settings.ResumeSession && settings.notifies() {
			return targetGuidance + wakeGuidance, nil
		}
		return targetGuidance, nil
	})
}

// CallTool runs a tool. What the model can correct is a result, not an error.
// Setting targets never waits for a forge.
func (c *Client) CallTool(ctx context.Context, call ToolCall) (ToolResult, error) {
	if err := checkID("sessionID", call.SessionID); err != nil {
		return ToolResult{}, err
	}
	if call.Name != setTargetTool && call.Name != statusTool {
		return ToolResult{}, invalid("there is no tool named %q; initialize lists the tools", oneLine(call.Name, maxIDBytes))
	}
	c.identify(ctx, call.SessionID)
	result, err := ask(c.s, func() (ToolResult, error) {
		v := c.s.sessionView(call.SessionID)
		switch {
		case call.AgentID != "" || v.conversation.parentID != "":
			return refusal("Only the main session has targets, and this is a subagent or child session. Go on with your task without this tool."), nil
		case call.Name == setTargetTool:
			return c.setTargetsForModel(v, call.Arguments), nil
		default:
			return ToolResult{}, nil
		}
	})
	if err != nil || result.IsError || call.Name == setTargetTool {
		return result, err
	}
	return c.statusForModel(ctx, call.SessionID)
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
