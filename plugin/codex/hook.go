package codex

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/internal/delivered"
	"github.com/forgewatch/forgewatch/plugin/internal/hook"
	"github.com/forgewatch/forgewatch/rpc"
)

type hookInput struct {
	Event      string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	AgentID    string `json:"agent_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`

	ToolUseID    string                   `json:"tool_use_id"`
	ToolInput    struct{ Command string } `json:"tool_input"`
	ToolResponse json.RawMessage          `json:"tool_response"`
}

// sessionEvents are the hooks that only a user's own thread reports. A wake
// fires no UserPromptSubmit, so it never passes for a prompt.
var sessionEvents = map[string]string{
	"UserPromptSubmit": rpc.SessionPrompted,
	"Stop":             rpc.SessionTurnEnded,
	"SessionEnd":       rpc.SessionClosed,
}

// runHook takes the Codex home as its argument.
func runHook(ctx context.Context, p plugin.Process) int {
	return hook.Run(ctx, p, hostName, func(ctx context.Context, call *hook.Call, in hookInput) int {
		switch {
		case in.AgentID != "" || in.SessionID == "":
		case in.Event == "PostToolUse":
			reportCommand(ctx, call, in)
		case in.Event == "UserPromptSubmit":
			if len(call.Args) > 0 {
				announce(call.Process, call.Args[0])
			}
			if client := report(ctx, call, in); client != nil {
				tellWaiting(ctx, call, client, in.SessionID)
			}
		case sessionEvents[in.Event] != "":
			report(ctx, call, in)
		}
		return 0
	})
}

// report returns nil if the daemon did not take the event.
func report(ctx context.Context, call *hook.Call, in hookInput) *rpc.Client {
	client, err := call.Daemon(ctx, in.Cwd)
	if err != nil {
		return nil
	}
	if err := client.UpdateSession(ctx, rpc.SessionUpdate{SessionID: in.SessionID, Event: sessionEvents[in.Event], Directory: in.Cwd}); err != nil {
		call.Log.Warn("cannot report a hook", "event", in.Event, "error", err)
		return nil
	}
	return client
}

// tellWaiting adds the waiting messages to the prompt.
func tellWaiting(ctx context.Context, call *hook.Call, client *rpc.Client, sessionID string) {
	messages, err := client.Claim(ctx, rpc.ClaimParams{SessionID: sessionID})
	if err != nil {
		call.Log.Warn("cannot claim messages", "error", err)
	}
	var ids, texts []string
	for _, message := range messages {
		if delivered.Has(call.Dialer.Paths, message.ID) {
			_ = client.Acknowledge(ctx, message.ID) // Else it is offered, and dropped, again.
			continue
		}
		ids, texts = append(ids, message.ID), append(texts, message.Text)
	}
	if len(texts) == 0 {
		return
	}
	call.Reply(object{"hookSpecificOutput": object{"hookEventName": "UserPromptSubmit", "additionalContext": strings.Join(texts, "\n\n")}})
	// Either record alone prevents a repeat.
	call.AfterOutput = func(ctx context.Context) {
		for _, id := range ids {
			_ = delivered.Remember(call.Dialer.Paths, id)
			_ = client.Acknowledge(ctx, id)
		}
	}
}
