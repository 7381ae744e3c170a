package toolserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forgewatch/forgewatch/rpc"
)

const (
	// answerTimeout bounds what the daemon answers without asking a forge.
	answerTimeout = 5 * time.Second
	// forgeTimeout is above the daemon's own wait for a forge.
	forgeTimeout = 30 * time.Second

	unconfirmed = "forgewatch gave no result (%v), so the write may have been made. " +
		"Do not repeat it before you have checked; if you cannot check, tell the user."
)

// call turns every failure into a result, which the model can read and work on from.
func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.serving, cancel)()

	result, err := s.forward(ctx, request)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the daemon did not answer in time; `forgewatch stop` restarts it")
	}
	if err != nil {
		result = rpc.ToolResult{IsError: true, Text: fmt.Sprintf("forgewatch failed: %v\nTell the user, and go on with your task.", err)}
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.Text}}, IsError: result.IsError}, nil
}

func (s *server) forward(ctx context.Context, request *mcp.CallToolRequest) (rpc.ToolResult, error) {
	var caller Caller
	if s.Identify != nil {
		caller = s.Identify(request)
	}
	client, sessionID, err := s.sessionOf(ctx, caller)
	if err != nil {
		return rpc.ToolResult{}, err
	}
	timeout := forgeTimeout
	if request.Params.Name == targetTool {
		timeout = answerTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	result, err := client.CallTool(ctx, rpc.ToolCall{
		SessionID: sessionID,
		AgentID:   caller.AgentID,
		Name:      request.Params.Name,
		Arguments: without(request.Params.Arguments, s.HiddenArguments),
	})
	if err != nil && Writes(request.Params.Name) {
		return rpc.ToolResult{IsError: true, Text: fmt.Sprintf(unconfirmed, err)}, nil
	}
	if err == nil && !result.IsError && caller.SessionID == "" {
		result.Text += s.own.lateGuidance(ctx, client)
	}
	return result, err
}

// sessionOf returns the caller's session, and the connection that speaks for it.
func (s *server) sessionOf(ctx context.Context, caller Caller) (client *rpc.Client, sessionID string, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if caller.SessionID == "" {
		client, err = s.own.open(ctx)
		return client, s.own.id, err
	}
	client, err = s.link.Client(ctx)
	return client, caller.SessionID, err
}

// without drops members of an object. Anything else is the daemon's to refuse.
func without(arguments json.RawMessage, names []string) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(arguments, &members) != nil {
		return arguments
	}
	for _, name := range names {
		delete(members, name)
	}
	kept, _ := json.Marshal(members) // They were just decoded.
	return kept
}
