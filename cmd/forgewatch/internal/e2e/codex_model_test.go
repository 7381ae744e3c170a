//go:build realprograms

package e2e

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// responsesBody is a request in OpenAI's Responses API, as Codex's default model gets it.
type responsesBody struct {
	Input []struct {
		Type, Role      string
		Content, Output any
		Tools           []struct {
			Name, Description string
			Tools             []struct{ Name string }
		}
	}
	Text struct{ Format any }
}

// codexTools names Codex's own tools as the model's orders know them.
var codexTools = map[string]string{"functions.exec": "shell", "collaboration.spawn_agent": "Agent"}

func (b responsesBody) request() (req request) {
	for _, item := range b.Input {
		switch {
		case item.Type == "additional_tools":
			for _, namespace := range item.Tools {
				req.system += namespace.Description
				for _, tool := range namespace.Tools {
					name := namespace.Name + "." + tool.Name
					req.tools = append(req.tools, cmp.Or(codexTools[name], name))
				}
			}
		case item.Output != nil:
			req.messages = append(req.messages, message{"tool", textOf(item.Output)})
		case item.Type == "agent_message":
			req.messages = append(req.messages, message{"user", taskOf(item.Content)})
		case item.Content != nil:
			req.messages = append(req.messages, message{item.Role, textOf(item.Content)})
		}
	}
	return req
}

// taskOf returns what one agent tells another, which Codex passes on as if it were encrypted.
func taskOf(content any) (task string) {
	parts, _ := content.([]any)
	for _, part := range parts {
		if part, ok := part.(object); ok {
			task += textOf(part["encrypted_content"])
		}
	}
	return task
}

func (m *model) serveResponses(w http.ResponseWriter, r *http.Request) {
	var body responsesBody
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer := reply{text: toJSON(m.t, object{"title": generatedTitle})}
	if body.Text.Format == nil {
		answer = m.answer(body.request())
	}
	id := rand.Text()
	call := func(namespace, name string, arguments object) object {
		return object{"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": toJSON(m.t, arguments)}
	}
	var item object
	switch answer.tool {
	case "":
		item = object{"type": "message", "role": "assistant", "id": id, "content": []object{{"type": "output_text", "text": answer.text}}}
	case "shell":
		script := fmt.Sprintf("text(await tools.exec_command(%s))", toJSON(m.t, object{"cmd": answer.arguments["command"], "login": false}))
		item = object{"type": "custom_tool_call", "call_id": id, "name": "exec", "input": script}
	case "Agent":
		item = call("collaboration", "spawn_agent", object{"task_name": "help", "message": answer.arguments["prompt"], "fork_turns": "none"})
	default:
		namespace, name, _ := strings.Cut(answer.tool, ".")
		item = call(namespace, name, answer.arguments)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	} {
		fmt.Fprintf(w, "data: %s\n\n", toJSON(m.t, event))
	}
}
