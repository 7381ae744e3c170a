//go:build realprograms

package e2e

import (
	"testing"
	"time"
)

// A puppet is a turn in which the test chooses each of the model's calls.
// Between two calls, the host is waiting for the model.
type puppet struct {
	t *testing.T
	// cue is a text that only this conversation holds.
	cue     string
	asked   chan request
	replies chan reply
	ended   chan struct{}
	pending request
}

// takeOver runs start, and returns the turn in which the model is then told cue.
func (m *model) takeOver(cue string, start func()) *puppet {
	m.t.Helper()
	p := &puppet{t: m.t, cue: cue, asked: make(chan request), replies: make(chan reply), ended: make(chan struct{})}
	m.mu.Lock()
	m.puppet = p
	m.mu.Unlock()
	start()
	p.await()
	return p
}

// answer reports false for a request that is left to the model's orders.
func (p *puppet) answer(req request) (reply, bool) {
	if p == nil || req.count(p.cue) == 0 {
		return reply{}, false
	}
	for asked := p.asked; ; asked = nil {
		select {
		case asked <- req:
		case call := <-p.replies:
			return call, true
		case <-p.ended:
			return reply{}, false
		case <-p.t.Context().Done():
			return reply{}, false
		}
	}
}

func (p *puppet) await() {
	p.t.Helper()
	select {
	case p.pending = <-p.asked:
	case <-time.After(patience):
		p.t.Fatalf("gave up waiting for a request with %q", p.cue)
	}
}

// call returns the tool's result.
func (p *puppet) call(tool string, arguments object) string {
	p.t.Helper()
	name, before := p.pending.tool(tool), len(p.pending.messages)
	if name == "" {
		p.t.Fatalf("%s is not among %q", tool, p.pending.tools)
	}
	p.replies <- reply{tool: name, arguments: arguments}
	p.await()
	for _, message := range p.pending.messages[before:] {
		if message.role == "tool" {
			p.t.Logf("%s: %s", tool, message.text)
			return message.text
		}
	}
	p.t.Fatalf("%s has no result in %q", tool, p.pending.messages[before:])
	return ""
}

// end lets the model answer.
func (p *puppet) end() { close(p.ended) }
