package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/session/internal/plain"
	"github.com/forgewatch/forgewatch/target"
)

// maxCandidates is how many sessions the error for an ambiguous prefix names.
const maxCandidates = 5

// Summary is what is known of one root session. Its text is safe to show.
type Summary struct {
	SessionID, Host, Directory, Title string
	// Connected says that a host can be reached for the session now.
	Connected  bool
	Closed     bool
	LastActive time.Time
	Targets    []target.Target
	Snapshot   Snapshot
}

// Sessions returns the root sessions, the most recently active first. It asks no forge.
func (s *Service) Sessions() ([]Summary, error) {
	return ask(s, func() ([]Summary, error) { return s.summaries((*conversation).listed), nil })
}

// FindSession returns the one session whose ID is prefix, or begins with it.
func (s *Service) FindSession(prefix string) (Summary, error) {
	if err := checkID("prefix", prefix); err != nil {
		return Summary{}, err
	}
	return ask(s, func() (Summary, error) {
		if v, err := s.knownSession(prefix); err == nil {
			return s.summary(v), nil
		}
		matches := s.summaries(func(c *conversation) bool { return strings.HasPrefix(c.ID, prefix) })
		switch len(matches) {
		case 0:
			return Summary{}, fmt.Errorf("no session's ID begins with %q; `forgewatch sessions` lists them", prefix)
		case 1:
			return matches[0], nil
		}
		var ids []string
		for _, match := range matches[:min(len(matches), maxCandidates)] {
			ids = append(ids, match.SessionID)
		}
		return Summary{}, fmt.Errorf("%d sessions begin with %q, such as %s; give more of the ID", len(matches), prefix, strings.Join(ids, ", "))
	})
}

func (s *Service) summaries(wanted func(*conversation) bool) []Summary {
	var all []Summary
	for _, v := range s.views {
		if c := v.conversation; c != nil && c.kept() && wanted(c) {
			all = append(all, s.summary(v))
		}
	}
	slices.SortFunc(all, func(a, b Summary) int {
		return cmp.Or(b.LastActive.Compare(a.LastActive), cmp.Compare(a.SessionID, b.SessionID))
	})
	return all
}

func (s *Service) summary(v *view) Summary {
	c := v.conversation
	return Summary{
		SessionID: c.ID, Host: c.Host, Title: oneLine(c.Title, maxTitleText),
		Directory: strings.NewReplacer("\n", " ", "\t", " ").Replace(plain.Text(c.Directory)),
		Connected: s.hostOf(v) != nil || c.Pulls && !c.Closed, Closed: c.Closed, LastActive: c.LastActive,
		Targets: c.targetList(), Snapshot: v.snapshot,
	}
}
