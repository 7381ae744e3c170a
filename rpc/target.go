package rpc

// Target is an issue or pull request that a session works on.
type Target struct {
	URL      string `json:"url"`
	IssueURL string `json:"issueUrl,omitempty"`
}

// Targets lists a session's targets, and is empty while it follows its branch.
// URL and IssueURL repeat the first target.
type Targets struct {
	URL      string   `json:"url,omitempty"`
	IssueURL string   `json:"issueUrl,omitempty"`
	Targets  []Target `json:"targets,omitempty"`
}

// TargetChanged is the body of [EventTargetChanged].
type TargetChanged struct {
	SessionID string `json:"sessionID"`
	Targets
}

// SetTargetsParams changes a session's targets on the user's behalf.
type SetTargetsParams struct {
	SessionID string `json:"sessionID"`
	// Targets are URLs, or the one word "branch".
	Targets []string `json:"targets"`
	// Operation is "replace" (the default), "add" or "remove".
	Operation string `json:"operation,omitempty"`
	IssueURL  string `json:"issueUrl,omitempty"`
}

// SetTargetsResult is the targets after a change.
type SetTargetsResult struct {
	Targets
	// Absent lists the URLs that were to be removed but were no targets.
	Absent []string `json:"absent,omitempty"`
}
