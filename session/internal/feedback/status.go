package feedback

import (
	"slices"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/plain"
)

// Glance is one reading of an open pull request's status, for one session.
type Glance struct {
	// Request is the pull request's URL.
	Request string
	Status  forge.Status
	// First says that the session has not seen the pull request open before.
	First bool
	// WasMergeable says that the last definite answer was that it could be merged.
	WasMergeable bool
	Ledger       []Item
	// Off holds the kinds that the user does not want sent.
	Off map[Kind]bool
	Now time.Time
}

// FailureID returns the ledger's ID for one run of a check on a commit.
func FailureID(commit string, check forge.Check) string {
	return "check:" + digest(commit, check.Key, check.RunID)
}

// FailureIDs returns those of the checks that stand failed.
func FailureIDs(status forge.Status) []string {
	var ids []string
	for _, check := range status.Checks {
		if check.State == forge.CheckFailed {
			ids = append(ids, FailureID(status.HeadCommit, check))
		}
	}
	return ids
}

// Observe returns the items to record: new failures, a new conflict, and those
// that no longer hold.
func Observe(g Glance) (changed []Item) {
	failing := FailureIDs(g.Status)
	states := map[string]State{}
	for _, item := range g.Ledger {
		states[item.ID] = item.State
		if reason := g.obsolete(item, failing); reason != "" && item.Open() {
			changed = append(changed, item.Becomes(Dropped, reason, g.Now))
		}
	}
	for _, check := range g.Status.Checks {
		id := FailureID(g.Status.HeadCommit, check)
		if check.State == forge.CheckFailed && (states[id] == "" || states[id] == Dropped) {
			content := Content{Name: plain.Line(check.Name, maxName), URL: plain.URL(check.URL, g.Request)}
			changed = append(changed, g.admit(id, FailedCheck, content, "a check failed on the head commit"))
		}
	}
	if g.WasMergeable && g.Status.Mergeable == forge.Conflicting {
		// Sessions that see it in the same poll come to the same ID.
		id := "conflict:" + digest(g.Status.HeadCommit, g.Now.UTC().Format(time.RFC3339Nano))
		changed = append(changed, g.admit(id, Conflict, Content{URL: g.Request}, "it went from mergeable to conflicting"))
	}
	return changed
}

func (g Glance) obsolete(item Item, failing []string) string {
	switch {
	case item.Kind == Conflict && g.Status.Mergeable == forge.Mergeable:
		return "the conflict is gone"
	case item.Kind != FailedCheck || slices.Contains(failing, item.ID):
		return ""
	case item.Content.Commit != g.Status.HeadCommit:
		return "its commit was replaced"
	default:
		return "the check was run again"
	}
}

func (g Glance) admit(id string, kind Kind, content Content, reason string) Item {
	content.Time, content.Commit = g.Now.UTC().Truncate(time.Second), g.Status.HeadCommit
	item := Item{Request: g.Request, ID: id, Kind: kind, Content: content, Ripe: true}
	// An item that comes back stays with the message that may already hold it.
	if i := slices.IndexFunc(g.Ledger, func(old Item) bool { return old.ID == id }); i >= 0 {
		item.Message, item.Woke = g.Ledger[i].Message, g.Ledger[i].Woke
	}
	switch {
	case g.First:
		return item.Becomes(Baseline, "it was there at the first look", g.Now)
	case !g.Status.Mine:
		return item.Becomes(Skipped, "you neither wrote the pull request nor are assigned to it", g.Now)
	case g.Off[kind]:
		return item.Becomes(Skipped, ReasonOff, g.Now)
	default:
		return item.Becomes(Waiting, reason, g.Now)
	}
}

// JobReport is a failed job with the lines of its log that matter, if any may be shown.
type JobReport struct {
	Job     forge.Job
	Excerpt string
}

// WithJobs returns a failed check with its jobs, which share the room of one item.
func (it Item) WithJobs(reports []JobReport) Item {
	var parts []string
	for _, report := range reports {
		heading := "Job: " + plain.Line(report.Job.Name, maxName) + " " + plain.URL(report.Job.URL, "") + "\n"
		excerpt := []rune(plain.Text(report.Excerpt))
		// The end of an excerpt is nearest to the failure.
		room := max(0, maxItemText/len(reports)-len(heading)-2)
		parts = append(parts, strings.TrimSpace(heading+string(excerpt[max(0, len(excerpt)-room):])))
	}
	it.Content.Text = plain.Cut(strings.Join(parts, "\n\n"), maxItemText)
	return it
}
