package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/rpc"
)

// await repeats a call until its result has the text.
func (r *raw) await(method, params, text string) json.RawMessage {
	r.t.Helper()
	for { // until the connection's deadline
		if result := r.call(method, params).Result; strings.Contains(string(result), text) {
			return result
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func TestShapesOfTheInbox(t *testing.T) {
	d := start(t)
	deliveries := make(chan rpc.Delivery, 2)
	d.setTarget(d.host(rpc.Handlers{Deliver: func(_ context.Context, delivery rpc.Delivery) error {
		deliveries <- delivery
		return nil
	}}), "ses_1")
	r := d.raw()
	const key, why = `{"key":"ses_1"}`, `{"url":` + prURL + `}`
	r.expect("inbox/list", `{}`, `{"entries":[]}`)
	r.expect("why", why, `{"request":`+prURL+`,"entries":[],"writes":[],"notes":[]}`)

	d.pr.Comment(forgetest.Stranger, "Two\nlines.")
	r.call("refresh", key)
	held := member(t, r.await("inbox/list", `{"sessionID":"ses_1"}`, "held"), "entries.0")
	id := member(t, held, "id")
	var times struct{ Time, Decided time.Time }
	must(t, json.Unmarshal(held, &times))
	if times.Time.IsZero() || times.Decided.Before(times.Time) {
		t.Errorf("written at %s, and decided at %s", times.Time, times.Decided)
	}
	sameJSON(t, held, fmt.Sprintf(`{"id":%s,"sessionID":"ses_1","request":`+prURL+`,"url":%s,"kind":"comment","state":"held",
		"reason":"its author cannot write to the repository","summary":"comment by @%s","text":"Two\nlines.","time":%s,"decided":%s}`,
		id, member(t, held, "url"), forgetest.Stranger, member(t, held, "time"), member(t, held, "decided")))
	r.expect("why", fmt.Sprintf(`{"url":%s}`, member(t, held, "url")), fmt.Sprintf(`{"request":`+prURL+`,"entries":[%s],"writes":[],"notes":[]}`, held))
	sameJSON(t, member(t, r.call("refresh", key).Result, "snapshot.held"), `1`)

	sameJSON(t, member(t, r.call("inbox/send", fmt.Sprintf(`{"id":%s}`, id)).Result, "state"), `"waiting"`)
	message := receive(t, deliveries)
	sent := member(t, r.await("why", why, `"state":"sent"`), "entries.0")
	sameJSON(t, member(t, sent, "messageID"), fmt.Sprintf("%q", message.ID))
	if strings.Contains(string(sent), `"text"`) {
		t.Errorf("a sent entry keeps its text: %s", sent)
	}

	r.expect("pause", `{"sessionID":"ses_1"}`, `{}`)
	d.pr.Comment(forgetest.Writer, "Please add a test.")
	r.call("refresh", key)
	id = member(t, r.await("inbox/list", `{}`, "waiting"), "entries.0.id")
	paused := r.call("refresh", key).Result
	sameJSON(t, member(t, paused, "snapshot.waiting"), `1`)
	sameJSON(t, member(t, paused, "snapshot.heldBack"), `"paused"`)
	sameJSON(t, member(t, r.call("inbox/dismiss", fmt.Sprintf(`{"id":%s}`, id)).Result, "state"), `"dismissed"`)
	r.expect("resume", `{}`, `{}`)
	if resumed := string(r.call("refresh", key).Result); strings.Contains(resumed, `"held`) || strings.Contains(resumed, `"waiting"`) {
		t.Errorf("an empty inbox shows in %s", resumed)
	}
}

func TestBadCallsAboutFeedback(t *testing.T) {
	r := start(t).raw()
	for _, tt := range []struct {
		method, params string
		code           int
	}{
		{"inbox/list", `{"sessionID":7}`, rpc.CodeInvalidParams},
		{"inbox/list", `{"sessionID":"nobody"}`, rpc.CodeFailed},
		{"inbox/send", `{}`, rpc.CodeInvalidParams},
		{"inbox/send", `{"id":" "}`, rpc.CodeInvalidParams},
		{"inbox/send", `{"id":"0123456789"}`, rpc.CodeFailed},
		{"inbox/dismiss", `{}`, rpc.CodeInvalidParams},
		{"inbox/dismiss", `{"id":"0123456789"}`, rpc.CodeFailed},
		{"why", `{}`, rpc.CodeInvalidParams},
		{"why", `{"url":"#45"}`, rpc.CodeInvalidParams},
		{"pause", `{"sessionID":"nobody"}`, rpc.CodeFailed},
		{"resume", `{"sessionID":"nobody"}`, rpc.CodeFailed},
		{"session/commandRan", `{"sessionID":"s","command":"ls"}`, rpc.CodeInvalidParams},
		{"session/commandRan", `{"sessionID":"","command":"ls","output":""}`, rpc.CodeInvalidParams},
	} {
		if got := r.call(tt.method, tt.params); got.Error == nil || got.Error.Code != tt.code {
			t.Errorf("%s %s: got %s, %+v; want the code %d", tt.method, tt.params, got.Result, got.Error, tt.code)
		}
	}
}
