package session

import (
	"reflect"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/wording"
)

// Snapshot is the status of one key. Its text is safe to show, and it is never
// modified once it is handed out.
type Snapshot struct {
	// Enabled is false when reviewStatus is off, and the rest is then empty.
	Enabled bool
	// Loading says that a first lookup is under way.
	Loading bool
	// Source is "targets", "title", "branch" or "none".
	Source   string
	Requests []Request
	Footer   []Segment
	Details  []Line
	// Error says why the branch's pull requests could not be looked up.
	Error string
}

// Segment is one part of a footer or line: its Text, Tone, Priority and URL.
type Segment = wording.Segment

// Line is one line of a snapshot's details: its Indent and Segments.
type Line = wording.Line

// Request is the status of one pull request.
type Request struct {
	URL, Ref, Title string
	// State is empty until a lookup succeeds.
	State             forge.State
	Draft             bool
	Checks            forge.CheckState
	UnresolvedThreads int
	Mergeable         forge.Mergeability
	Approved          bool
	ChangesRequested  bool
	Awaiting          []string
	BotReviewing      bool
	Queued            bool
	// Error says why the last lookup failed.
	Error string
}

// publish words the findings, and tells those who wait for them.
func (r *round) publish(found findings) {
	snapshot := Snapshot{Source: "none"}
	if r.settings.ReviewStatus {
		snapshot = snapshotOf(found)
	}
	if !reflect.DeepEqual(snapshot, r.v.snapshot) {
		r.v.snapshot = snapshot
		if r.active && snapshot.Enabled || r.demand.Leased {
			for _, c := range r.audience(r.v) {
				c.listener.StatusChanged(r.v.place().directory, r.v.key.session, snapshot)
			}
		}
	}
	if len(r.v.waiters) > 0 && (!r.pending || !snapshot.Enabled) {
		for _, waiter := range r.v.waiters {
			waiter <- snapshot
		}
		r.v.waiters = nil
		r.touch(r.v)
	}
}

func snapshotOf(found findings) Snapshot {
	snapshot := Snapshot{
		Enabled: true, Loading: found.loading, Source: found.source, Error: wording.Problem(found.problem),
		Footer: wording.Footer(found.requests), Details: wording.Details(found.requests, found.problem),
	}
	for _, r := range found.requests {
		status := r.Status
		if status.Mergeable == "" {
			status.Mergeable = forge.MergeUnknown
		}
		snapshot.Requests = append(snapshot.Requests, Request{
			URL: r.Ref.URL, Ref: r.Ref.Short(), Title: wording.Title(status.Title),
			State: status.State, Draft: status.Draft, Checks: status.CI(),
			UnresolvedThreads: status.UnresolvedThreads, Mergeable: status.Mergeable,
			Approved: status.Approved(), ChangesRequested: status.ChangesRequested(),
			Awaiting: wording.Names(status.Awaiting()), BotReviewing: status.BotReviewing(), Queued: status.Queued,
			Error: wording.Problem(r.Err),
		})
	}
	return snapshot
}
