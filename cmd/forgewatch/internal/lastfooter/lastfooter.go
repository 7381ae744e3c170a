// Package lastfooter keeps the footer that each key last had, to show while
// the daemon is away.
package lastfooter

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"github.com/forgewatch/forgewatch/rpc"
)

// lifetime is how long an unchanged footer is kept. One that is still in use
// is then written again.
const lifetime = 7 * 24 * time.Hour

// Cache is a folder with one small file per key.
type Cache struct{ Dir string }

// Save records a key's footer. It writes only if that has changed, and then
// also drops old footers.
func (c Cache) Save(key string, footer rpc.Footer) error {
	file := c.file(key)
	if len(footer.Segments) == 0 {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(footer)
	if err != nil {
		return err
	}
	if saved, err := os.ReadFile(file); err == nil && bytes.Equal(saved, data) {
		return nil
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	c.prune()
	return atomic.WriteFile(file, bytes.NewReader(data))
}

// Stale returns a key's last footer marked as stale, or an empty one. Its
// colours are gone, since what passed then may be failing now.
func (c Cache) Stale(key string) rpc.Footer {
	var footer rpc.Footer
	data, err := os.ReadFile(c.file(key))
	if err != nil || json.Unmarshal(data, &footer) != nil || len(footer.Segments) == 0 {
		return rpc.Footer{}
	}
	for i := range footer.Segments {
		footer.Segments[i].Tone = "muted"
	}
	footer.Segments = append(footer.Segments, rpc.Segment{Text: "stale", Tone: "warning"})
	footer.Text += rpc.Separator + "stale"
	return footer
}

func (c Cache) file(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.Dir, fmt.Sprintf("%x.json", sum[:12]))
}

// prune ignores errors: another process may be pruning too, and the next
// change tries again.
func (c Cache) prune() {
	entries, _ := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(c.Dir, entry.Name()))
		}
	}
}
