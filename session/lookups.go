package session

import (
	"context"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/schedule"
	"github.com/forgewatch/forgewatch/target/checkout"
)

const checkoutTimeout = 10 * time.Second

// lookups are the four things that views follow. Each key is looked up once,
// however many views follow it.
type lookups struct {
	checkouts *schedule.Table[string, checkout.Checkout, *view]
	branches  *schedule.Table[forge.Branch, []forge.Ref, *view]
	statuses  *schedule.Table[forge.Ref, forge.Status, *view]
	// Comments go into the ledger as they arrive, and are not cached.
	comments *schedule.Table[forge.Ref, struct{}, *view]
}

func (s *Service) newLookups() lookups {
	return lookups{
		checkouts: schedule.NewTable[string, checkout.Checkout, *view](&s.marks,
			schedule.Rules[string]{Group: func(string) string { return "" }, MaxBatch: 10}),
		branches: schedule.NewTable[forge.Branch, []forge.Ref, *view](&s.marks, serverRules(s, branchServer, 100, false)),
		statuses: schedule.NewTable[forge.Ref, forge.Status, *view](&s.marks, serverRules(s, refServer, 100, false)),
		comments: schedule.NewTable[forge.Ref, struct{}, *view](&s.marks, serverRules(s, refServer, 10, true)),
	}
}

func refServer(ref forge.Ref) forge.Server          { return ref.Repo.Server }
func branchServer(branch forge.Branch) forge.Server { return branch.Head.Server }

func serverRules[K any](s *Service, server func(K) forge.Server, maxBatch int, keepOvertaken bool) schedule.Rules[K] {
	return schedule.Rules[K]{
		Group:         func(key K) string { return server(key).Kind.Name + " " + server(key).URL },
		Quota:         func(key K) forge.Quota { return s.forges.Quota(server(key)) },
		MaxBatch:      maxBatch,
		KeepOvertaken: keepOvertaken,
	}
}

func (l lookups) prune(v *view) {
	l.checkouts.Prune(v)
	l.branches.Prune(v)
	l.statuses.Prune(v)
	l.comments.Prune(v)
}

func (l lookups) busy() bool { return l.branches.Busy() || l.statuses.Busy() || l.comments.Busy() }

// startLookups starts those that are due, and returns when more will be.
func (s *Service) startLookups(now time.Time) time.Time {
	return schedule.Earliest(
		start(s, s.lookups.checkouts, now, s.readCheckouts),
		start(s, s.lookups.branches, now, func(ctx context.Context, batch *schedule.Batch[forge.Branch]) []forge.Result[[]forge.Ref] {
			return askForge(ctx, s, branchServer(batch.Keys[0]), batch.Keys, forge.Client.OpenRequests)
		}),
		start(s, s.lookups.statuses, now, func(ctx context.Context, batch *schedule.Batch[forge.Ref]) []forge.Result[forge.Status] {
			return askForge(ctx, s, refServer(batch.Keys[0]), batch.Keys, forge.Client.Statuses)
		}),
		start(s, s.lookups.comments, now, s.readComments),
	)
}

// start gives each of a table's due batches to a worker.
func start[K comparable, V any](
	s *Service, table *schedule.Table[K, V, *view], now time.Time,
	fetch func(context.Context, *schedule.Batch[K]) []forge.Result[V],
) time.Time {
	for _, batch := range table.Take(now) {
		ctx, cancel := context.WithCancel(s.running)
		if batch.Cancel = cancel; batch.Urgent {
			ctx = forge.Urgent(ctx)
		}
		go func() {
			defer cancel()
			results := fetch(ctx, batch)
			_ = s.do(func() {
				for _, v := range table.Finish(batch, results, wallClock()) {
					s.touch(v)
				}
			})
		}()
	}
	return table.Next()
}

func askForge[K, V any](
	ctx context.Context, s *Service, server forge.Server, keys []K,
	method func(forge.Client, context.Context, []K) []forge.Result[V],
) []forge.Result[V] {
	client, err := s.forges.Client(server)
	if err != nil {
		return forge.FailAll[V](len(keys), err)
	}
	results := method(client, ctx, keys)
	for _, result := range results {
		if result.Err != nil && ctx.Err() == nil {
			s.log.Warn("lookup failed", "server", server.URL, "error", oneLine(result.Err.Error(), maxNoticeText))
			break
		}
	}
	return results
}

func (s *Service) readCheckouts(ctx context.Context, batch *schedule.Batch[string]) []forge.Result[checkout.Checkout] {
	results := make([]forge.Result[checkout.Checkout], len(batch.Keys))
	for i, directory := range batch.Keys {
		ctx, cancel := context.WithTimeout(ctx, checkoutTimeout)
		results[i].Value, results[i].Err = s.readCheckout(ctx, directory)
		cancel()
	}
	return results
}
