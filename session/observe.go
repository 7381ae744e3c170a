package session

import (
	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/store"
	"github.com/forgewatch/forgewatch/session/internal/wording"
	"github.com/forgewatch/forgewatch/title"
)

// observeStatus records what a target's status means for its session. It
// writes nothing if that is no news.
func (r *round) observeStatus(t *trackedTarget, status forge.Status) {
	seen := t.Target
	seen.State, seen.BranchKnown = status.State, true
	seen.BranchIssue, _ = title.IssueNumber(status.SourceBranch)
	if seen == t.Target || !r.canWrite() {
		return
	}
	finished := t.State == forge.Open && seen.State != forge.Open
	err := r.updateTarget(r.v, t, seen, func(tx *store.Tx) error {
		if !finished {
			return nil
		}
		return dropOpenItems(tx, r.c.ID, t.URL, "its pull request is "+string(seen.State))
	})
	if err == nil && finished && r.settings.ReviewStatus {
		variant := map[forge.State]string{forge.Merged: "success", forge.Closed: "info"}[seen.State]
		news := t.ref.Repo.Server.Kind.Noun + " " + t.ref.Short() + " was " + string(seen.State)
		r.notify(r.v, Notice{Message: news + ": " + wording.Title(status.Title), Variant: variant})
	}
}

// dropOpenItems gives up on what is held or waiting for one pull request.
func dropOpenItems(tx *store.Tx, sessionID, request, reason string) error {
	items, err := tx.Ledger(sessionID, request)
	for _, item := range items {
		if item.Open() {
			tx.PutItems(sessionID, item.Becomes(feedback.Dropped, reason, wallClock()))
		}
	}
	return err
}
