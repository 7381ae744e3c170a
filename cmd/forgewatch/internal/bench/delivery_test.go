//go:build realprograms && linux

package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge/forgetest"
)

// BenchmarkDelivery times a comment's way to the host. Each session gets one at
// another phase of the poll; the first, just after a poll, has the longest wait.
func BenchmarkDelivery(b *testing.B) {
	const phases, poll = 10, 2 * time.Second
	rounds := size(3, 1)
	r := newRig(b, object{"pollSeconds": poll.Seconds(), "quietSeconds": 0, "maxWakes": rounds}).load(phases, 1)
	var waits []time.Duration
	for round := range rounds {
		r.awaitRest()
		r.awaitPoll()
		text := fmt.Sprintf("Please add test %d.", round)
		written := map[string]time.Time{}
		for i, pr := range r.prs {
			written[sessionID(i)] = time.Now()
			pr.Comment(forgetest.Writer, text)
			time.Sleep(poll / phases)
		}
		for len(written) > 0 {
			select {
			case d := <-r.host.deliveries:
				at, awaited := written[d.SessionID]
				if !awaited || !strings.Contains(d.Text, text) {
					b.Fatalf("%s was sent %q", d.SessionID, d.Text)
				}
				waits = append(waits, d.at.Sub(at))
				delete(written, d.SessionID)
			case <-time.After(patience):
				b.Fatalf("%d comments were not delivered", len(written))
			}
		}
	}
	report(b, slices.Max(waits).Seconds(), "worst-s")
	report(b, (slices.Max(waits) - poll).Seconds(), "worst-s-past-poll")
}
