package appserver

import "context"

// toolName labels forgewatch's messages for the model.
const toolName = "forgewatch"

// Thread is a conversation.
type Thread struct {
	ID, Cwd string
	// Name is empty until the automatic title has arrived.
	Name           string
	ParentThreadID string
	Ephemeral      bool
	// CreatedAt and RecencyAt, the start of the last turn, are in Unix seconds.
	CreatedAt, RecencyAt int64
	Status               struct{ Type string }
}

// Busy reports whether a turn is running.
func (t Thread) Busy() bool { return t.Status.Type == "active" }

// open reports whether this server holds the thread as a user's conversation,
// unlike a subagent's or the one that writes a title.
func (t Thread) open() bool {
	return t.Status.Type != "notLoaded" && t.ParentThreadID == "" && !t.Ephemeral
}

// Loaded lists the threads that the server holds.
func (c *Conn) Loaded(ctx context.Context) ([]string, error) {
	var reply struct{ Data []string }
	err := c.call(ctx, "thread/loaded/list", object{}, &reply)
	return reply.Data, err
}

// Read describes a thread. The server's error does not tell a deleted thread
// from one that it has yet to store.
func (c *Conn) Read(ctx context.Context, id string) (Thread, error) {
	var reply struct{ Thread Thread }
	err := c.call(ctx, "thread/read", object{"threadId": id}, &reply)
	return reply.Thread, err
}

// Rename sets a thread's name. On one that has none, it suppresses the automatic title.
func (c *Conn) Rename(ctx context.Context, id, name string) error {
	return c.call(ctx, "thread/name/set", object{"threadId": id, "name": name}, nil)
}

// Wake starts a turn with the text as a tool's output, which fires no prompt hook.
func (c *Conn) Wake(ctx context.Context, id, text string) error {
	output := object{"name": toolName, "output": text}
	return c.call(ctx, "turn/start", object{"threadId": id, "input": []object{}, "toolOutput": output}, nil)
}

// Append stores the text as a tool's output, for the next turn to read.
func (c *Conn) Append(ctx context.Context, id, text string) error {
	item := object{"type": "function_call_output", "name": toolName, "output": text}
	return c.call(ctx, "thread/inject_items", object{"threadId": id, "items": []object{item}}, nil)
}
