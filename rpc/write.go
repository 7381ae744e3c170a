package rpc

import "time"

// Write is an agent's attempt to write, with its verdict.
type Write struct {
	SessionID string    `json:"sessionID"`
	Time      time.Time `json:"time"`
	Tool      string    `json:"tool"`
	// Summary is a few words, such as `add "sev/2"`.
	Summary string `json:"summary"`
	// Verdict is "done", "denied", "failed", "partial" or "unknown".
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	// URL is that of the comment or issue that it made or changed.
	URL string `json:"url,omitempty"`
}
