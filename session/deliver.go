package session

import (
	"context"
	"slices"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/schedule"
)

const (
	// freshEnough is how old a reading may be for a message to rest on it.
	freshEnough = 5 * time.Second
	// recheckPatience is how long a due message waits for a fresher reading.
	recheckPatience = 10 * time.Second
	deliverTimeout  = 30 * time.Second
)

// Delivery is a message for a host to queue. A repeated ID has the same text.
type Delivery struct {
	SessionID, ID, Text, Summary string
	// Resume asks the host to start a turn.
	Resume bool
}

// deliveryWork is the state of one session's next attempt.
type deliveryWork struct {
	// recheckUntil is set while something is due, and its pull requests are read again.
	recheckUntil time.Time
	recheckBegan schedule.Mark
	// running says that a worker is at it, and calling that it has handed the host the message.
	running, calling bool
	offer            offer
	// joined is the ID of the message, if it was last claimed for a turn that a person started.
	joined string
	// accepted says that the host has the frozen message, but that is not stored yet.
	accepted bool
	// notBefore puts off the attempt, where the outbox itself cannot.
	notBefore time.Time
	// unanswered counts the claims that were to wake, since one was last acknowledged.
	unanswered int
	// counting is how many wakes are being added to task files, whose cap may park the session.
	counting int
	// problem is why the last attempt failed.
	problem string
}

// planDelivery sees whether a message is due, and if so asks for a fresh
// reading, so that what has become obsolete is left out.
func (r *round) planDelivery() {
	c, work := r.c, &r.c.delivery
	if work.accepted && r.canWrite() {
		r.recordDelivered(r.v)
	}
	due := r.dueItems()
	if work.offer.open = len(due) > 0 && r.pulled() && signature(due) == work.offer.checked; work.offer.open {
		r.ring(due)
	}
	if len(due) == 0 || work.offer.open {
		work.recheckUntil = time.Time{}
		return
	}
	if work.recheckUntil.IsZero() {
		work.recheckUntil, work.recheckBegan = r.now.Add(recheckPatience), r.marks.Next()
	}
	mark := work.recheckBegan
	// What is waiting may yet join: it can fall due meanwhile, or the frozen message be withdrawn.
	for _, item := range slices.Concat(due, c.outbox.Waiting) {
		switch t := c.target(item.Request); {
		case t == nil:
		case r.now.Sub(t.commentsRead) > freshEnough:
			t.rereadStatus, t.rereadComments = mark, max(t.rereadComments, mark)
		case r.now.Sub(r.lookups.statuses.Peek(t.ref).Finished) > freshEnough:
			t.rereadStatus = mark
		}
	}
}

// dueItems returns what an attempt made now would be about.
func (r *round) dueItems() []feedback.Item {
	c, work := r.c, &r.c.delivery
	if r.host == nil && !c.Pulls || c.Closed || work.running || work.accepted || work.counting > 0 || !r.canWrite() {
		return nil
	}
	if retry := later(work.notBefore, c.outbox.Message.NextAttempt); retry.After(r.now) {
		r.wakeAt(retry)
		return nil
	}
	due, next := c.dueNow(r.settings, r.now)
	r.wakeAt(next)
	return due
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (r *round) reviewDelivery() {
	work := &r.c.delivery
	if work.recheckUntil.IsZero() {
		return
	}
	if (r.pending || r.commentsPending) && work.recheckUntil.After(r.now) {
		r.wakeAt(work.recheckUntil)
		return
	}
	due, _ := r.c.dueNow(r.settings, r.now)
	work.recheckUntil, work.running = time.Time{}, true
	s, v, c := r.Service, r.v, r.c
	failures, gate := r.failuresIn(due), r.settings.gate()
	if r.pulled() {
		go func() { s.prepareOffer(v, c, signature(due), s.readJobs(failures, gate)) }()
		return
	}
	client, host := r.host, r.host.host
	s.deliveries.Go(func() { s.deliver(client, host, v, c, s.readJobs(failures, gate)) })
}

// deliver is a worker that makes one attempt.
func (s *Service) deliver(client *Client, host Host, v *view, c *conversation, jobs map[itemKey][]feedback.JobReport) {
	var delivery Delivery
	seen, err := s.describe(s.running, host, v, c)
	if seen != nil && err == nil {
		_ = s.do(func() {
			if v.conversation == c && c.kept() && !s.stopping() && !c.Closed {
				delivery = s.prepareDelivery(v, attempt{jobs: jobs}, wallClock())
				c.delivery.calling = delivery.ID != ""
			}
		})
	}
	if delivery.ID != "" {
		ctx, cancel := context.WithTimeout(s.alive, deliverTimeout)
		err = host.Deliver(ctx, delivery)
		cancel()
	}
	_ = s.do(func() {
		c.delivery.running, c.delivery.calling, c.delivery.problem = false, false, ""
		s.touch(v)
		switch {
		case v.conversation != c, s.hostLeft(client, err), err != nil && s.stopping():
		case err != nil:
			s.recordFailure(v, err)
		case seen == nil:
			if s.forgetSession(v) != nil {
				c.delivery.notBefore = wallClock().Add(storeRetry)
			}
		case delivery.ID != "":
			s.accept(v, delivery.Resume)
		}
	})
}
