package session

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/store"
)

const (
	// storeRetry is the wait before a failed write is tried again.
	storeRetry    = 5 * time.Second
	activityDelay = time.Second
)

func (s *Service) load() error {
	options, err := s.store.Options()
	if err != nil {
		return err
	}
	for _, stored := range options {
		var decoded Options
		if err := json.Unmarshal([]byte(stored.JSON), &decoded); err != nil {
			return err
		}
		s.options[hostPlace{stored.Host, stored.Directory}] = decoded
	}
	if s.paused, err = s.store.AllPaused(); err != nil {
		return err
	}
	records, err := s.store.Sessions()
	if err != nil {
		return err
	}
	for _, record := range records {
		v := s.sessionView(record.ID)
		c := v.conversation
		c.Session, c.saved, c.reported = record, record, true
		c.title.attempted, c.title.wanted = record.Prefix, record.PendingPrefixes != ""
		targets, err := s.store.Targets(record.ID)
		if err != nil {
			return err
		}
		for _, stored := range targets {
			c.targets = append(c.targets, &trackedTarget{Target: stored})
		}
		if c.outbox, err = s.store.Outbox(record.ID); err != nil {
			return err
		}
		for _, t := range c.targets {
			s.lastSet = later(s.lastSet, t.LastSet)
		}
		s.reconsider(v)
	}
	return nil
}

// write runs one transaction. A run of failures raises one notice.
func (s *Service) write(change func(*store.Tx) error) error {
	err := s.store.Write(change)
	if err != nil && !s.storeDown {
		s.notify(nil, Notice{
			Title:   "forgewatch cannot write its database",
			Message: fmt.Sprintf("%v. Nothing stored is lost. Check the free space and permissions; delivery resumes by itself.", err),
			Variant: "error",
		})
	}
	if s.storeDown = err != nil; err != nil {
		return fmt.Errorf("cannot write the database: %w", err)
	}
	return nil
}

// commit stores a change to a session together with its record, and then reads
// its outbox back. Callers change what else is in memory only if it succeeds.
func (s *Service) commit(v *view, change func(*store.Tx) error) error {
	return s.commitRecord(v, v.conversation.Session, change)
}

// commitRecord is commit with a new record, which takes effect only if it is stored.
func (s *Service) commitRecord(v *view, record store.Session, change func(*store.Tx) error) error {
	c := v.conversation
	var outbox store.Outbox
	err := s.write(func(tx *store.Tx) (err error) {
		if record != c.saved {
			tx.PutSession(record)
		}
		if err := change(tx); err != nil {
			return err
		}
		outbox, err = tx.Outbox(c.ID)
		return err
	})
	if err != nil {
		c.storeRetryAt = wallClock().Add(storeRetry)
	} else {
		c.Session, c.saved, c.outbox, c.storeRetryAt = record, record, outbox, time.Time{}
	}
	s.touch(v)
	return err
}

// save stores a session's record if it has changed, and that is due.
func (s *Service) save(v *view) error {
	if c := v.conversation; !c.kept() || c.Session == c.saved || c.saveDue().After(wallClock()) && !s.stopping() {
		return nil
	}
	return s.saveRecord(v, v.conversation.Session)
}

// saveDue puts off a change to LastActive alone, so that a prompt does not wait for the disk.
func (c *conversation) saveDue() time.Time {
	rest := c.Session
	if rest.LastActive = c.saved.LastActive; rest != c.saved || c.Session == c.saved {
		return time.Time{}
	}
	return c.LastActive.Add(activityDelay)
}

// saveRecord is commitRecord with no other change.
func (s *Service) saveRecord(v *view, record store.Session) error {
	return s.commitRecord(v, record, func(*store.Tx) error { return nil })
}

// forgetSession drops all that is known of a deleted session.
func (s *Service) forgetSession(v *view) error {
	c := v.conversation
	if err := s.unstore(c); err != nil {
		return err
	}
	s.wakeFiles.remove(c.ID)
	// Workers under way see that the conversation is another one, and give up.
	v.conversation, v.keepUntil = newConversation(c.ID), time.Time{}
	s.touch(v)
	return nil
}

// disown drops what a session was given before it turned out to be a child.
func (s *Service) disown(v *view) {
	c := v.conversation
	_ = s.unstore(c) // Left in the database, it is disowned again after a restart.
	c.targets, c.outbox = nil, store.Outbox{}
}

func (s *Service) unstore(c *conversation) error {
	if c.saved.ID == "" {
		return nil
	}
	err := s.write(func(tx *store.Tx) error {
		tx.DeleteSession(c.ID)
		return nil
	})
	if err == nil {
		c.saved = store.Session{}
	}
	return err
}
