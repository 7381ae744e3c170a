package claude

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// handover is a file with the ID of the message that a session was last handed.
// It only spares repeats, so its errors are ignored.
type handover string

func (e *event) handover() handover {
	return handover(filepath.Join(e.call.Dialer.Paths.State, name, fileName(e.SessionID)))
}

func (h handover) note(id string) {
	if os.MkdirAll(filepath.Dir(string(h)), 0o700) == nil {
		_ = os.WriteFile(string(h), []byte(id), 0o600)
	}
}

func (h handover) id() string {
	data, _ := os.ReadFile(string(h))
	return string(data)
}

func (h handover) forget() { _ = os.Remove(string(h)) }

// fileName names a session's files as the daemon does.
func fileName(sessionID string) string {
	sum := sha256.Sum256([]byte(sessionID))
	return hex.EncodeToString(sum[:12])
}
