package session

import (
	"slices"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/store"
)

// firstRing is the wait between the first two touches of a wake file. It doubles
// up to the retry interval, since a host can miss a touch but may also be gone.
const firstRing = time.Second

// offer is what waits for a pulling host to claim it.
type offer struct {
	// checked names the items that were last read again and found due.
	checked string
	jobs    map[itemKey][]feedback.JobReport
	// open says that those items are still exactly what is due.
	open     bool
	nextRing time.Time
	rings    int
}

// pulled reports whether a session's messages wait to be claimed.
func (r *round) pulled() bool { return r.host == nil && r.c.Pulls }

// reachable reports whether a message can get to a session without its asking.
func (s *Service) reachable(v *view) bool {
	c := v.conversation
	return !c.Pulls || c.Attached || s.hostOf(v) != nil
}

// deaf reports whether wakes have gone unacknowledged too often. They may have
// started turns all the same, so the message then waits for a prompt.
func (c *conversation) deaf(settings Settings) bool {
	return c.delivery.unanswered >= settings.MaxWakes
}

func signature(items []feedback.Item) string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = item.Request + " " + item.ID + " " + item.Message
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

// prepareOffer is a worker. Nothing is frozen until it is claimed, so that what
// waits for the next turn can still be joined or dropped.
func (s *Service) prepareOffer(v *view, c *conversation, checked string, jobs map[itemKey][]feedback.JobReport) {
	_ = s.do(func() {
		c.delivery.running, c.delivery.offer = false, offer{checked: checked, jobs: jobs}
		s.touch(v)
	})
}

// ring touches the wake file, for as long as what is on offer should wake the session.
func (r *round) ring(due []feedback.Item) {
	o := &r.c.delivery.offer
	if waking, err := r.waking(r.v, due); err != nil || len(waking) == 0 || !r.c.Attached || r.c.deaf(r.settings) {
		return
	}
	if !o.nextRing.After(r.now) {
		if err := r.wakeFiles.touch(r.c.ID); err != nil {
			r.log.Warn("cannot touch a wake file", "session", r.c.ID, "error", err)
		}
		o.nextRing = r.now.Add(min(firstRing<<min(o.rings, 12), r.settings.Retry))
		o.rings++
	}
	r.wakeAt(o.nextRing)
}

// Attach opens a pulling host's session, and returns the file that is touched
// while a message should wake it.
func (c *Client) Attach(sessionID string) (wakeFile string, err error) {
	s := c.s
	return pulling(c, sessionID, func(v *view) (string, error) {
		session := v.conversation
		session.Closed, session.Attached, session.delivery.unanswered = false, true, 0
		// The host begins to watch only once it has the reply.
		session.delivery.offer.nextRing, session.delivery.offer.rings = wallClock().Add(firstRing), 0
		_ = s.save(v) // It stands in memory, and a failed write is tried again.
		return s.wakeFiles.create(sessionID)
	})
}

// detach forgets a closed session's wake file, and lets an open claim lapse at once.
func (s *Service) detach(v *view) {
	c := v.conversation
	if !c.Pulls {
		return
	}
	c.Attached = false
	s.wakeFiles.remove(c.ID)
	if message := c.outbox.Message; message.ID != "" {
		message.NextAttempt = time.Time{}
		_ = s.commit(v, func(tx *store.Tx) error { // Unstored, the claim lapses in its own time.
			tx.PutMessage(c.ID, message)
			return nil
		})
	}
}

// Claim returns the message that is due for a pulling host's session: with wake,
// only if it should start a turn. Unless it is acknowledged within the retry
// interval, it is offered again under the same ID.
func (c *Client) Claim(sessionID string, wake bool) ([]Delivery, error) {
	s := c.s
	return pulling(c, sessionID, func(v *view) ([]Delivery, error) {
		session, now := v.conversation, wallClock()
		s.reviewNow(v, now)
		if !session.delivery.offer.open || s.stopping() {
			return nil, nil
		}
		due, _ := session.dueNow(s.settingsOf(v), now)
		if waking, err := s.waking(v, due); err != nil || wake && (len(waking) == 0 || session.deaf(s.settingsOf(v))) {
			return nil, err
		}
		delivery := s.prepareDelivery(v, attempt{jobs: session.delivery.offer.jobs, quiet: !wake, lapses: now.Add(s.settingsOf(v).Retry)}, now)
		session.delivery.offer, session.delivery.joined = offer{}, ""
		if delivery.ID == "" {
			return nil, nil
		}
		if delivery.Resume = wake; wake {
			session.delivery.unanswered++
		} else {
			session.delivery.joined = delivery.ID
		}
		return []Delivery{delivery}, nil
	})
}

// Acknowledge records that a message reached its agent. Repeating it does nothing.
func (s *Service) Acknowledge(id string) error {
	if err := checkID("id", id); err != nil {
		return err
	}
	return s.do(func() {
		for _, v := range s.views {
			s.acknowledge(v, id)
		}
	})
}

func (s *Service) acknowledge(v *view, id string) {
	c := v.conversation
	// A call to the host that is under way records its own outcome.
	if c == nil || id == "" || c.outbox.Message.ID != id || c.delivery.accepted || c.delivery.calling {
		return
	}
	// An earlier attempt, which never arrived, may have been meant to wake.
	woke := id != c.delivery.joined && slices.ContainsFunc(c.outbox.Carried, func(item feedback.Item) bool { return item.Woke })
	c.delivery.notBefore, c.delivery.problem = time.Time{}, ""
	s.accept(v, woke)
}

// pulling runs f on the owner for a session that a pulling host speaks for.
func pulling[T any](c *Client, sessionID string, f func(*view) (T, error)) (T, error) {
	var none T
	if err := checkID("sessionID", sessionID); err != nil {
		return none, err
	}
	return ask(c.s, func() (T, error) {
		if !c.pulls {
			return none, invalid("only a pulling host may call this; say host: {name, pull: true} in initialize")
		}
		v := c.s.sessionView(sessionID)
		c.report(v, HostSession{})
		return f(v)
	})
}
