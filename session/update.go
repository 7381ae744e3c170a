package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/plain"
)

const (
	hostTimeout = 10 * time.Second
	// maxDescribing bounds the questions that a watch of many new keys puts to a host at once.
	maxDescribing = 16
	// maxTitleText bounds what is kept of a title that a host reports.
	maxTitleText = 1000
)

var events = []string{"opened", "prompted", "woken", "turnEnded", "renamed", "branchChanged", "moved", "closed", "deleted"}

// Update is an event in a session. Empty fields leave what is known unchanged.
type Update struct {
	// SessionID may be empty for "branchChanged", which then concerns all of Directory.
	SessionID string
	// Event is "opened", "prompted", "woken", "turnEnded", "renamed",
	// "branchChanged", "moved", "closed" or "deleted".
	Event      string
	Directory  string
	Title      string
	ParentID   string
	DeliveryID string
}

// Update records an event, and makes the client the one that serves the session.
func (c *Client) Update(u Update) error {
	if !slices.Contains(events, u.Event) {
		return invalid("event must be one of %s", strings.Join(events, ", "))
	}
	directory, err := cleanDirectory(u.Directory)
	if err != nil {
		return err
	}
	s := c.s
	if u.SessionID == "" && u.Event == "branchChanged" {
		return s.do(func() { s.branchChanged(c.at(directory).directory) })
	}
	if err := checkID("sessionID", u.SessionID); err != nil {
		return err
	}
	_, err = ask(s, func() (*view, error) {
		v := s.sessionView(u.SessionID)
		if u.Event == "deleted" {
			return v, s.forgetSession(v)
		}
		c.report(v, HostSession{Directory: directory, Title: u.Title, ParentID: u.ParentID})
		s.apply(v, u)
		_ = s.save(v) // The event stands in memory, and a failed write is tried again.
		return v, nil
	})
	return err
}

func (s *Service) apply(v *view, u Update) {
	c, now := v.conversation, wallClock()
	if c.parentID != "" {
		return
	}
	switch u.Event {
	case "opened":
		c.Closed, c.LastActive = false, now
	case "prompted":
		c.Closed, c.LastActive, c.Wakes, c.Capped, c.Turn = false, now, 0, false, c.Turn.Prompt()
	case "woken":
		c.Closed, c.Turn = false, c.Turn.Woken(u.DeliveryID, c.turnTargets())
		s.acknowledge(v, u.DeliveryID)
	case "closed":
		c.Closed = true
		s.detach(v)
	case "renamed":
		s.retitle(v)
	case "turnEnded":
		c.Turn = c.Turn.End()
		fallthrough
	case "moved":
		s.lookNow(v)
		s.retitle(v)
	case "branchChanged":
		s.branchChanged(c.Directory)
		s.lookNow(v)
		s.retitle(v)
	}
}

// branchChanged looks up every view in use that follows the directory's branch.
func (s *Service) branchChanged(directory string) {
	for _, v := range s.lookups.checkouts.Watchers(directory) {
		s.lookNow(v)
		s.retitle(v)
	}
}

// report notes that a client speaks for a session.
func (c *Client) report(v *view, seen HostSession) {
	session := v.conversation
	if !session.reported {
		session.reported, session.LastActive, session.Paused = true, wallClock(), c.s.paused
	}
	if c.host != nil {
		session.reporter, session.Host = c, c.place.host
	}
	if c.pulls {
		session.Pulls, session.Host = true, c.place.host
	}
	seen.Directory = cmp.Or(seen.Directory, session.Directory, c.place.directory)
	c.s.learn(v, seen)
}

// learn takes in what a host says of a session.
func (s *Service) learn(v *view, seen HostSession) {
	c := v.conversation
	if c.Title == "" {
		s.inheritPrefix(c, seen.Title)
	}
	c.Title = cmp.Or(plain.Cut(seen.Title, maxTitleText), c.Title)
	if c.parentID = cmp.Or(seen.ParentID, c.parentID); c.parentID != "" {
		c.childUntil = wallClock().Add(childMemory)
		s.disown(v)
	}
	if directory, err := cleanDirectory(seen.Directory); err == nil && directory != "" && directory != c.Directory {
		c.Directory = directory
		s.resolveTargets(v)
	}
	s.touch(v)
}

// describe asks a host about a session from a worker, and takes in its answer.
// It returns nil for a session that is gone.
func (s *Service) describe(ctx context.Context, host Host, v *view, c *conversation) (*HostSession, error) {
	ctx, cancel := context.WithTimeout(ctx, hostTimeout)
	defer cancel()
	seen, err := host.Session(ctx, v.key.session)
	if err != nil || seen == nil {
		return nil, err
	}
	return seen, s.do(func() {
		if v.conversation == c {
			c.described = true
			s.learn(v, *seen)
		}
	})
}

// describeSoon learns the title and directory of a session that is only a key so far.
func (s *Service) describeSoon(v *view) {
	if client := s.hostOf(v); client != nil {
		host, c := client.host, v.conversation
		go func() {
			client.describing <- struct{}{}
			defer func() { <-client.describing }()
			_, _ = s.describe(s.running, host, v, c) // Without an answer, the directory's status serves.
		}()
	}
}
