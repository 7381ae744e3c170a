package server_test

import (
	"fmt"
	"strings"
	"testing"
)

// rawHost is a host that has opened the session "s", and leaves the daemon's calls unanswered.
func (d *daemon) rawHost() *raw {
	d.t.Helper()
	r := d.raw()
	hello := r.call("initialize", fmt.Sprintf(`{"protocol":1,"directory":%q,"host":{"name":"raw"}}`, d.directory)).Result
	member(d.t, hello, "tools")
	r.expect("session/update", `{"sessionID":"s","event":"opened"}`, `{}`)
	return r
}

func TestCommandRanLinksOnlyACreatedPullRequest(t *testing.T) {
	d := start(t)
	r := d.rawHost()
	ran := func(command, output string) {
		r.expect("session/commandRan", fmt.Sprintf(`{"sessionID":"s","command":%q,"output":%q}`, command, output), `{}`)
	}
	ran("true", "")
	ran("gh pr view", d.pr.URL()+"\n")
	r.expect("target", `{"sessionID":"s"}`, `{}`)

	r.call("target/set", `{"sessionID":"s","targets":[`+issueURL+`]}`)
	ran("git push && gh pr create --fill", strings.Repeat("Pushing\n", 16<<10)+d.pr.URL()+"\n")
	r.expect("target", `{"sessionID":"s"}`, `{`+targetsJSON+`}`)
}

func TestStatusToolWaitingForAForgeIsOvertaken(t *testing.T) {
	d := start(t)
	release := d.forge.Hang()
	r := d.rawHost()
	r.call("target/set", `{"sessionID":"s","targets":[`+prURL+`]}`)

	r.send(request(1, "tool/call", `{"sessionID":"s","name":"get_session_status"}`))
	r.send(request(2, "session/guidance", `{"sessionID":"s"}`))
	r.send(request(3, "tool/call", `{"sessionID":"s","name":"set_session_target","arguments":{"target":`+prURL+`}}`))
	r.send(request(4, "inbox/list", `{}`))
	for _, want := range []string{"2", "3", "4"} {
		if got := r.next(""); string(got.ID) != want || got.Error != nil {
			t.Fatalf("got reply %s: %s, %v; want a result for %s", got.ID, got.Result, got.Error, want)
		}
	}
	release()
	if got := r.next(""); string(got.ID) != "1" || !strings.Contains(string(got.Result), "Status: open") {
		t.Errorf("got reply %s: %s, %v; want the status", got.ID, got.Result, got.Error)
	}
}
