package daemon

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/forgewatch/forgewatch/rpc"
)

const (
	// handover is longer than a daemon takes to stop.
	handover = 8 * time.Second
	// lockPoll is how often a waiting process tries the lock.
	lockPoll = 10 * time.Millisecond
)

// lockOf returns the lock that a daemon holds for life. Its file is never
// deleted, or two processes could lock two files of one name.
func lockOf(paths rpc.Paths) *flock.Flock {
	return flock.New(filepath.Join(paths.State, "forgewatch.lock"))
}

// acquire takes the lock. It waits while the holder does not answer, since
// that one is starting or stopping.
func acquire(ctx context.Context, paths rpc.Paths) (*flock.Flock, error) {
	if err := os.MkdirAll(paths.State, 0o700); err != nil {
		return nil, fmt.Errorf("make the state folder: %w", err)
	}
	if err := os.Chmod(paths.State, 0o700); err != nil {
		return nil, fmt.Errorf("make the state folder private: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, handover, stuck(paths))
	defer cancel()
	lock := lockOf(paths)
	for {
		switch locked, err := lock.TryLock(); {
		case err != nil:
			return nil, fmt.Errorf("lock the state folder: %w", err)
		case locked:
			return lock, nil
		case listening(ctx, paths):
			return nil, fmt.Errorf("a daemon is already running for %s; `forgewatch stop` stops it", paths.State)
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
}

// Running reports whether a daemon holds the lock. It creates nothing.
func Running(paths rpc.Paths) (bool, error) {
	lock := lockOf(paths)
	if _, err := os.Stat(lock.Path()); os.IsNotExist(err) {
		return false, nil
	}
	free, err := lock.TryRLock()
	if err != nil {
		return false, fmt.Errorf("test the daemon's lock: %w", err)
	}
	return !free, lock.Unlock()
}

func listening(ctx context.Context, paths rpc.Paths) bool {
	conn, err := rpc.Dialer{Paths: paths, NoStart: true}.DialSocket(ctx)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(lockPoll):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func stuck(paths rpc.Paths) error {
	return fmt.Errorf("the daemon does not answer; end its process, whose pid is on the last \"serving\" line of %s", Log(paths))
}
