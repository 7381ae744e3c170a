package forge

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// onLoopback connects through the real transport, which inflates replies, to a
// server whose every reply is an endless stream of compressed spaces.
func onLoopback(t *testing.T) (*Registry, *Connection) {
	t.Helper()
	var member bytes.Buffer
	packer := gzip.NewWriter(&member)
	_, _ = packer.Write(bytes.Repeat([]byte(" "), 1<<20))
	_ = packer.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		for err := error(nil); err == nil; {
			_, err = w.Write(member.Bytes())
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("PROBE_TOKEN", "secret")
	var conn *Connection
	registry := NewRegistry(nil, Provider{Kind: Kind{Name: "test"}, Connect: func(c *Connection) Client { conn = c; return nil }})
	registry.Configure([]Site{{Kind: "test", URL: server.URL, TokenEnv: "PROBE_TOKEN"}})
	if _, err := registry.Client(Server{Kind{Name: "test"}, server.URL}); err != nil {
		t.Fatal(err)
	}
	return registry, conn
}

func TestGzipBombsAreRefusedAndFreeTheirSlots(t *testing.T) {
	registry, conn := onLoopback(t)
	var group sync.WaitGroup
	for range totalSlots {
		group.Go(func() {
			req, _ := http.NewRequestWithContext(Urgent(t.Context()), http.MethodGet, conn.Server().URL, nil)
			resp, err := conn.HTTPClient().Do(req)
			if err != nil {
				t.Error(err)
				return
			}
			defer func() { _ = resp.Body.Close() }()
			if text, err := io.ReadAll(resp.Body); len(text) != maxReplyBytes || !IsKind(err, TooLarge) {
				t.Errorf("got %d bytes and %v", len(text), err)
			}
		})
	}
	group.Wait()
	if registry.slots.total != 0 {
		t.Errorf("%d slots are held", registry.slots.total)
	}
}
