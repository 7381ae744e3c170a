package rpc

import "time"

// Session is what the daemon knows of one session.
type Session struct {
	SessionID string `json:"sessionID"`
	Host      string `json:"host"`
	Directory string `json:"directory"`
	Title     string `json:"title"`
	// Connected says that a host can be reached for the session now.
	Connected  bool      `json:"connected"`
	Closed     bool      `json:"closed"`
	LastActive time.Time `json:"lastActive"`
	Targets    []Target  `json:"targets"`
	Snapshot   Snapshot  `json:"snapshot"`
}

// SessionList holds root sessions, the most recently active first.
type SessionList struct {
	Sessions []Session `json:"sessions"`
}

// FindSessionParams asks for the one [Session] whose ID is Prefix or begins with it.
type FindSessionParams struct {
	Prefix string `json:"prefix"`
}
