package session

import (
	"cmp"
	"context"
	"time"
)

// pulledTitlePatience is how long a hook, which holds up a turn, waits for a lookup.
const pulledTitlePatience = 300 * time.Millisecond

// Title returns the title that a pulling host should set, given the one that
// the session has. With none, that is the bare prefix.
func (c *Client) Title(ctx context.Context, sessionID, current string) (string, error) {
	s := c.s
	final := make(chan struct{})
	_, err := pulling(c, sessionID, func(v *view) (*view, error) {
		s.learn(v, HostSession{Title: current})
		v.conversation.title.waiters = append(v.conversation.title.waiters, final)
		s.retitle(v)
		return v, nil
	})
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, pulledTitlePatience)
	defer cancel()
	select {
	case <-final:
	case <-ctx.Done():
	}
	return pulling(c, sessionID, func(v *view) (string, error) {
		session := v.conversation
		current = cmp.Or(current, session.Title)
		if !session.title.known {
			return current, nil
		}
		// The host never confirms, so the new prefix stays pending until it shows in a title.
		if next, _, send := s.prepareRename(v, current, session.title.latest); send {
			session.Title = next
			return next, nil
		}
		return current, nil
	})
}

// offerTitle keeps the prefix ready for a pulling host, and wakes those who wait for it.
func (r *round) offerTitle(found findings) {
	work := &r.c.title
	var final bool
	work.latest, work.known, final = r.prefix(found)
	if work.known && final || !r.c.kept() {
		work.wanted = work.wanted && r.host != nil
		for _, waiter := range work.waiters {
			close(waiter)
		}
		work.waiters = nil
	}
}
