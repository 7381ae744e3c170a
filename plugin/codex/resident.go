package codex

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/forgewatch/forgewatch/plugin"
)

// homesDir has a file for each Codex home in use, which holds its path.
func homesDir(p plugin.Process) string { return filepath.Join(p.Dialer.Paths.State, "codex-homes") }

// announce tells the resident, now or when it starts, that Codex is running in a home.
func announce(p plugin.Process, home string) {
	if !filepath.IsAbs(home) {
		return
	}
	err := os.MkdirAll(homesDir(p), 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(homesDir(p), digest(home)), []byte(home), 0o600)
	}
	if err != nil {
		p.Log.Warn("cannot announce Codex, so its threads will not be woken", "error", err)
	}
}

// reside sleeps until a home is announced, and then bridges its app-server for
// as long as that runs.
func reside(ctx context.Context, p plugin.Process) {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		if err = os.MkdirAll(homesDir(p), 0o700); err == nil {
			err = watcher.Add(homesDir(p))
		}
	}
	if err != nil {
		p.Log.Warn("cannot watch for Codex, so its threads will not be woken", "error", err)
		return
	}

	var bridges sync.WaitGroup
	defer bridges.Wait()
	announced := map[string]signal{}
	for {
		for _, home := range homes(p) {
			if announced[home] == nil {
				again := newSignal()
				announced[home] = again
				bridges.Go(func() {
					for again.await(ctx) {
						runBridge(ctx, p, home, recheckInterval)
					}
				})
			}
			announced[home].raise()
		}
		select {
		case <-watcher.Events:
		case <-watcher.Errors: // Events were lost, and all is read again anyway.
		case <-ctx.Done():
			return
		}
	}
}

// homes leaves out a file that is being written, since another event follows.
func homes(p plugin.Process) []string {
	var homes []string
	entries, _ := os.ReadDir(homesDir(p))
	for _, entry := range entries {
		if home, err := os.ReadFile(filepath.Join(homesDir(p), entry.Name())); err == nil && digest(string(home)) == entry.Name() {
			homes = append(homes, string(home))
		}
	}
	return homes
}

// A signal stays raised until it is received.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (s signal) await(ctx context.Context) bool {
	select {
	case <-s:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
