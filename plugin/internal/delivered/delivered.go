// Package delivered remembers the latest messages that reached a host which
// would not drop a repeated one itself. Each is an empty file, so processes need
// no lock.
package delivered

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/forgewatch/forgewatch/rpc"
)

// kept is how many of the latest IDs are certain to be remembered. The record
// grows to twice that.
const kept = 256

// Remember records that the message with this ID was delivered.
func Remember(paths rpc.Paths, id string) error {
	err := os.MkdirAll(folder(paths), 0o700)
	if err == nil {
		err = os.WriteFile(marker(paths, id), nil, 0o600)
	}
	if err != nil {
		return fmt.Errorf("remember a delivered message: %w", err)
	}
	prune(folder(paths))
	return nil
}

// Has reports whether the ID is remembered. If the record cannot be read it is
// not, since a repeat does less harm than a loss.
func Has(paths rpc.Paths, id string) bool {
	_, err := os.Stat(marker(paths, id))
	return err == nil
}

func folder(paths rpc.Paths) string { return filepath.Join(paths.State, "delivered") }

// marker hashes the ID, which may have been read from a prompt.
func marker(paths rpc.Paths, id string) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(folder(paths), hex.EncodeToString(sum[:16]))
}

// prune ignores errors: another process may be pruning, and the next will try again.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= 2*kept {
		return
	}
	var markers []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			markers = append(markers, info)
		}
	}
	slices.SortFunc(markers, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range markers[min(kept, len(markers)):] {
		// File times are coarse, so one that ties with the last kept may be newer.
		if old.ModTime().Before(markers[kept-1].ModTime()) {
			_ = os.Remove(filepath.Join(dir, old.Name()))
		}
	}
}
