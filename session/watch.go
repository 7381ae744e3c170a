package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/lease"
	"github.com/forgewatch/forgewatch/target"
)

const (
	maxKeys = 5000
	// checkoutMaxAge is how soon a redraw notices a branch switch that no host reports.
	checkoutMaxAge = 5 * time.Second
	refreshTimeout = 75 * time.Second
)

// Watch asks for the status of keys: sessions' IDs, or "" for the directory.
type Watch struct {
	ClientID string
	Keys     []string
	// Visible are the keys on screen.
	Visible []string
	// Directory overrides the client's.
	Directory string
}

// Watch renews leases, and returns at once what is known of each key. enabled
// is false if reviewStatus is off for the directory.
func (c *Client) Watch(w Watch) (statuses map[string]Snapshot, enabled bool, err error) {
	if max(len(w.Keys), len(w.Visible)) > maxKeys {
		return nil, false, invalid("keys and visible each hold at most %d keys", maxKeys)
	}
	directory, err := cleanDirectory(w.Directory)
	if err := cmp.Or(err, checkID("clientID", w.ClientID), checkKeys(w.Keys...), checkKeys(w.Visible...)); err != nil {
		return nil, false, err
	}
	s := c.s
	statuses, err = ask(s, func() (map[string]Snapshot, error) {
		now, place := wallClock(), c.at(directory)
		views := map[*view]bool{}
		for _, key := range w.Keys {
			views[c.viewOf(key, place)] = false
		}
		for _, key := range w.Visible {
			views[c.viewOf(key, place)] = true
		}
		for _, hidden := range s.leases.Renew(lease.Holder{ClientID: w.ClientID, Directory: place.directory}, c, views, now) {
			s.touch(hidden)
		}
		enabled = s.settings.with(s.options[place]).ReviewStatus
		known := map[string]Snapshot{}
		for v, visible := range views {
			if read := s.lookups.checkouts.Peek(v.place().directory); visible && read.Answers(v.checkoutChanged) && now.Sub(read.Finished) > checkoutMaxAge {
				v.checkoutChanged = s.marks.Next()
			}
			s.reviewNow(v, now)
			if enabled {
				known[v.key.session] = v.snapshot
			}
		}
		return known, nil
	})
	return statuses, enabled, err
}

// Release ends a client's leases.
func (c *Client) Release(clientID string) error {
	if err := checkID("clientID", clientID); err != nil {
		return err
	}
	return c.s.do(func() {
		for _, v := range c.s.leases.Release(clientID) {
			c.s.touch(v)
		}
	})
}

// Refresh looks a key up now, and waits for the result. A directory overrides the client's.
func (c *Client) Refresh(ctx context.Context, key, directory string) (Snapshot, error) {
	directory, err := cleanDirectory(directory)
	if err := cmp.Or(err, checkKeys(key)); err != nil {
		return Snapshot{}, err
	}
	return c.s.await(ctx, func() (*view, error) {
		v := c.viewOf(key, c.at(directory))
		c.s.lookNow(v)
		if v.conversation != nil {
			for _, t := range v.conversation.targets {
				if c.s.lookups.comments.Peek(t.ref).Err != nil {
					t.rereadComments = v.changed
				}
			}
		}
		return v, nil
	})
}

// Lookup looks pull requests up now, whoever works on them, and waits for the result.
func (c *Client) Lookup(ctx context.Context, urls []string) (Snapshot, error) {
	if len(urls) == 0 || len(urls) > target.Max {
		return Snapshot{}, invalid("urls must hold 1 to %d URLs", target.Max)
	}
	s := c.s
	return s.await(ctx, func() (*view, error) {
		v := &view{key: viewKey{lookup: s.marks.Next()}}
		for i, url := range urls {
			ref, err := s.forges.Parse(url, s.options[c.place].Hints)
			switch {
			case err != nil:
				return nil, invalid("URL %d: %v", i+1, err)
			case ref.IsIssue:
				return nil, invalid("%s is an issue, and issues have no status; give a pull or merge request", ref.URL)
			case !slices.Contains(v.listed, ref):
				v.listed = append(v.listed, ref)
			}
		}
		v.changed, s.views[v.key] = v.key.lookup, v
		s.touch(v)
		return v, nil
	})
}

// await runs choose on the owner, and waits until its view's lookups have ended.
func (s *Service) await(ctx context.Context, choose func() (*view, error)) (Snapshot, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, refreshTimeout, errors.New("the forge has not answered yet; try again in a moment"))
	defer cancel()
	result := make(chan Snapshot, 1)
	_, err := ask(s, func() (*view, error) {
		v, err := choose()
		if err == nil {
			v.waiters = append(v.waiters, result)
		}
		return v, err
	})
	if err != nil {
		return Snapshot{}, err
	}
	select {
	case snapshot := <-result:
		return snapshot, nil
	case <-ctx.Done():
		return Snapshot{}, context.Cause(ctx)
	case <-s.running.Done():
		return Snapshot{}, ErrStopped
	}
}

// reviewNow brings a view's snapshot up to date, unless the service is stopping.
func (s *Service) reviewNow(v *view, now time.Time) {
	if !s.stopping() {
		s.review(v, now)
	}
}

func (c *Client) at(directory string) hostPlace {
	return hostPlace{c.place.host, cmp.Or(directory, c.place.directory)}
}

// viewOf returns a key's view. A session that no host has reported is taken to
// be where its client is.
func (c *Client) viewOf(key string, place hostPlace) *view {
	if key == "" {
		return c.s.view(viewKey{place: place})
	}
	v := c.s.sessionView(key)
	if session := v.conversation; session.Directory == "" && !session.reported {
		session.Host, session.Directory = place.host, place.directory
		c.s.describeSoon(v)
	}
	return v
}

func checkKeys(keys ...string) error {
	for _, key := range keys {
		if key != "" {
			if err := checkID("a key", key); err != nil {
				return err
			}
		}
	}
	return nil
}
