package session

import (
	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/created"
	"github.com/forgewatch/forgewatch/target"
)

// CommandRan reports a shell command that succeeded in a session. A pull request
// that it created becomes a target, since models forget to set it.
func (c *Client) CommandRan(sessionID, command, output string) error {
	if err := checkID("sessionID", sessionID); err != nil {
		return err
	}
	s := c.s
	hints, err := ask(s, func() (forge.Hints, error) { return s.options[c.place].Hints, nil })
	if err != nil {
		return err
	}
	refs := created.Requests(command, output, s.forges.CreateCommands(), func(url string) (forge.Ref, error) { return s.forges.Parse(url, hints) })
	if len(refs) == 0 {
		return nil
	}
	c.identify(s.running, sessionID)
	_, err = ask(s, func() (*view, error) {
		v := s.sessionView(sessionID)
		if c.report(v, HostSession{}); !v.conversation.kept() {
			return v, nil
		}
		return v, s.link(v, refs)
	})
	return err
}

// link adds new pull requests to the targets. A lone issue gives way, and becomes their issue.
func (s *Service) link(v *view, refs []forge.Ref) error {
	change := target.Change{Operation: "add"}
	sameServer := true
	targets := v.conversation.targets
	for _, ref := range refs {
		change.URLs = append(change.URLs, ref.URL)
		sameServer = sameServer && len(targets) == 1 && targets[0].ref.Repo.Server.URL == ref.Repo.Server.URL
	}
	if sameServer && targets[0].ref.IsIssue {
		change.Operation, change.IssueURL = "replace", targets[0].URL
	}
	outcome, err := s.planTargets(v, change)
	if err != nil {
		s.notify(v, Notice{Title: "The new pull request is not a target", Message: err.Error(), Variant: "warning"})
		return nil
	}
	return s.setTargets(v, outcome)
}
