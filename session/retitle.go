package session

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/plain"
	"github.com/forgewatch/forgewatch/title"
)

const (
	// titlePatience is how long a title waits for a lookup, to be renamed once and not twice.
	titlePatience = 2 * time.Second
	// branchReuse is how long a branch's pull request serves the title without a new lookup.
	branchReuse = 10 * time.Minute
	// maxPendingPrefixes bounds the renames that a host never confirmed.
	maxPendingPrefixes = 8
)

// titleWork is the state of keeping one session's title in line.
type titleWork struct {
	// wanted says that an event calls for reading the title again.
	wanted    bool
	waitUntil time.Time
	// followUntil is how long the title follows the checkout after an event. An
	// old session is not renamed just because somebody looks at it.
	followUntil time.Time
	lookedUp    time.Time
	// attempted is the prefix of the last attempt, which a failure does not repeat.
	attempted string
	running   bool

	// latest is the prefix for a pulling host, if known. waiters want it once it is final.
	latest  string
	known   bool
	waiters []chan<- struct{}
}

// retitle has a session's title reconciled.
func (s *Service) retitle(v *view) {
	c, now := v.conversation, wallClock()
	if c == nil || !c.kept() {
		return
	}
	if len(c.targets) == 0 && now.Sub(c.title.lookedUp) > branchReuse {
		s.lookNow(v)
	}
	c.title.wanted, c.title.waitUntil, c.title.followUntil = true, now.Add(titlePatience), now.Add(linger)
	v.keepUntil = c.title.followUntil
	s.touch(v)
}

func (r *round) titling() bool { return r.c != nil && r.c.title.followUntil.After(r.now) }

func (c *conversation) ourPrefixes() []string {
	return slices.DeleteFunc(append(strings.Split(c.PendingPrefixes, "\n"), c.Prefix), func(p string) bool { return p == "" })
}

func (r *round) reviewTitle(found findings) {
	c, work := r.c, &r.c.title
	if c.Pulls {
		r.offerTitle(found)
	}
	if !c.kept() || c.Closed || r.host == nil || work.running || !r.canWrite() {
		return
	}
	if work.wanted && len(c.targets) == 0 && !r.titling() {
		r.retitle(r.v) // The host was away for longer than the checkout stays cached.
		return
	}
	prefix, known, final := r.prefix(found)
	if !known || !work.wanted && prefix == work.attempted {
		return
	}
	if !final && work.waitUntil.After(r.now) {
		r.wakeAt(work.waitUntil)
		return
	}
	work.wanted, work.attempted, work.running = false, prefix, true
	go r.rename(r.host, r.host.host, r.v, c, prefix)
}

// prefix returns the prefix by what is known so far. It is not final while a
// lookup that may change it is under way.
func (r *round) prefix(found findings) (prefix string, known, final bool) {
	if len(r.c.targets) > 0 {
		return r.targetPrefix()
	}
	if !r.titling() {
		return "", false, false
	}
	if r.c.Directory == "" || found.checkout.Err != nil && !found.checkout.Known {
		return "", true, true
	}
	reading, number := found.checkout.Value, 0
	if !found.checkout.Answers(r.v.changed) || reading.IsDefault {
		return "", found.checkout.Answers(r.v.changed), true
	}
	if len(found.branchRequests) > 0 {
		number = found.branchRequests[0].Number
	}
	sigil := cmp.Or(found.branch.Head.Server.Kind.Sigil, "#")
	branch := plain.Text(reading.Branch)
	if numbers := title.Numbers(r.c.Prefix, sigil); !found.branchKnown && len(numbers) > 0 {
		// No answer is not "no pull request", so the number that this branch had stays.
		if last := numbers[len(numbers)-1]; title.BranchPrefix(branch, sigil, last) == r.c.Prefix {
			number = last
		}
	}
	return title.BranchPrefix(branch, sigil, number), true, !found.branchPending
}

func (r *round) targetPrefix() (prefix string, known, final bool) {
	var items []title.Item
	final = true
	for _, t := range r.c.targets {
		item := title.Item{Ref: t.ref.Short()}
		switch {
		case t.ref.URL == "":
			continue
		case t.ref.IsIssue:
		case t.issue.URL != "":
			item.Issue = t.issue.Short()
		case t.BranchIssue > 0:
			item.Issue = "#" + strconv.Itoa(t.BranchIssue)
		case !t.BranchKnown:
			final = final && r.lookups.statuses.Peek(t.ref).Answers(r.v.changed)
		}
		items = append(items, item)
	}
	return title.TargetPrefix(items), true, final
}

// rename is a worker. Until the host confirms, the old and the new prefix both
// count as ours, so that a crash cannot stack them.
func (s *Service) rename(client *Client, host Host, v *view, c *conversation, prefix string) {
	var next, written string
	var send bool
	seen, err := s.describe(s.running, host, v, c)
	if seen != nil && err == nil {
		err = s.do(func() {
			if v.conversation == c && strings.TrimSpace(seen.Title) != "" {
				next, written, send = s.prepareRename(v, seen.Title, prefix)
			}
		})
	}
	if send {
		ctx, cancel := context.WithTimeout(s.running, hostTimeout)
		err = host.Rename(ctx, v.key.session, next)
		cancel()
	}
	_ = s.do(func() {
		c.title.running = false
		switch {
		case s.hostLeft(client, err):
			c.title.wanted = true
		case err != nil:
			s.log.Warn("cannot rename", "session", c.ID, "error", oneLine(err.Error(), maxNoticeText))
		case send:
			c.Title, c.Prefix, c.PendingPrefixes = next, written, ""
		}
		s.touch(v)
	})
}

// prepareRename returns the title to set, once its prefix is on record as ours.
func (s *Service) prepareRename(v *view, current, prefix string) (next, written string, send bool) {
	c := v.conversation
	if !c.kept() || s.stopping() {
		return "", "", false
	}
	next, written = title.Apply(current, c.ourPrefixes(), prefix)
	if next == current {
		c.Prefix, c.PendingPrefixes = written, ""
		return "", "", false
	}
	// Whichever of our prefixes the title has now must stay on record.
	for _, ours := range c.ourPrefixes() {
		if title.Text(current, []string{ours}) != current && ours != c.Prefix {
			c.Prefix, c.PendingPrefixes = ours, c.PendingPrefixes+"\n"+c.Prefix
		}
	}
	pending := append(strings.Split(c.PendingPrefixes, "\n"), written)
	c.PendingPrefixes = strings.Trim(strings.Join(pending[max(0, len(pending)-maxPendingPrefixes):], "\n"), "\n")
	if s.save(v) != nil {
		c.title.wanted = true
		return "", "", false
	}
	return next, written, true
}

// inheritPrefix takes a prefix as ours if a new session's title was copied from
// another's, as after a fork or a cleared conversation.
func (s *Service) inheritPrefix(c *conversation, first string) {
	if c.Prefix != "" || !strings.HasPrefix(first, "[") {
		return
	}
	for _, v := range s.views {
		other := v.conversation
		if other == nil || other == c || !strings.HasPrefix(first, other.Title) {
			continue
		}
		for _, prefix := range other.ourPrefixes() {
			if strings.HasPrefix(other.Title, prefix) {
				c.Prefix, c.title.attempted = prefix, prefix
			}
		}
	}
}
