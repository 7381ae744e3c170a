package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/store"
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
	running      bool
	// accepted says that the host has the frozen message, but that is not stored yet.
	accepted bool
	// notBefore puts off the attempt, where the outbox itself cannot.
	notBefore time.Time
}

// planDelivery sees whether a message is due, and if so asks for a fresh
// reading, so that what has become obsolete is left out.
func (r *round) planDelivery() {
	c, work := r.c, &r.c.delivery
	if work.accepted && r.canWrite() {
		r.recordDelivered(r.v)
	}
	due := r.dueItems()
	if len(due) == 0 {
		work.recheckUntil = time.Time{}
		return
	}
	if !work.recheckUntil.IsZero() {
		return
	}
	work.recheckUntil = r.now.Add(recheckPatience)
	mark := r.marks.Next()
	for _, item := range due {
		if t := c.target(item.Request); t != nil && r.now.Sub(t.commentsRead) > freshEnough {
			t.rereadStatus, t.rereadComments = mark, mark
		}
	}
}

// dueItems returns what an attempt made now would be about.
func (r *round) dueItems() []feedback.Item {
	c, work := r.c, &r.c.delivery
	if r.host == nil || c.Closed || work.running || work.accepted || !r.canWrite() {
		return nil
	}
	if retry := later(work.notBefore, c.outbox.Message.NextAttempt); retry.After(r.now) {
		r.wakeAt(retry)
		return nil
	}
	if c.outbox.Message.ID != "" {
		return c.outbox.Carried
	}
	due, next := feedback.Due(c.outbox.Waiting, r.settings.Quiet, r.now)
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
	work.recheckUntil, work.running = time.Time{}, true
	s, client, host, v, c := r.Service, r.host, r.host.host, r.v, r.c
	s.deliveries.Go(func() { s.deliver(client, host, v, c) })
}

// deliver is a worker that makes one attempt.
func (s *Service) deliver(client *Client, host Host, v *view, c *conversation) {
	var delivery Delivery
	seen, err := s.describe(s.running, host, v, c)
	if seen != nil && err == nil {
		_ = s.do(func() {
			if v.conversation == c && c.kept() && !s.stopping() && !c.Closed {
				delivery = s.prepareDelivery(v, wallClock())
			}
		})
	}
	if delivery.ID != "" {
		ctx, cancel := context.WithTimeout(s.alive, deliverTimeout)
		err = host.Deliver(ctx, delivery)
		cancel()
	}
	_ = s.do(func() {
		c.delivery.running = false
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
			c.delivery.accepted = true
			s.notify(v, Notice{Title: "Sent to the agent", Message: delivery.Summary, Variant: "success"})
			s.recordDelivered(v)
		}
	})
}

func (s *Service) recordDelivered(v *view) {
	c := v.conversation
	err := s.commit(v, func(tx *store.Tx) error {
		for _, item := range c.outbox.Carried {
			reason := item.Reason
			if item.State != feedback.Waiting {
				reason = "it was on its way when it became obsolete"
			}
			tx.PutItems(c.ID, item.Becomes(feedback.Sent, reason, wallClock()))
		}
		tx.DeleteMessage(c.ID)
		return nil
	})
	c.delivery.accepted = err != nil
}

func (s *Service) recordFailure(v *view, failure error) {
	c, retry := v.conversation, s.settingsOf(v).Retry
	c.delivery.notBefore = wallClock().Add(retry)
	cause := oneLine(failure.Error(), maxNoticeText/2)
	if message := c.outbox.Message; message.ID != "" {
		message.NextAttempt, message.LastError = c.delivery.notBefore, cause
		_ = s.commit(v, func(tx *store.Tx) error { // Unstored, the wait only ends with a restart.
			tx.PutMessage(c.ID, message)
			return nil
		})
	}
	s.notify(v, Notice{
		Title: "Feedback was not delivered", Variant: "error",
		Message: fmt.Sprintf("%s. forgewatch tries again in %s.", cause, retry),
	})
}

// prepareDelivery returns the message to send now, frozen under its ID, or
// nothing. A frozen message is repeated unless part of it is obsolete.
func (s *Service) prepareDelivery(v *view, now time.Time) Delivery {
	c, settings := v.conversation, s.settingsOf(v)
	stands := func(item feedback.Item) bool { return item.State == feedback.Waiting && settings.sends(item.Kind) }
	intact := c.outbox.Message.ID != "" && !slices.ContainsFunc(c.outbox.Carried, func(item feedback.Item) bool { return !stands(item) })
	if !intact && s.freeze(v, settings, now) != nil {
		return Delivery{}
	}
	message := c.outbox.Message
	return Delivery{SessionID: c.ID, ID: message.ID, Text: message.Text, Summary: message.Summary, Resume: settings.ResumeSession}
}

// freeze withdraws the session's message, if it has one, and composes the next from what is due.
func (s *Service) freeze(v *view, settings Settings, now time.Time) error {
	c := v.conversation
	items := slices.Concat(c.outbox.Carried, c.outbox.Waiting)
	for i, item := range items {
		item.Ripe, item.Message = item.Ripe || item.Message != "", ""
		if item.State == feedback.Waiting && !settings.sends(item.Kind) {
			item = item.Becomes(feedback.Dropped, "notifications of its kind are turned off", now)
		}
		items[i] = item
	}
	due, _ := feedback.Due(items, settings.Quiet, now)
	return s.commit(v, func(tx *store.Tx) error {
		tx.DeleteMessage(c.ID)
		tx.PutItems(c.ID, items...)
		if len(due) == 0 {
			return nil
		}
		message, carried, rest := feedback.Compose(c.ID, due, c.shortName)
		tx.PutMessage(c.ID, store.Message{Message: message})
		for _, item := range carried {
			item.Message = message.ID
			tx.PutItems(c.ID, item)
		}
		for _, item := range rest {
			item.Ripe = true
			tx.PutItems(c.ID, item)
		}
		return nil
	})
}

// shortName returns "#7" for a target's URL.
func (c *conversation) shortName(url string) string {
	if t := c.target(url); t != nil && t.ref.URL != "" {
		return t.ref.Short()
	}
	return url
}
