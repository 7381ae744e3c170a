package codex

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forgewatch/forgewatch/plugin/internal/toolserver"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestIdentify(t *testing.T) {
	for _, test := range []struct {
		meta mcp.Meta
		want toolserver.Caller
	}{
		{mcp.Meta{"threadId": "a", "sessionId": "a"}, toolserver.Caller{SessionID: "a"}},
		{mcp.Meta{"threadId": "b", "sessionId": "a"}, toolserver.Caller{SessionID: "a", AgentID: "b"}},
		{mcp.Meta{"threadId": "a"}, toolserver.Caller{SessionID: "a"}},
		{mcp.Meta{"threadId": 7}, toolserver.Caller{}},
		{nil, toolserver.Caller{}},
	} {
		equal(t, "the caller", identify(&mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{Meta: test.meta}}), test.want)
	}
}

func TestTheFooterOutlastsTheDaemon(t *testing.T) {
	client, err := newFakeDaemon(t).process.Dialer.Dial(t.Context(), rpc.InitializeParams{}, rpc.Handlers{})
	must(t, err)
	f := &footers{last: map[string]rpc.Footer{}, daemon: func(context.Context) (*rpc.Client, error) { return client, nil }}
	read := func(state any) string {
		result, err := f.read(t.Context(), &mcp.ReadResourceRequest{Params: &mcp.ReadResourceParams{Meta: mcp.Meta{"com.openai/codex-statusline-state": state}}})
		must(t, err)
		return result.Contents[0].Text
	}
	line := func(children string) string {
		return `{"children":[` + children + `],"props":{"maxLines":1},"type":"text"}`
	}
	a, b := object{"thread": object{"id": "a", "name": nil}}, object{"thread": object{"id": "b", "model": object{"display_name": "GPT"}}}

	equal(t, "fresh", read(a), line(`{"children":["CI passed"],"props":{"color":"green"},"type":"text"}`))
	client.Close()
	equal(t, "stale", read(a), line(`{"children":["stale"],"props":{"color":"yellow"},"type":"text"}," · ",{"children":["CI passed"],"type":"text"}`))
	equal(t, "no pull request", read(b), line(`{"children":["GPT"],"props":{"color":"status-model"},"type":"text"}`))
	equal(t, "an unknown state", read("new"), "null")
}

func TestPaintStaysWithinCodexsLimits(t *testing.T) {
	long := strings.Repeat("🤖<", 5000)
	segment := rpc.Segment{Text: long, URL: "https://example.com/" + strings.Repeat("&", maxLinkBytes-20)}
	tree := toJSON(paint(rpc.Footer{Segments: slices.Repeat([]rpc.Segment{segment}, 300)}, shownThread{Name: long}, ""))
	if nodes := 3 * strings.Count(tree, `"type"`); len(tree) > 64<<10 || nodes > 256 || strings.Count(tree, "🤖")*5 > 16<<10 {
		t.Errorf("the tree has %d bytes and up to %d nodes", len(tree), nodes)
	}
}

func TestPaintKeepsTextAsText(t *testing.T) {
	thread := shownThread{Name: "a\x1b[31m\nb"}
	thread.Workspace.Cwd = "/home/me/app"
	tree := toJSON(paint(rpc.Footer{Segments: []rpc.Segment{
		{Text: "#1", URL: "https://example.com/1"}, {Text: "#2", URL: "file:///2"}, {Text: "#3", URL: "https://example.com/\a"},
	}}, thread, "/home/me"))
	if strings.Count(tree, `"href"`) != 1 || !strings.Contains(tree, `"a [31m b"`) || !strings.Contains(tree, `"~/app"`) {
		t.Errorf("got %s", tree)
	}
}
