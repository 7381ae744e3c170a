package claude

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"github.com/forgewatch/forgewatch/rpc"
)

// note is a small file in which one hook leaves a text for a later one. No
// feedback depends on it, so its errors are ignored.
type note string

// handover holds the ID of the message that the session was last handed.
func (e *event) handover() note { return noteOn(e.call.Dialer.Paths, e.SessionID, "message") }

// missedTurn holds what began the turn, until the daemon has been told.
func (e *event) missedTurn() note { return noteOn(e.call.Dialer.Paths, e.SessionID, "turn") }

// scheduled holds a digest of each prompt that the agent scheduled. It outlasts
// the session, which may be resumed with its schedules.
func (e *event) scheduled() note { return noteOn(e.call.Dialer.Paths, e.SessionID, "scheduled") }

// shownTitle holds the title that Claude Code shows, which hooks are told only if it was set by name.
func shownTitle(paths rpc.Paths, sessionID string) note { return noteOn(paths, sessionID, "title") }

func noteOn(paths rpc.Paths, sessionID, subject string) note {
	return note(filepath.Join(paths.State, name, fileName(sessionID)+"."+subject))
}

func (n note) write(text string) {
	if (n.read() != text || !n.exists()) && os.MkdirAll(filepath.Dir(string(n)), 0o700) == nil {
		_ = os.WriteFile(string(n), []byte(text), 0o600)
	}
}

func (n note) read() string {
	data, _ := os.ReadFile(string(n))
	return string(data)
}

func (n note) exists() bool {
	_, err := os.Stat(string(n))
	return err == nil
}

func (n note) forget() { _ = os.Remove(string(n)) }

// fileName names a session's files as the daemon does.
func fileName(sessionID string) string {
	sum := sha256.Sum256([]byte(sessionID))
	return hex.EncodeToString(sum[:12])
}
