//go:build realprograms

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

// toolUses numbers the calls, whose IDs Claude Code needs to differ even between conversations.
var toolUses atomic.Int64

type messagesBody struct {
	System   any
	Messages []struct {
		Role    string
		Content any
	}
	Tools  []struct{ Name string }
	Output struct{ Format any } `json:"output_config"`
}

// serveMessages speaks Anthropic's streaming Messages API.
func (m *model) serveMessages(w http.ResponseWriter, r *http.Request) {
	var body messagesBody
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply, id := m.answer(body.request()), toolUses.Add(1)
	if reply.text == generatedTitle && body.Output.Format != nil {
		reply.text = toJSON(m.t, object{"title": generatedTitle})
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.text}, "end_turn"
	if reply.tool != "" {
		if reply.tool == "shell" {
			reply.tool = "Bash"
		}
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", id), "name": reply.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": toJSON(m.t, reply.arguments)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("reply_", id), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], toJSON(m.t, event))
	}
}

// request makes a message of each block. What Claude Code adds after a prompt goes before it, so that the prompt is last.
func (b messagesBody) request() request {
	req := request{system: textOf(b.System)}
	for _, tool := range b.Tools {
		if tool.Name == "Bash" {
			tool.Name = "shell"
		}
		req.tools = append(req.tools, tool.Name)
	}
	for _, each := range b.Messages {
		blocks, several := each.Content.([]any)
		if !several {
			blocks = []any{each.Content}
		}
		for _, block := range blocks {
			next, at := message{each.Role, textOf(block)}, len(req.messages)
			if block, ok := block.(object); ok && block["type"] == "tool_result" {
				next = message{"tool", textOf(block["content"])}
			}
			added := next.role == "system" || next.role == "user" && strings.HasPrefix(next.text, "<system-reminder>")
			if added && at > 0 && req.last().role != "assistant" {
				at--
			}
			req.messages = slices.Insert(req.messages, at, next)
		}
	}
	return req
}
