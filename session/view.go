package session

import (
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/schedule"
	"github.com/forgewatch/forgewatch/session/internal/store"
)

const (
	// linger is how long lookups stay cached after a view was last of interest.
	linger = 10 * time.Minute
	// childMemory is how long a silent session is remembered to be a child.
	childMemory = 24 * time.Hour
)

// viewKey has one of its parts set.
type viewKey struct {
	session string
	place   hostPlace
	lookup  schedule.Mark
}

// view is something whose status can be shown: a session, a directory, or a
// list of pull requests that somebody asked about once.
type view struct {
	key          viewKey
	conversation *conversation // nil unless it is a session
	listed       []forge.Ref

	// changed is the mark of the last event that calls for a fresh lookup.
	changed         schedule.Mark
	checkoutChanged schedule.Mark
	keepUntil       time.Time
	// listening is as of the last review.
	listening bool
	// branchServer is where its branch was last looked up, if anywhere.
	branchServer forge.Server

	shown    facts
	snapshot Snapshot
	// announced is what those who watch all sessions were last told.
	announced *Summary
	waiters   []chan<- Snapshot
}

// conversation is one session of an agent host.
type conversation struct {
	store.Session
	saved        store.Session // as it is in the database
	storeRetryAt time.Time

	// reported is false for a session that is only known as a client's key.
	reported bool
	reporter *Client
	// A child session is not stored, and is forgotten at childUntil.
	parentID   string
	childUntil time.Time
	// described says that the host has answered host/session.
	described bool

	targets  []*trackedTarget
	outbox   store.Outbox
	title    titleWork
	delivery deliveryWork
}

// trackedTarget is a target with the state of its lookups.
type trackedTarget struct {
	store.Target
	ref, issue forge.Ref

	// set is the mark at which the target was set. Older lookups say nothing about it.
	set schedule.Mark
	// rereadStatus and rereadComments ask for lookups after those marks.
	rereadStatus, rereadComments schedule.Mark
	// fingerprint is the one that the comments were last asked for at.
	fingerprint  string
	commentsRead time.Time
	// truncated says that the last reading left out the oldest comments.
	truncated bool
	// failedLookups counts, by login, the permission lookups that failed in a row.
	failedLookups map[string]int
}

func newConversation(id string) *conversation { return &conversation{Session: store.Session{ID: id}} }

// kept reports whether the session belongs in the database.
func (c *conversation) kept() bool { return c.reported && c.parentID == "" }

func (c *conversation) hasMail() bool { return c.outbox.Message.ID != "" || len(c.outbox.Waiting) > 0 }

func (c *conversation) target(url string) *trackedTarget {
	for _, t := range c.targets {
		if t.URL == url {
			return t
		}
	}
	return nil
}

// mayBeOpen reports whether the target is a pull request that is not known to be finished.
func (t *trackedTarget) mayBeOpen() bool {
	return t.ref.URL != "" && !t.ref.IsIssue && (t.State == "" || t.State == forge.Open)
}

func (v *view) place() hostPlace {
	if c := v.conversation; c != nil {
		return hostPlace{c.Host, c.Directory}
	}
	return v.key.place
}

func (s *Service) view(key viewKey) *view {
	v := s.views[key]
	if v == nil {
		v = &view{key: key}
		if key.session != "" {
			v.conversation = newConversation(key.session)
		}
		s.views[key] = v
	}
	s.touch(v)
	return v
}

func (s *Service) sessionView(id string) *view { return s.view(viewKey{session: id}) }

// touch has a view reviewed before the owner next waits.
func (s *Service) touch(v *view) {
	if s.views[v.key] == v {
		s.dirty[v] = struct{}{}
	}
}

// lookNow discards the lookups under way for a view, and asks for fresh ones.
func (s *Service) lookNow(v *view) {
	v.changed = s.marks.Next()
	v.keepUntil = wallClock().Add(linger)
	if v.conversation != nil {
		v.conversation.title.lookedUp = wallClock()
	}
	s.resolveTargets(v)
	s.touch(v)
}

// reconsider reviews a view whose settings may have changed.
func (s *Service) reconsider(v *view) {
	s.resolveTargets(v)
	s.touch(v)
}

// resolveTargets reads the stored URLs again, since settings and logins decide
// which server each belongs to.
func (s *Service) resolveTargets(v *view) {
	if v.conversation == nil {
		return
	}
	parse := s.parser(v)
	for _, t := range v.conversation.targets {
		// A URL that no longer parses keeps its last reading.
		if ref, err := parse(t.URL); err == nil {
			t.ref = ref
		}
		if t.issue = (forge.Ref{}); t.IssueURL != "" {
			t.issue, _ = parse(t.IssueURL)
		}
	}
}

// parser reads URLs as a view's targets are read. Workers may use it.
func (s *Service) parser(v *view) func(string) (forge.Ref, error) {
	hints := s.options[v.place()].Hints
	return func(url string) (forge.Ref, error) { return s.forges.Parse(url, hints) }
}

func (s *Service) settingsOf(v *view) Settings { return s.settings.with(s.options[v.place()]) }
