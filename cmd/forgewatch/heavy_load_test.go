//go:build unix

package main

import (
	"flag"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/rpc"
)

var crowdSize = flag.Int("crowd", 25, "sessions in TestLongRepliesReachEveryReader, which has twice as many pull requests and comments")

func TestHundredConnectionsWatchAndCall(t *testing.T) {
	const connections = 100
	d := newDesk(t)
	d.run("forgewatch", "sessions")
	host := d.host(rpc.Handlers{})
	pr := d.repo.Open(forgetest.Proposal{Number: 7, Branch: "retry"})
	d.open(host, "ses_a", pr.URL())

	var told atomic.Int32
	var calls sync.WaitGroup
	for i := range connections {
		tell := sync.OnceFunc(func() { told.Add(1) })
		client := d.dial(rpc.InitializeParams{}, rpc.Handlers{Status: func(change rpc.StatusChanged) {
			if strings.Contains(change.Snapshot.Footer.Text, "CI failed") {
				tell()
			}
		}})
		calls.Go(func() {
			for range 5 {
				if _, err := client.Watch(t.Context(), rpc.WatchParams{ClientID: fmt.Sprint(i), Keys: []string{"ses_a"}}); err != nil {
					t.Error(err)
				}
				if sessions, err := client.WatchSessions(t.Context()); len(sessions) != 1 {
					t.Errorf("got %v, %v; want one session", sessions, err)
				}
			}
		})
	}
	calls.Wait()
	pr.Check(forgetest.Check{Workflow: "CI", Name: "lint", State: forge.CheckFailed})
	d.refresh(host, "ses_a")
	d.until("every connection to hear of it", func() bool { return told.Load() == connections })
}

func TestDaemonOutlastsRunningOutOfDescriptors(t *testing.T) {
	const descriptors = 64
	d := newDesk(t)
	serve := d.command("sh", "-c", `ulimit -n "$0" && exec "$1" serve`, fmt.Sprint(descriptors), d.command("forgewatch").Path)
	d.check(serve.Start())
	go func() { _ = serve.Wait() }()
	d.until("the daemon", func() bool { return strings.Contains(d.log(), "INFO serving") })
	host := d.host(rpc.Handlers{})
	pr := d.repo.Open(forgetest.Proposal{Number: 7, Branch: "retry"})

	var crowd []net.Conn
	for range descriptors {
		conn, err := rpc.Dialer{Paths: d.paths, NoStart: true}.DialSocket(t.Context())
		d.check(err)
		crowd = append(crowd, conn)
	}
	d.until("the complaint", func() bool { return strings.Contains(d.log(), "cannot accept") })
	d.open(host, "ses_a", pr.URL())

	for _, conn := range crowd {
		d.check(conn.Close())
	}
	if list := d.run("forgewatch", "sessions"); !strings.Contains(list, "ses_a") {
		t.Errorf("the session was lost:\n%s", list)
	}
	d.until("a lookup", func() bool { return d.refresh(host, "ses_a").Requests[0].State == "open" })
	d.started(1)
}

func TestLongRepliesReachEveryReader(t *testing.T) {
	d := newDesk(t)
	d.run("forgewatch", "sessions")
	host := d.host(rpc.Handlers{})
	count := *crowdSize
	d.forge.SetQuota(1_000_000, patience)

	busy := d.repo.Open(forgetest.Proposal{Number: 2*count + 1, Branch: "busy"})
	d.open(host, "ses_busy", busy.URL())
	d.refresh(host, "ses_busy")
	for i := range 2 * count {
		busy.Comment(forgetest.Stranger, fmt.Sprintf("Remark %d. %s", i, strings.Repeat("And so on. ", 500)))
	}
	d.until("the comments", func() bool { return d.refresh(host, "ses_busy").Held == 2*count })

	var keys []string
	for i := range count {
		var urls []string
		for _, number := range []int{2*i + 1, 2*i + 2} {
			urls = append(urls, d.repo.Open(forgetest.Proposal{Number: number, Title: "Retry uploads", Branch: fmt.Sprint("b", number)}).URL())
		}
		keys = append(keys, fmt.Sprintf("ses_%04d", i))
		d.open(host, keys[i], urls...)
	}
	d.until("the statuses", func() bool {
		watched, err := host.Watch(t.Context(), rpc.WatchParams{ClientID: "test", Keys: keys})
		d.check(err)
		for _, snapshot := range watched.Statuses {
			if snapshot.Loading {
				return false
			}
		}
		return len(watched.Statuses) == count
	})

	// With -crowd 1000, this asks for more at once than the daemon will queue.
	const rounds = 8
	var calls sync.WaitGroup
	for range rounds {
		calls.Go(func() {
			if entries, err := host.Inbox(t.Context(), ""); len(entries) != 2*count {
				t.Errorf("got %d entries, %v", len(entries), err)
			}
		})
	}
	calls.Wait()
	for _, tt := range []struct {
		args []string
		each string
		want int
	}{
		{[]string{"sessions"}, "ses_", count + 1},
		{[]string{"inbox", "--json"}, "Remark ", 2 * count},
		{[]string{"why", busy.URL(), "--json"}, "Remark ", 2 * count},
	} {
		if got := strings.Count(d.run("forgewatch", tt.args...), tt.each); got != tt.want {
			t.Errorf("%q shows %d, want %d", tt.args, got, tt.want)
		}
	}
}
