package wire_test

import (
	"context"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/forgewatch/forgewatch/rpc/internal/wire"
)

func TestLatestNotificationReplacesAQueuedOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		r.peer.Notify("n", "being written")
		synctest.Wait()
		r.peer.NotifyLatest("a", "n", "a1")
		r.peer.NotifyLatest("b", "n", "b1")
		r.peer.Notify("n", "plain")
		r.peer.Notify("n", "plain")
		for range 20 {
			r.peer.NotifyLatest("a", "n", strings.Repeat("x", 1<<20))
		}
		r.peer.NotifyLatest("a", "n", "a2")
		r.expect(`"being written"`, `"b1"`, `"plain"`, `"plain"`, `"a2"`)
	})
}

func TestSnapshotNeverFollowsANewerNotification(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, func(p *wire.Peer) map[string]wire.Method {
			return only("watch", wire.Snapshot, func(ctx context.Context) error {
				p.NotifyLatest("a", "n", "newer")
				return nap(ctx)
			})(p)
		})
		r.send(request(1, "watch"))
		r.expect(`1={}`, `"newer"`)
	})
}

func TestClientThatOverflowsItsQueueIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		for range 12 {
			r.peer.Notify("n", strings.Repeat("x", 1<<20))
		}
		synctest.Wait()
		if !closed(r.peer.Done()) {
			t.Error("the connection is still open")
		}
	})
}

// mebibytes has the method "big", whose reply is that long, and counts its calls.
func mebibytes(size int, order wire.Order, calls *atomic.Int32) func(*wire.Peer) map[string]wire.Method {
	return func(*wire.Peer) map[string]wire.Method {
		return map[string]wire.Method{"big": {Order: order, Handle: wire.Typed(func(context.Context, wire.Empty) (string, error) {
			calls.Add(1)
			return strings.Repeat("x", size<<20), nil
		})}}
	}
}

func TestRepliesWaitForASlowReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		r := connect(t, mebibytes(9, wire.InTurn, &calls))
		r.send(strings.Repeat(request(1, "big"), 3))
		synctest.Wait()
		if calls.Load() != 2 {
			t.Errorf("%d replies were made; want one being written and one behind it", calls.Load())
		}
		r.peer.Notify("n", "not too many")
		r.skim(4)
	})
}

func TestLatestStateAndCallsAreNeverTooMany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const each = 12
		r := connect(t, nil)
		text := strings.Repeat("x", wire.MaxLine-100)
		for key := range each {
			r.peer.NotifyLatest(strconv.Itoa(key), "n", text)
			go func() { _ = r.peer.Call(t.Context(), "c", text, nil) }()
		}
		synctest.Wait()
		r.skim(2 * each)
	})
}

func TestFloodThatIsNeverReadIsHeldUpAndDropped(t *testing.T) {
	longID := `{"id":"` + strings.Repeat("x", 256<<10) + `"`
	for name, line := range map[string]string{
		"requests":  longID + `,"jsonrpc":"2.0","method":"big"}` + "\n",
		"bad lines": longID + "}\n",
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := connect(t, mebibytes(1, wire.Slow, new(atomic.Int32)))
				for sent := 0; sent < 32<<20; sent += len(line) {
					if _, err := io.WriteString(r.to, line); err != nil {
						<-r.peer.Done()
						return
					}
				}
				t.Error("the peer read on and on")
			})
		})
	}
}

func TestClientThatStopsReadingIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		r.peer.Notify("n", "unread")
		time.Sleep(9 * time.Second)
		if closed(r.peer.Done()) {
			t.Error("dropped before the write deadline")
		}
		time.Sleep(2 * time.Second)
		if !closed(r.peer.Done()) {
			t.Error("not dropped after the write deadline")
		}
	})
}

func TestShutdownGivesUpOnAClientThatDoesNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := connect(t, nil)
		r.peer.Notify("n", "unread")
		start := time.Now()
		r.peer.Shutdown()
		if waited := time.Since(start); waited != time.Second {
			t.Errorf("waited %v on the fake clock, want 1s", waited)
		}
	})
}
