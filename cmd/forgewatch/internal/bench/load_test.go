//go:build realprograms && linux

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/rpc"
)

// BenchmarkMemory is the daemon's memory with 50 sessions of one pull request each.
func BenchmarkMemory(b *testing.B) {
	r := newRig(b, object{"pollSeconds": 1}).load(size(50, 2), 1)
	for range size(10, 1) {
		r.poll()
	}
	r.reportMemory()
	r.profile("50")
}

// BenchmarkScale compares daemons with 100 and 1,000 sessions of two pull requests each, side by side.
func BenchmarkScale(b *testing.B) {
	settings := object{"pollSeconds": size(6, 1)}
	small, large := newRig(b, settings).load(size(100, 1), 2), newRig(b, settings).load(size(1000, 10), 2)
	rigs := []*rig{small, large}

	// The sum over several polls has its share of garbage collections, which a median would leave out.
	var cpu [2]time.Duration
	var polled [2]int64
	mark := func() {
		for i, r := range rigs {
			r.awaitRest()
			cpu[i], polled[i] = r.daemon.cpu()-cpu[i], r.forge.polled.Load()-polled[i]
		}
	}
	large.poll()
	mark()
	for range size(5, 1) {
		large.awaitPoll()
	}
	small.awaitPoll()
	mark()
	for i, r := range rigs {
		cpu[i] = cpu[i] * time.Duration(len(r.prs)) / time.Duration(polled[i])
	}
	report(b, milliseconds(cpu[0]), "cpu-ms/poll-100")
	report(b, milliseconds(cpu[1]), "cpu-ms/poll-1000")
	report(b, ratio(cpu[1], cpu[0]), "cpu-growth")

	watches := []func() time.Duration{small.watcher(), large.watcher()}
	var latencies [2][]time.Duration
	goal := large.forge.polled.Load() + int64(len(large.prs))
	for ; len(latencies[0]) == 0 || large.forge.polled.Load() < goal; time.Sleep(2 * time.Millisecond) {
		if len(latencies[0]) > int(patience/time.Millisecond) {
			b.Fatal("the polls have stopped")
		}
		first := len(latencies[0]) % 2 // The call after a sleep is the slower one.
		for _, i := range []int{first, 1 - first} {
			latencies[i] = append(latencies[i], watches[i]())
		}
	}
	for i, name := range []string{"100", "1000"} {
		report(b, milliseconds(median(latencies[i])), "watch-ms-"+name)
		report(b, milliseconds(quantile(latencies[i], 0.99)), "watch-p99-ms-"+name)
	}
	report(b, ratio(median(latencies[1]), median(latencies[0])), "watch-growth")

	large.reportMemory()
	for _, r := range rigs {
		r.profile(fmt.Sprint(len(r.prs) / 2))
	}
}

// watcher returns a function that times one watch of one session.
func (r *rig) watcher() func() time.Duration {
	client := r.dial(rpc.InitializeParams{Client: "bench"}, rpc.Handlers{})
	key := sessionID(0)
	params := rpc.WatchParams{ClientID: "bench", Keys: []string{key}, Visible: rpc.Visible{key}, Directory: r.checkout(0)}
	return func() time.Duration {
		start := time.Now()
		result, err := client.Watch(r.b.Context(), params)
		took := time.Since(start)
		if err != nil || result.Statuses[key].Footer.Text == "" {
			r.b.Fatalf("watch gave %+v, %v", result, err)
		}
		return took
	}
}

func (r *rig) reportMemory() {
	report(r.b, r.daemon.mebibytes("VmRSS"), "resident-MiB")
	report(r.b, r.daemon.mebibytes("VmHWM"), "peak-MiB")
	report(r.b, r.daemon.mebibytes("RssAnon"), "anonymous-MiB")
}
