package forgejo

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/forgewatch/forgewatch/forge"
)

const (
	// workers is as many slots as background work gets on one host.
	workers = 2
	// batchBudget is how long a batch may go on starting inputs.
	batchBudget = time.Minute
)

// rotation moves the start of a batch past the inputs that the last unfinished
// one reached, so that a slow server does not always fail the same ones.
type rotation struct{ atomic.Int64 }

// serverWide are the failures that the next input would most likely meet too.
var serverWide = []forge.ErrorKind{forge.TimedOut, forge.RateLimited, forge.NoLogin}

// each reads the inputs one by one, as the API has no batches. A worker gives up
// after a server-wide failure: a hung server costs one timeout, while one input
// that hangs leaves the rest to the other worker.
func each[In, Out any](c *client, inputs []In, read func(In) (Out, error)) []forge.Result[Out] {
	results := make([]forge.Result[Out], len(inputs))
	first, deadline := int(c.rotation.Load()), time.Now().Add(batchBudget)
	var (
		taken   atomic.Int64
		group   sync.WaitGroup
		reasons [workers]error
	)
	for worker := range workers {
		group.Go(func() {
			for reasons[worker] == nil && time.Now().Before(deadline) {
				n := int(taken.Add(1)) - 1
				if n >= len(inputs) {
					return
				}
				i := (first + n) % len(inputs)
				value, err := read(inputs[i])
				results[i] = forge.Result[Out]{Value: value, Err: err}
				if err != nil && slices.Contains(serverWide, forge.AsError(err).Kind) {
					reasons[worker] = err
				}
			}
		})
	}
	group.Wait()

	if reached := int(taken.Load()); reached < len(inputs) {
		c.rotation.Add(int64(reached))
		var tooSlow error = &forge.Error{
			Kind: forge.TimedOut, Message: c.conn.Server().Host() + " is answering too slowly", Remedy: "forgewatch keeps trying",
		}
		for n := reached; n < len(inputs); n++ {
			results[(first+n)%len(inputs)].Err = cmp.Or(cmp.Or(reasons[:]...), tooSlow)
		}
	}
	return results
}
