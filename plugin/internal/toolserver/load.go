package toolserver

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forgewatch/forgewatch/rpc"
)

const (
	// startWait is how long a starting host waits for the daemon. A host asks
	// for instructions only once, so a daemon that is just starting is worth it.
	startWait = 2 * time.Second
	// maxLoadPause is the longest wait between two attempts to load the tools.
	maxLoadPause = 30 * time.Second

	statusTool = "get_session_status"
	// noSession asks for the guidance of a host's sessions in general.
	noSession = "-"
)

// awaiting holds the requests that need the daemon's tools or instructions
// until started is closed, and then answers with what there is.
func (s *server) awaiting(started <-chan struct{}) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch method {
			case "initialize", "server/discover", "tools/list":
				<-started
			}
			loading := s.offered.Load() == nil
			result, err := next(ctx, method, request)
			if err != nil {
				// A host may remember a tool from an earlier run.
				if call, ok := request.(*mcp.CallToolRequest); ok && loading {
					return s.call(ctx, call)
				}
				return result, err
			}
			switch result := result.(type) {
			case *mcp.InitializeResult:
				result.Instructions = s.instructions()
			case *mcp.DiscoverResult:
				result.Instructions = s.instructions()
			}
			return result, nil
		}
	}
}

func (s *server) instructions() string {
	text := s.offered.Load()
	if text == nil {
		return ""
	}
	if s.Identify == nil {
		s.own.guided.Store(true)
	}
	return *text
}

// keepLoading tries until the tools are offered, and calls tried after each attempt.
func (s *server) keepLoading(ctx context.Context, tried func()) {
	for pause := time.Second; ; pause = min(2*pause, maxLoadPause) {
		err := s.load(ctx)
		if tried(); err == nil || ctx.Err() != nil {
			return
		}
		s.Log.Warn("cannot offer the tools yet", "error", err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func (s *server) load(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	connect, sessionID := s.link.Client, noSession
	if s.Identify == nil {
		connect, sessionID = s.own.open, s.own.id
	}
	client, err := connect(ctx)
	if err != nil {
		return err
	}
	guidance, err := client.Guidance(ctx, sessionID)
	if err != nil {
		return err
	}
	for _, tool := range client.Daemon().Tools {
		described, err := s.describe(tool)
		if err != nil {
			return err
		}
		s.mcp.AddTool(described, s.call)
	}
	s.offered.Store(&guidance.Text)
	return nil
}

func (s *server) describe(tool rpc.Tool) (*mcp.Tool, error) {
	var schema map[string]any
	if err := json.Unmarshal(tool.InputSchema, &schema); err != nil || schema["type"] != "object" {
		return nil, fmt.Errorf("the daemon's tool %q does not take an object; run `forgewatch setup`", tool.Name)
	}
	properties, ok := schema["properties"].(map[string]any)
	if !ok {
		properties = map[string]any{}
		schema["properties"] = properties
	}
	for _, name := range s.HiddenArguments {
		properties[name] = map[string]any{"type": "string", "description": "Filled in automatically. Leave it out."}
	}
	described := &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: schema}
	if tool.Name == statusTool {
		described.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	}
	if s.Adapt != nil {
		s.Adapt(described)
	}
	return described, nil
}
