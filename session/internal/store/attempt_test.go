package store

import (
	"path/filepath"
	"testing"
)

func TestOnlyTheNewestAttemptsOfAnItemAreKept(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "state.db"))
	check(t, s.Write(func(tx *Tx) error {
		_, err := tx.PutAttempt(Attempt{Item: "quiet"})
		for range maxAttempts + 3 {
			check(t, err)
			_, err = tx.PutAttempt(Attempt{Item: "busy"})
		}
		return err
	}))
	quiet, err := s.Attempts("quiet")
	check(t, err)
	busy, err := s.Attempts("busy")
	check(t, err)
	if len(quiet) != 1 || len(busy) != maxAttempts || busy[0].ID != 5 {
		t.Errorf("kept %d and %d attempts, the latter from %d", len(quiet), len(busy), busy[0].ID)
	}
}
