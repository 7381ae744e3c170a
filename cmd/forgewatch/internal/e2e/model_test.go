//go:build realprograms

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A model is a scripted language model on loopback. Told to "work on URL…", it
// calls set_session_target. It answers anything else with "Answer N.", counting from 1.
type model struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	requests []request
	answers  int
}

// generatedTitle is what the model names every session.
const generatedTitle = "Upload work"

// A request is what a host asked the model, whatever the API.
type request struct {
	system   string
	tools    []string
	messages []message
}

type message struct{ role, text string }

// A reply is a text, or a call of a tool.
type reply struct {
	text      string
	tool      string
	arguments object
}

func newModel(t *testing.T) *model {
	m := &model{t: t}
	apis := http.NewServeMux()
	apis.HandleFunc("POST /v1/chat/completions", m.serveChat)
	server := httptest.NewServer(apis)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

var workOn = regexp.MustCompile(`^work on (.+)`)

func (m *model) answer(req request) reply {
	if len(req.tools) == 0 {
		return reply{text: generatedTitle}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, req)
	last := req.last()
	tool := slices.IndexFunc(req.tools, func(name string) bool { return strings.HasSuffix(name, "set_session_target") })
	if match := workOn.FindStringSubmatch(last.text); match != nil && last.role == "user" && tool >= 0 {
		return reply{tool: req.tools[tool], arguments: object{"targets": strings.Fields(match[1])}}
	}
	m.answers++
	return reply{text: fmt.Sprintf("Answer %d.", m.answers)}
}

// seen returns the requests of the agent's turns, oldest first.
func (m *model) seen() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// latest returns the newest request, which holds the whole conversation.
func (m *model) latest() request {
	seen := m.seen()
	if len(seen) == 0 {
		return request{}
	}
	return seen[len(seen)-1]
}

func (r request) last() message { return r.messages[len(r.messages)-1] }

// count returns how many messages have the text.
func (r request) count(text string) (n int) {
	for _, message := range r.messages {
		if strings.Contains(message.text, text) {
			n++
		}
	}
	return n
}
