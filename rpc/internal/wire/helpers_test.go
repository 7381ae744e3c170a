package wire_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/forgewatch/forgewatch/rpc/internal/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// duplex reads from one pipe and writes to another, so that each direction can
// be closed alone.
type duplex struct {
	net.Conn
	input net.Conn
}

func (d duplex) Read(p []byte) (int, error) { return d.input.Read(p) }
func (d duplex) Close() error               { return errors.Join(d.input.Close(), d.Conn.Close()) }

// remote is the other end of a peer, driven line by line inside a synctest bubble.
type remote struct {
	t        *testing.T
	peer     *wire.Peer
	to, from net.Conn
	lines    *bufio.Reader
}

type echoParams struct {
	Text string   `json:"text"`
	List []string `json:"list,omitempty"`
}

// connect starts a peer that has the method "echo" besides those given.
func connect(t *testing.T, methods func(*wire.Peer) map[string]wire.Method) *remote {
	t.Helper()
	to, input := net.Pipe()
	from, output := net.Pipe()
	all := map[string]wire.Method{}
	peer := wire.NewPeer(duplex{Conn: output, input: input}, wire.Config{Methods: all, ReadLimit: wire.MaxLine, CallLimit: wire.MaxLine})
	if methods != nil {
		maps.Copy(all, methods(peer))
	}
	all["echo"] = wire.Method{Handle: wire.Typed(func(_ context.Context, p echoParams) (string, error) {
		return p.Text, nil
	}, "text")}
	peer.Start(t.Context())
	t.Cleanup(func() {
		peer.Close()
		<-peer.Done()
	})
	return &remote{t: t, peer: peer, to: to, from: from, lines: bufio.NewReader(from)}
}

func only(name string, order wire.Order, handle func(context.Context) error) func(*wire.Peer) map[string]wire.Method {
	return func(*wire.Peer) map[string]wire.Method {
		action := wire.Action(func(ctx context.Context, _ wire.Empty) error { return handle(ctx) })
		return map[string]wire.Method{name: {Handle: action, Order: order}}
	}
}

func request(id int, method string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{"text":"hi"}}`+"\n", id, method)
}

func (r *remote) send(text string) {
	r.t.Helper()
	if _, err := io.WriteString(r.to, text); err != nil {
		r.t.Fatal(err)
	}
}

type message struct {
	ID     json.RawMessage `json:"id"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *wire.Error     `json:"error"`
}

func (r *remote) read() message {
	r.t.Helper()
	line, err := r.lines.ReadBytes('\n')
	if err != nil {
		r.t.Fatal(err)
	}
	var m message
	if err := json.Unmarshal(line, &m); err != nil {
		r.t.Fatalf("%s: %v", line, err)
	}
	return m
}

// skim reads messages without parsing them.
func (r *remote) skim(count int) {
	r.t.Helper()
	for i := range count {
		if _, err := r.lines.ReadBytes('\n'); err != nil {
			r.t.Fatalf("message %d of %d: %v", i+1, count, err)
		}
	}
}

// expect reads messages, each written as "ID=RESULT", "ID!CODE" or a notification's params.
func (r *remote) expect(want ...string) {
	r.t.Helper()
	var got []string
	for range want {
		switch m := r.read(); {
		case m.Error != nil:
			got = append(got, fmt.Sprintf("%s!%d", m.ID, m.Error.Code))
		case m.Result != nil:
			got = append(got, fmt.Sprintf("%s=%s", m.ID, m.Result))
		default:
			got = append(got, string(m.Params))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Fatalf("messages (-want +got):\n%s", diff)
	}
}

func (r *remote) expectEnd() {
	r.t.Helper()
	if rest, err := io.ReadAll(r.lines); err != nil || len(rest) > 0 {
		r.t.Fatalf("got %q, %v; want the end of the connection", rest, err)
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
