package server_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/rpc"
)

const pullingSession = `{"sessionID":"ses_1"}`

// puller is a connection of a pulling host.
func (d *daemon) puller() *raw {
	r := d.raw()
	member(d.t, r.call("initialize", fmt.Sprintf(`{"protocol":1,"directory":%q,"host":{"name":"hooks","pull":true}}`, d.directory)).Result, "tools")
	return r
}

func TestShapesForAPullingHost(t *testing.T) {
	d := start(t)
	r := d.puller()
	const wake = `{"sessionID":"ses_1","wake":true}`
	attached := r.call("session/attach", pullingSession).Result
	var wakeFile string
	must(t, json.Unmarshal(member(t, attached, "wakeFile"), &wakeFile))
	sameJSON(t, attached, fmt.Sprintf(`{"wakeFile":%q}`, wakeFile))
	_, err := os.Stat(wakeFile)
	must(t, err)
	r.expect("session/title", pullingSession, `{"title":""}`)
	r.expect("delivery/claim", wake, `{"messages":[]}`)

	r.call("tool/call", `{"sessionID":"ses_1","name":"set_session_target","arguments":{"target":`+prURL+`}}`)
	r.call("refresh", `{"key":"ses_1"}`)
	r.expect("session/title", `{"sessionID":"ses_1","title":"Work"}`, `{"title":"[#45] Work"}`)

	for _, acknowledge := range []struct{ method, params string }{
		{"delivery/ack", `{"id":%s}`},
		{"session/update", `{"sessionID":"ses_1","event":"woken","deliveryID":%s}`},
	} {
		d.pr.Comment(forgetest.Writer, "Please test "+acknowledge.method)
		r.call("refresh", `{"key":"ses_1"}`)
		claim := r.await("delivery/claim", wake, "Please test "+acknowledge.method)
		id := member(t, claim, "messages.0.id")
		sameJSON(t, claim, fmt.Sprintf(`{"messages":[{"sessionID":"ses_1","id":%s,"text":%s,"summary":%s,"resume":true}]}`,
			id, member(t, claim, "messages.0.text"), member(t, claim, "messages.0.summary")))
		r.expect("delivery/claim", wake, `{"messages":[]}`)

		// Closing lets the claim lapse, and any connection may claim it again.
		r.expect("session/update", `{"sessionID":"ses_1","event":"closed"}`, `{}`)
		r = d.puller()
		r.expect("session/attach", pullingSession, string(attached))
		sameJSON(t, r.await("delivery/claim", wake, string(id)), string(claim))

		for range 2 {
			r.expect(acknowledge.method, fmt.Sprintf(acknowledge.params, id), `{}`)
		}
		r.expect("inbox/list", `{}`, `{"entries":[]}`)
	}
}

func TestGuidancePromisesAWakeOnlyWhereOneCanCome(t *testing.T) {
	r := start(t).puller()
	expectWake := func(want bool) {
		t.Helper()
		text := string(member(t, r.call("session/guidance", pullingSession).Result, "text"))
		if strings.Contains(text, "wakes this session") != want || strings.Contains(text, "Call get_session_status") == want {
			t.Errorf("want a wake %t, got %s", want, text)
		}
	}
	expectWake(true)
	r.expect("session/update", `{"sessionID":"ses_1","event":"opened"}`, `{}`)
	expectWake(false)
	r.call("session/attach", pullingSession)
	expectWake(true)
}

func TestBadPullingCalls(t *testing.T) {
	d := start(t)
	puller, client := d.puller(), d.raw()
	for _, tt := range []struct {
		from                   *raw
		method, params, remedy string
	}{
		{puller, "session/attach", `{}`, "sessionID"},
		{puller, "session/title", `{"sessionID":""}`, "sessionID"},
		{puller, "delivery/claim", `{"sessionID":"s","wake":"yes"}`, "wake"},
		{puller, "delivery/ack", `{}`, "id"},
		{client, "session/attach", pullingSession, "pull: true"},
		{client, "session/title", pullingSession, "pull: true"},
		{client, "delivery/claim", pullingSession, "pull: true"},
	} {
		got := tt.from.call(tt.method, tt.params)
		if got.Error == nil || got.Error.Code != rpc.CodeInvalidParams || !strings.Contains(got.Error.Message, tt.remedy) {
			t.Errorf("%s %s: got %s, %+v; want a refusal that names %q", tt.method, tt.params, got.Result, got.Error, tt.remedy)
		}
	}
	puller.expect("delivery/ack", `{"id":"msg_unknown"}`, `{}`)
}
