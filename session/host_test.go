package session_test

import (
	"context"
	"slices"
	"sync"
	"testing/synctest"

	"github.com/forgewatch/forgewatch/session"
	"github.com/forgewatch/forgewatch/target"
)

// host is a scripted agent host that records what it is told.
type host struct {
	w               *world
	name, directory string
	options         session.Options
	client          *session.Client

	mu       sync.Mutex
	sessions map[string]session.HostSession
	renames  []string
	attempts []session.Delivery
	queued   []session.Delivery
	notices  []session.Notice
	footers  []string
	changes  [][]target.Target
	tools    [][]session.Tool
	// These run in place of the usual reply, after a rename is applied and before a message is queued.
	onSession, onRename, onDeliver func(context.Context) error
}

func (w *world) newHost(name, directory string) *host {
	h := &host{w: w, name: name, directory: directory, sessions: map[string]session.HostSession{}}
	h.connect()
	return h
}

func (h *host) connect() {
	h.w.t.Helper()
	h.client = h.w.service.Connect(h)
	h.w.must(h.client.Initialize(session.Hello{Directory: h.directory, HostName: h.name, Host: h, Options: h.options}))
	synctest.Wait()
}

func (h *host) disconnect() {
	h.client.Close()
	synctest.Wait()
}

func (h *host) locked(f func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f()
}

func (h *host) run(ctx context.Context, hook *func(context.Context) error) error {
	var f func(context.Context) error
	if h.locked(func() { f = *hook }); f == nil {
		return nil
	}
	return f(ctx)
}

func (h *host) set(hook *func(context.Context) error, f func(context.Context) error) {
	h.locked(func() { *hook = f })
}

func (h *host) Session(ctx context.Context, id string) (seen *session.HostSession, err error) {
	if err := h.run(ctx, &h.onSession); err != nil {
		return nil, err
	}
	h.locked(func() {
		if known, ok := h.sessions[id]; ok {
			seen = &known
		}
	})
	return seen, nil
}

func (h *host) Rename(ctx context.Context, id, title string) error {
	h.locked(func() { h.renames = append(h.renames, title) })
	h.setTitle(id, title)
	return h.run(ctx, &h.onRename)
}

func (h *host) Deliver(ctx context.Context, d session.Delivery) error {
	h.locked(func() { h.attempts = append(h.attempts, d) })
	if err := h.run(ctx, &h.onDeliver); err != nil {
		return err
	}
	h.locked(func() { h.queued = append(h.queued, d) })
	return nil
}

func (h *host) TargetChanged(_ string, targets []target.Target) {
	h.locked(func() { h.changes = append(h.changes, targets) })
}

func (h *host) StatusChanged(_, _ string, snapshot session.Snapshot) {
	h.locked(func() { h.footers = append(h.footers, footer(snapshot)) })
}

func (h *host) ToolsChanged(tools []session.Tool) {
	h.locked(func() { h.tools = append(h.tools, tools) })
}

func (h *host) Notice(n session.Notice) { h.locked(func() { h.notices = append(h.notices, n) }) }

// take returns what a list has gathered, and empties it.
func take[T any](h *host, list *[]T) (taken []T) {
	synctest.Wait()
	h.locked(func() { taken, *list = *list, nil })
	return taken
}

func (h *host) noticesOf(variant string) []session.Notice {
	return slices.DeleteFunc(take(h, &h.notices), func(n session.Notice) bool { return n.Variant != variant })
}

// message returns the one message that was queued since the last look.
func (h *host) message() session.Delivery {
	h.w.t.Helper()
	queued := take(h, &h.queued)
	if len(queued) != 1 {
		h.w.t.Fatalf("got %d messages, want 1: %+v", len(queued), queued)
	}
	return queued[0]
}

func (h *host) noMessage() {
	h.w.t.Helper()
	if queued := take(h, &h.queued); len(queued) > 0 {
		h.w.t.Fatalf("got unwanted messages: %+v", queued)
	}
}

func (h *host) setTitle(id, title string) {
	h.locked(func() {
		known := h.sessions[id]
		known.Title = title
		h.sessions[id] = known
	})
}

func (h *host) title(id string) (title string) {
	synctest.Wait()
	h.locked(func() { title = h.sessions[id].Title })
	return title
}

func (h *host) add(id string, known session.HostSession) { h.locked(func() { h.sessions[id] = known }) }

func (h *host) open(id, title string) {
	h.w.t.Helper()
	h.add(id, session.HostSession{Directory: h.directory, Title: title})
	h.event(id, "opened")
}

func (h *host) event(id, event string) {
	h.w.t.Helper()
	var known session.HostSession
	h.locked(func() { known = h.sessions[id] })
	h.w.must(h.client.Update(session.Update{
		SessionID: id, Event: event, Directory: known.Directory, Title: known.Title, ParentID: known.ParentID,
	}))
	synctest.Wait()
}

func (h *host) rename(id, title string) {
	h.setTitle(id, title)
	h.event(id, "renamed")
}

func (h *host) call(id, tool string, arguments args) session.ToolResult {
	h.w.t.Helper()
	result, err := h.client.CallTool(h.w.t.Context(), session.ToolCall{SessionID: id, Name: tool, Arguments: encode(arguments)})
	h.w.must(err)
	synctest.Wait()
	return result
}

func (h *host) change(id string, arguments args) string {
	h.w.t.Helper()
	result := h.call(id, "set_session_target", arguments)
	if result.IsError {
		h.w.t.Fatal(result.Text)
	}
	return result.Text
}

func (h *host) setTarget(id string, urls ...string) {
	h.w.t.Helper()
	h.change(id, args{"targets": urls})
}

func (h *host) watch(w session.Watch) map[string]session.Snapshot {
	h.w.t.Helper()
	w.ClientID = "screen"
	statuses, _, err := h.client.Watch(w)
	h.w.must(err)
	synctest.Wait()
	return statuses
}

// show puts a key on screen, and returns its status once lookups have ended.
func (h *host) show(key string) session.Snapshot {
	h.w.t.Helper()
	h.watch(session.Watch{Keys: []string{key}, Visible: []string{key}})
	return h.watch(session.Watch{Keys: []string{key}, Visible: []string{key}})[key]
}

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}
