package wire_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/forgewatch/forgewatch/rpc/internal/wire"
)

const echoHi = `"jsonrpc":"2.0","method":"echo","params":{"text":"hi"}`

var badLines = []struct {
	line, id string
	code     int
	says     string
}{
	{`hello`, "null", -32700, "not JSON"},
	{`{"jsonrpc":"2.0","id":1,"method":`, "null", -32700, "not JSON"},
	{`{"id":1,` + echoHi + `}{}`, "null", -32700, "one whole message"},
	{"\x00\xff", "null", -32700, "not JSON"},
	{strings.Repeat("[", 100_000), "null", -32700, "not JSON"},
	{`[]`, "null", -32600, "batches"},
	{`[{"id":1,` + echoHi + `}]`, "null", -32600, "batches"},
	{`null`, "null", -32600, "object"},
	{`42`, "null", -32600, "object"},
	{`{}`, "null", -32600, `"method"`},
	{`{"id":1.5,` + echoHi + `}`, "null", -32600, `"id"`},
	{`{"id":null,` + echoHi + `}`, "null", -32600, `"id"`},
	{`{"id":{},` + echoHi + `}`, "null", -32600, `"id"`},
	{`{"id":99999999999999999999,` + echoHi + `}`, "null", -32600, `"id"`},
	{`{"jsonrpc":"2.0","id":1,"method":7}`, "1", -32600, `"method"`},
	{`{"jsonrpc":"2.0","id":1,"Method":"echo"}`, "1", -32600, `"method"`},
	{`{"jsonrpc":"1.0","id":"a","method":"echo"}`, `"a"`, -32600, `"jsonrpc"`},
	{`{"id":1,"result":1,` + echoHi + `}`, "1", -32600, "either"},
	{`{"jsonrpc":"2.0","id":1,"error":"no"}`, "null", -32600, "a code and a message"},
	{`{"jsonrpc":"2.0","id":1,"method":"nope"}`, "1", -32601, `"nope"`},
	{`{"jsonrpc":"2.0","id":1,"method":"echo"}`, "1", -32602, `"text" is required`},
	{`{"jsonrpc":"2.0","id":1,"method":"echo","params":null}`, "1", -32602, `"text" is required`},
	{`{"jsonrpc":"2.0","id":1,"method":"echo","params":{"text":null}}`, "1", -32602, `"text" is required`},
	{`{"jsonrpc":"2.0","id":1,"method":"echo","params":["hi"]}`, "1", -32602, "object"},
	{`{"jsonrpc":"2.0","id":1,"method":"echo","params":{"text":1}}`, "1", -32602, `"text": expected a string, got number`},
	{`{"jsonrpc":"2.0","id":1,"method":"echo","params":{"text":"","list":"a"}}`, "1", -32602, `"list": expected a list`},
}

func TestBadInputGetsItsErrorAndTheConnectionLives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		for _, bad := range badLines {
			r.send(bad.line + "\n")
			got := r.read()
			if got.Error == nil || string(got.ID) != bad.id || got.Error.Code != bad.code || !strings.Contains(got.Error.Message, bad.says) {
				t.Errorf("%.80s: got id %s, %+v; want id %s, code %d and %q", bad.line, got.ID, got.Error, bad.id, bad.code, bad.says)
			}
			r.send(request(2, "echo"))
			r.expect(`2="hi"`)
		}
	})
}

func TestLinesAsPeopleWriteThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		r.send("\uFEFF" + `{"id":0,` + echoHi + "}\r\n\r\n \t\n")
		r.send(`  {"id":-1,` + echoHi + "}  \n")
		r.send(`{"id":"",`)
		r.send(echoHi + "}\n")
		r.send(`{"id":9007199254740993,` + echoHi + "}")
		r.to.Close()
		r.expect(`0="hi"`, `-1="hi"`, `""="hi"`, `9007199254740993="hi"`)
		r.expectEnd()
	})
}

func TestNotificationsAndStrayRepliesGetNoAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		r.send(`{` + echoHi + `}
			{"jsonrpc":"2.0","method":"nope"}
			{"jsonrpc":"2.0","method":"echo"}
			{"jsonrpc":"2.0","id":77,"result":{}}
			{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}`)
		r.to.Close()
		r.expectEnd()
	})
}

func TestLineLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		line := `{"id":1,` + echoHi + `}`
		longest := line + strings.Repeat(" ", wire.MaxLine-len(line))
		r.send(longest + "\r\n")
		r.expect(`1="hi"`)
		r.send(longest + " \n")
		r.expect("null!-32600")

		// The refusal comes once, and does not wait for the end of the line.
		r.send(strings.Repeat("x", 2*wire.MaxLine))
		r.expect("null!-32600")
		r.send(strings.Repeat("x", 2*wire.MaxLine) + line + "\n" + request(2, "echo"))
		r.expect(`2="hi"`)
	})
}

func TestOversizedCallFailsBeforeItIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		err := r.peer.Call(t.Context(), "big", strings.Repeat("x", wire.MaxLine), nil)
		if refusal, ok := errors.AsType[*wire.Error](err); !ok || refusal.Code != -32600 {
			t.Fatalf("got %v, want -32600", err)
		}
		r.to.Close()
		r.expectEnd()
	})
}

func FuzzAnyInputLeavesTheConnectionUsable(f *testing.F) {
	for _, bad := range badLines {
		f.Add(bad.line)
	}
	f.Fuzz(func(t *testing.T, input string) {
		synctest.Test(t, func(t *testing.T) {
			const id = 73519
			r := connect(t, nil)
			r.send(input + "\n" + request(id, "echo"))
			for m := r.read(); string(m.ID) != strconv.Itoa(id); m = r.read() {
				if (m.Error == nil) == (m.Result == nil) {
					t.Fatalf("got %+v, want a result or an error", m)
				}
			}
		})
	})
}
