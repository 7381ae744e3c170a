package wire_test

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/forgewatch/forgewatch/rpc/internal/wire"
)

func nap(context.Context) error {
	time.Sleep(time.Minute)
	return nil
}

func untilCancelled(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestOnlySlowRequestsAreOvertaken(t *testing.T) {
	for order, want := range map[wire.Order][]string{
		wire.InTurn:   {`1={}`, `2="hi"`},
		wire.Snapshot: {`1={}`, `2="hi"`},
		wire.Slow:     {`2="hi"`, `1={}`},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := connect(t, only("nap", order, nap))
			r.send(request(1, "nap") + request(2, "echo"))
			r.to.Close()
			r.expect(want...)
			r.expectEnd()
		})
	}
}

func TestSlowRequestWaitsForItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, func(p *wire.Peer) map[string]wire.Method {
			methods := only("nap", wire.InTurn, nap)(p)
			methods["slow"] = only("slow", wire.Slow, func(context.Context) error { return nil })(p)["slow"]
			return methods
		})
		r.send(request(1, "nap") + request(2, "slow"))
		r.expect(`1={}`, `2={}`)
	})
}

func TestSlowRequestsAreBoundedAndHoldUpNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var begun atomic.Int32
		r := connect(t, only("nap", wire.Slow, func(ctx context.Context) error {
			begun.Add(1)
			return nap(ctx)
		}))
		r.send(strings.Repeat(request(1, "nap"), 40) + request(2, "echo"))
		r.expect(`2="hi"`)
		synctest.Wait()
		if got := begun.Load(); got != 16 {
			t.Errorf("%d began at once, want 16", got)
		}
		for range 40 {
			r.expect(`1={}`)
		}
	})
}

func TestFloodIsSlowedAndAnsweredInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const flood = 40
		r := connect(t, only("nap", wire.InTurn, nap))
		r.send(request(0, "nap"))
		var sent atomic.Int32
		go func() {
			for id := range flood {
				line := strings.Replace(request(id, "echo"), `"text"`, `"pad":"`+strings.Repeat("x", 256<<10)+`","text"`, 1)
				if _, err := io.WriteString(r.to, line); err == nil {
					sent.Add(1)
				}
			}
		}()
		synctest.Wait()
		if sent.Load() == flood {
			t.Error("the peer read the whole flood while its handler was busy")
		}
		r.expect(`0={}`)
		for id := range flood {
			r.expect(strconv.Itoa(id) + `="hi"`)
		}
	})
}

func TestPanicIsAnInternalError(t *testing.T) {
	for _, order := range []wire.Order{wire.InTurn, wire.Snapshot, wire.Slow} {
		synctest.Test(t, func(t *testing.T) {
			r := connect(t, only("boom", order, func(context.Context) error { panic("boom") }))
			r.send(request(1, "boom"))
			r.expect("1!-32603")
			r.send(request(2, "echo"))
			r.expect(`2="hi"`)
		})
	}
}

func TestHandlerCallsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, func(p *wire.Peer) map[string]wire.Method {
			return map[string]wire.Method{"ask": {Handle: wire.Typed(func(ctx context.Context, _ wire.Empty) (answer string, err error) {
				err = p.Call(ctx, "question", nil, &answer)
				return answer, err
			})}}
		})
		r.send(request(1, "ask"))
		id := string(r.read().ID)
		// A refusal with a null ID must not be taken for the answer to call 0.
		r.send(`{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":"no"}}` + "\n")
		r.send(request(2, "echo") + `{"jsonrpc":"2.0","id":` + id + `,"result":"yes"}` + "\n")
		r.expect(`1="yes"`, `2="hi"`)

		r.send(request(3, "ask"))
		r.read()
		r.to.Close()
		r.expect("3!-32000")
		if err := r.peer.Call(t.Context(), "question", nil, nil); !errors.Is(err, wire.ErrClosed) {
			t.Errorf("got %v, want ErrClosed", err)
		}
	})
}

func TestRequestsOfAClientThatLeftAreStillHandled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handled := 0
		r := connect(t, only("count", wire.InTurn, func(ctx context.Context) error {
			time.Sleep(time.Second)
			if ctx.Err() == nil {
				handled++
			}
			return nil
		}))
		r.send(strings.Repeat(request(1, "count"), 3))
		r.to.Close()
		r.from.Close()
		<-r.peer.Done()
		if handled != 3 {
			t.Errorf("handled %d requests, want 3", handled)
		}
	})
}

func TestShutdownCancelsHandlersAndFlushesReplies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, only("wait", wire.Slow, untilCancelled))
		r.send(request(1, "wait") + request(2, "echo"))
		synctest.Wait()
		go r.peer.Shutdown()
		synctest.Wait()
		r.expect(`2="hi"`, "1!-32000")
		r.expectEnd()
	})
}
