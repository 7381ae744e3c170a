package session

import (
	"time"

	"github.com/forgewatch/forgewatch/session/internal/lease"
	"github.com/forgewatch/forgewatch/session/internal/schedule"
)

// unattendedWatch is how long after its user's last activity a session with no
// lease is still watched.
const unattendedWatch = 72 * time.Hour

// round is one review of one view.
type round struct {
	*Service
	v        *view
	c        *conversation // nil unless the view is a session
	now      time.Time
	settings Settings
	demand   lease.Demand
	host     *Client // nil if none serves the session

	// listening says that feedback on the session's targets is wanted.
	listening bool
	// active says that anything at all is wanted of the view.
	active bool
	// pending says that a lookup which the view asked for has not ended.
	pending, commentsPending bool
	// next is when the view must be reviewed even if nothing happens.
	next time.Time
}

// review brings all that hangs on a view in line with its present state.
func (s *Service) review(v *view, now time.Time) {
	delete(s.dirty, v)
	r := &round{
		Service: s, v: v, c: v.conversation, now: now,
		settings: s.settingsOf(v), demand: s.leases.Demand(v, now), host: s.hostOf(v),
	}
	r.wakeAt(r.demand.Changes)
	if r.demand.Leased {
		v.keepUntil = now.Add(linger)
	}
	r.wakeAt(v.keepUntil)
	r.listening = r.wantsFeedback()
	if r.listening && !v.listening {
		r.catchUp()
	}
	v.listening = r.listening
	r.active = r.listening || len(v.waiters) > 0 || v.keepUntil.After(now)

	if r.c != nil {
		r.wakeAt(r.c.childUntil)
		r.planDelivery()
	}
	found := r.find()
	v.branchServer = branchServer(found.branch)
	r.publish(found)
	if r.c != nil {
		r.reviewTitle(found)
		r.reviewDelivery()
		if r.canWrite() {
			_ = s.save(v) // A failure is tried again at storeRetryAt.
			r.wakeAt(r.c.saveDue())
		}
	}

	s.announce(v)
	s.lookups.prune(v)
	s.agenda.Set(v, r.next)
	if !r.active && (r.c == nil || !r.c.kept() && !r.c.childUntil.After(now)) {
		delete(s.views, v.key)
		delete(s.dirty, v)
		s.agenda.Set(v, time.Time{})
	}
}

// wakeAt asks for another review at a time, unless that has passed.
func (r *round) wakeAt(at time.Time) {
	if at.After(r.now) {
		r.next = schedule.Earliest(r.next, at)
	}
}

// canWrite is false while the session waits out a failed write.
func (r *round) canWrite() bool {
	r.wakeAt(r.c.storeRetryAt)
	return !r.c.storeRetryAt.After(r.now)
}

func (r *round) wantsFeedback() bool {
	c := r.c
	if c == nil || c.Closed || !r.settings.notifies() {
		return false
	}
	open := false
	for _, t := range c.targets {
		open = open || t.mayBeOpen()
	}
	if !open {
		return false
	}
	lapses := c.LastActive.Add(unattendedWatch)
	r.wakeAt(lapses)
	return r.demand.Leased || lapses.After(r.now) || r.host != nil && c.hasMail()
}

// catchUp has the comments read for a session that begins to listen. What was
// read for other sessions in the meantime is not in its ledger.
func (r *round) catchUp() {
	for _, t := range r.c.targets {
		t.rereadComments = r.marks.Next()
	}
}
