package session

import (
	"slices"

	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/store"
)

// parked reports whether a session has been woken too often with no person at it.
func (c *conversation) parked(settings Settings) bool {
	return c.Capped || c.Wakes >= settings.MaxWakes
}

// heldBack says why a session's messages wait, if they do.
func (c *conversation) heldBack(settings Settings) string {
	switch {
	case c.Paused:
		return "paused"
	case c.parked(settings):
		return "parked"
	default:
		return ""
	}
}

// waking returns the items that should start a turn in this session. No item
// wakes two sessions.
func (s *Service) waking(v *view, items []feedback.Item) (map[itemKey]bool, error) {
	waking := map[itemKey]bool{}
	for _, item := range items {
		if item.State != feedback.Waiting || !s.owns(v, item.Request) {
			continue
		}
		taken, err := s.store.WokeAnother(v.key.session, item)
		if err != nil {
			return nil, err
		}
		if !taken {
			waking[keyOf(item)] = true
		}
	}
	return waking, nil
}

// owns reports whether a session is the one to wake for a pull request: of
// those that listen to it and can be woken, the one that set it last.
func (s *Service) owns(v *view, request string) bool {
	t := v.conversation.target(request)
	if t == nil || !t.Mine || !s.settingsOf(v).ResumeSession {
		return false
	}
	return !slices.ContainsFunc(s.lookups.statuses.Watchers(t.ref), func(other *view) bool {
		if !other.listening || !s.reachable(other) {
			return false
		}
		rival := other.conversation.target(request)
		return rival != nil && rival.LastSet.After(t.LastSet)
	})
}

func (s *Service) announceParked(v *view, cause string) {
	s.notify(v, Notice{
		Title: "This session needs a person", Variant: "warning",
		Message: cause + ". Further feedback waits until you prompt the agent, or run `forgewatch resume`.",
	})
}

// SetPaused holds or releases a session's deliveries or, with no ID, those of
// all sessions, new ones included. Resuming also ends parking.
func (s *Service) SetPaused(sessionID string, paused bool) error {
	_, err := ask(s, func() (*view, error) {
		if sessionID == "" {
			return nil, s.pauseAll(paused)
		}
		v, err := s.knownSession(sessionID)
		if err != nil {
			return nil, err
		}
		return v, s.saveRecord(v, withPause(v.conversation.Session, paused))
	})
	return err
}

func withPause(record store.Session, paused bool) store.Session {
	if record.Paused = paused; !paused {
		record.Wakes, record.Capped = 0, false
	}
	return record
}

func (s *Service) pauseAll(paused bool) error {
	err := s.write(func(tx *store.Tx) error {
		tx.PauseAll(paused)
		return nil
	})
	if err != nil {
		return err
	}
	s.paused = paused
	for _, v := range s.views {
		if c := v.conversation; c != nil && c.kept() {
			c.Session = withPause(c.Session, paused)
			c.saved = withPause(c.saved, paused)
			s.touch(v)
		}
	}
	return nil
}
