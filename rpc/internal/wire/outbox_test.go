package wire_test

import (
	"context"
	"strings"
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
