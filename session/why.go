package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// Explanation is what was decided about a comment, or about all on a pull request.
type Explanation struct {
	// Request is the pull request's URL.
	Request string
	Entries []Entry
	// Notes say why there may be no entry, or not yet.
	Notes []string
}

// Why explains the comment at a URL or, if it names none, the whole pull request.
// It asks no forge.
func (c *Client) Why(url string) (Explanation, error) {
	s := c.s
	return ask(s, func() (Explanation, error) {
		ref, err := s.forges.Parse(url, s.options[c.place].Hints)
		if err != nil {
			return Explanation{}, invalid("the URL is not valid: %v", err)
		}
		if ref.IsIssue {
			return Explanation{}, invalid("%s is an issue, and issues send no feedback; give a pull or merge request", ref.URL)
		}
		rows, err := s.store.ItemsOf(ref.URL)
		why := Explanation{Request: ref.URL, Entries: s.entries(rows), Notes: s.listeningNotes(ref)}
		if wanted := anchor(url); wanted != "" {
			why.Entries = about(why.Entries, wanted)
			if len(why.Entries) == 0 {
				why.Notes = append(why.Notes, "That comment has not been read. It may be newer than the last poll, or part of a review that is not submitted.")
			}
		}
		return why, err
	})
}

// anchor returns a URL's fragment if it ends in a number, as a comment's does.
func anchor(url string) string {
	_, fragment, _ := strings.Cut(url, "#")
	fragment, _, _ = strings.Cut(strings.ToLower(strings.TrimRight(fragment, " \t\r\n>)\"'`.,;/")), "?")
	if anchorNumber(fragment) == "" {
		return ""
	}
	return fragment
}

func anchorNumber(fragment string) string {
	return fragment[len(strings.TrimRight(fragment, "0123456789")):]
}

// about keeps the entries with that anchor or else, since each tab of a forge
// spells it differently, those with its number.
func about(entries []Entry, wanted string) []Entry {
	if exact := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return anchor(e.URL) != wanted }); len(exact) > 0 {
		return exact
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return anchorNumber(anchor(e.URL)) != anchorNumber(wanted) })
}

// listeningNotes says why sessions do not hear of a pull request.
func (s *Service) listeningNotes(ref forge.Ref) []string {
	var notes []string
	targeted := false
	for _, v := range s.views {
		if v.conversation == nil {
			continue
		}
		if t := v.conversation.target(ref.URL); t != nil {
			targeted = true
			if reason := s.whyDeaf(v, t); reason != "" {
				notes = append(notes, fmt.Sprintf("Session %s does not hear new comments: %s.", v.key.session, reason))
			}
		}
	}
	if !targeted {
		return []string{"No session has it as a target, and only targets send feedback."}
	}
	slices.Sort(notes)
	return notes
}

func (s *Service) whyDeaf(v *view, t *trackedTarget) string {
	switch {
	case !t.mayBeOpen():
		return "the pull request is " + string(t.State)
	case v.conversation.Closed:
		return "it is closed, and catches up when it is opened again"
	case !s.settingsOf(v).readsComments():
		return "notifications of reviews are turned off"
	case !v.listening:
		return "nobody has used it for 72 hours, and it catches up at the next prompt"
	}
	for _, request := range v.snapshot.Requests {
		if request.URL == t.ref.URL {
			return request.Error
		}
	}
	return ""
}
