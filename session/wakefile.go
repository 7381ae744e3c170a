package session

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
)

// wakeFiles is the folder of the files that pulling hosts watch.
type wakeFiles string

// path hashes the ID, which a client chose.
func (w wakeFiles) path(sessionID string) string {
	sum := sha256.Sum256([]byte(sessionID))
	return filepath.Join(string(w), hex.EncodeToString(sum[:12]))
}

func (w wakeFiles) create(sessionID string) (string, error) {
	return w.path(sessionID), w.append(sessionID, "")
}

// touch makes the file longer, which every watcher notices.
func (w wakeFiles) touch(sessionID string) error { return w.append(sessionID, "\n") }

func (w wakeFiles) append(sessionID, text string) error {
	if err := os.MkdirAll(string(w), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(w.path(sessionID), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func (w wakeFiles) remove(sessionID string) { _ = os.Remove(w.path(sessionID)) } // It may never have had one.
