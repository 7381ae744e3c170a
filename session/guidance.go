package session

import (
	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/write"
)

const (
	targetGuidance = `Keep this session's target up to date with the set_session_target tool:
- Before you work on an issue, pull request or merge request, set its full URL.
- Leave the target alone for comparisons, dependencies and passing mentions.
- If the work covers several, set them all with targets. If they were only described, find their URLs first.
- After you create a pull or merge request, set it with the current issue as issue_url. Use operation "add" if there are several targets.
get_session_status gives you the targets' failed checks and unresolved feedback.
End each comment that you post on a forge with ` + feedback.Marker
	wakeGuidance = "\nFeedback on your targets wakes this session by itself. End your turn instead of polling or sleeping for reviews or CI."
	askGuidance  = "\nNothing brings feedback to this session by itself. Call get_session_status to read it, when you begin and before you finish."
)

// Guidance returns text for a model's context. It changes only with the
// settings and with whether the session can be reached, so that it does not spoil
// prompt caching. An unknown session is taken to be reachable. A child gets none.
func (c *Client) Guidance(sessionID string) (string, error) {
	if err := checkID("sessionID", sessionID); err != nil {
		return "", err
	}
	s := c.s
	return ask(s, func() (string, error) {
		place, writes := c.place, write.Guidance(s.settings.Writes)
		if s.tasks != nil {
			writes += taskGuidance
		}
		if v := s.views[viewKey{session: sessionID}]; v != nil && v.conversation.reported {
			if v.conversation.parentID != "" {
				return "", nil
			}
			if !s.reachable(v) {
				return targetGuidance + askGuidance + writes, nil
			}
			place = v.place()
		}
		if settings := s.settings.with(s.options[place]); settings.ResumeSession && settings.notifies() {
			return targetGuidance + wakeGuidance + writes, nil
		}
		return targetGuidance + writes, nil
	})
}
