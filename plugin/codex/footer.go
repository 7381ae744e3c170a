package codex

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forgewatch/forgewatch/plugin/internal/toolserver"
	"github.com/forgewatch/forgewatch/rpc"
)

const (
	footerTool = "statusline"
	footerURI  = "ui://forgewatch/footer"
	// footerTimeout is well below the time after which Codex gives up on a provider.
	footerTimeout = time.Second
)

// shownThread is what Codex says of the thread on screen.
type shownThread struct {
	ID, Name string
	Model    struct {
		Name      string `json:"display_name"`
		Reasoning string `json:"reasoning_level"`
	}
	Workspace struct{ Cwd string }
}

// footers answers Codex, which reads the footer every second.
type footers struct {
	daemon func(context.Context) (*rpc.Client, error)

	mu sync.Mutex
	// last holds each thread's footer, to show while the daemon is away.
	last map[string]rpc.Footer
}

// offerFooter adds a status line provider. Codex finds one by a tool, which it
// neither calls nor shows to the model.
func offerFooter(server *mcp.Server, link *toolserver.Link) {
	server.AddTool(&mcp.Tool{
		Name: footerTool, Title: "forgewatch", Description: "The status of this thread's pull requests.",
		InputSchema: object{"type": "object"},
		Meta: mcp.Meta{
			"ui":        object{"visibility": []string{"app"}},
			"openai/ui": object{"entrypoints": []object{{"type": "statusline", "resourceUri": footerURI}}},
		},
	}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "The footer is the resource " + footerURI}}}, nil
	})
	f := &footers{daemon: link.Client, last: map[string]rpc.Footer{}}
	server.AddResource(&mcp.Resource{Name: "footer", URI: footerURI, MIMEType: "application/json"}, f.read)
}

// read gives a valid tree whatever happens, since Codex stops asking after one that is not.
func (f *footers) read(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	var state struct{ Thread shownThread }
	given, _ := json.Marshal(request.Params.Meta["com.openai/codex-statusline-state"]) // It was just decoded.
	_ = json.Unmarshal(given, &state)                                                  // What does not fit is left out.
	home, _ := os.UserHomeDir()
	tree := toJSON(paint(f.current(ctx, state.Thread), state.Thread, home))
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: footerURI, MIMEType: "application/json", Text: tree}}}, nil
}

func (f *footers) current(ctx context.Context, thread shownThread) rpc.Footer {
	if thread.ID == "" {
		return rpc.Footer{}
	}
	footer, err := f.watch(ctx, thread)
	f.mu.Lock()
	defer f.mu.Unlock()
	if err != nil {
		return stale(f.last[thread.ID])
	}
	f.last[thread.ID] = footer
	return footer
}

func (f *footers) watch(ctx context.Context, thread shownThread) (rpc.Footer, error) {
	ctx, cancel := context.WithTimeout(ctx, footerTimeout)
	defer cancel()
	client, err := f.daemon(ctx)
	if err != nil {
		return rpc.Footer{}, err
	}
	result, err := client.Watch(ctx, rpc.WatchParams{
		ClientID: "codex:" + thread.ID, Keys: []string{thread.ID}, Visible: rpc.Visible{thread.ID}, Directory: thread.Workspace.Cwd,
	})
	return result.Statuses[thread.ID].Footer, err
}

// stale drops the colours, since what passed then may be failing now. The mark
// comes first, where a narrow terminal cannot cut it off.
func stale(footer rpc.Footer) rpc.Footer {
	if len(footer.Segments) == 0 {
		return footer
	}
	segments := slices.Clone(footer.Segments)
	for i := range segments {
		segments[i].Tone = "muted"
	}
	return rpc.Footer{Text: "stale" + rpc.Separator + footer.Text, Segments: slices.Insert(segments, 0, rpc.Segment{Text: "stale", Tone: "warning"})}
}
