// Package session is the service that owns all of forgewatch's state: targets,
// titles, status, and the feedback on its way to agents.
//
// One goroutine, the owner, touches that state and never waits for a forge or
// a host. Each event marks the views that it concerns. The owner then reviews
// them: it works out afresh what each needs looked up, shown, renamed and
// delivered, and starts workers for whatever must wait.
package session

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/lease"
	"github.com/forgewatch/forgewatch/session/internal/schedule"
	"github.com/forgewatch/forgewatch/session/internal/shared"
	"github.com/forgewatch/forgewatch/session/internal/store"
	"github.com/forgewatch/forgewatch/session/internal/task"
	"github.com/forgewatch/forgewatch/target/checkout"
)

var (
	// ErrInvalid is wrapped by errors about a call's arguments.
	ErrInvalid = errors.New("invalid params")
	// ErrStopped is returned once the service is closed.
	ErrStopped = errors.New("the daemon is stopping; try again")
)

// Config is what a [Service] works with.
type Config struct {
	// Database is the path of the SQLite file. The caller must hold the lock on
	// it. Wake files go in a folder beside it.
	Database string
	Forges   *forge.Registry
	Settings Settings
	// Log may be nil.
	Log *slog.Logger
	// ReadCheckout stands in for [checkout.Read] if it is not nil.
	ReadCheckout func(ctx context.Context, directory string) (checkout.Checkout, error)
}

// Service is safe for concurrent use.
type Service struct {
	forges       *forge.Registry
	log          *slog.Logger
	wakeFiles    wakeFiles
	readCheckout func(context.Context, string) (checkout.Checkout, error)
	jobs         *shared.Results[jobsKey, jobsRead]

	work       chan func()
	quit       context.CancelFunc
	stopped    chan struct{}
	idle       chan struct{}
	deliveries sync.WaitGroup
	// writes counts those to forges and task files. A delivery may start one.
	writes sync.WaitGroup
	close  func() error

	// running ends when stopping begins, and alive when the grace is over.
	running, alive context.Context
	beginStopping  context.CancelFunc

	// The rest belongs to the owner.
	store     *store.Store
	settings  Settings
	options   map[hostPlace]Options
	clients   map[*Client]struct{}
	observers map[*Client]func(string, *Summary)
	hosts     map[hostPlace][]*Client // oldest first
	views     map[viewKey]*view
	dirty     map[*view]struct{}
	agenda    schedule.Agenda[*view]
	leases    *lease.Book[*view, *Client]
	marks     schedule.Marks
	lookups   lookups
	tasks     *task.Folder // nil unless they are configured
	// writing holds the digests of the writes under way. Once drained, none begins.
	writing map[string]bool
	drained bool
	// paused is how a new session begins.
	paused bool
	// lastSet orders the setting of targets, even if the clock does not.
	lastSet   time.Time
	storeDown bool
	nextTidy  time.Time
	idleSince time.Time
}

// Open starts a service on a database, creating it if need be.
func Open(ctx context.Context, config Config) (*Service, error) {
	db, err := store.Open(ctx, config.Database)
	if err != nil {
		return nil, err
	}
	s := &Service{
		forges: config.Forges, log: config.Log, readCheckout: config.ReadCheckout,
		wakeFiles: wakeFiles(filepath.Join(filepath.Dir(config.Database), "wake")),
		work:      make(chan func()), stopped: make(chan struct{}), idle: make(chan struct{}),
		store: db, settings: config.Settings, options: map[hostPlace]Options{},
		clients: map[*Client]struct{}{}, observers: map[*Client]func(string, *Summary){}, hosts: map[hostPlace][]*Client{},
		views: map[viewKey]*view{}, dirty: map[*view]struct{}{}, leases: lease.NewBook[*view, *Client](),
		tasks: openTasks(config.Settings.Tasks), writing: map[string]bool{}, jobs: shared.NewResults[jobsKey, jobsRead](jobsLifetime),
	}
	if s.log == nil {
		s.log = slog.New(slog.DiscardHandler)
	}
	if s.readCheckout == nil {
		s.readCheckout = checkout.Read
	}
	s.lookups = s.newLookups()
	s.forges.Configure(config.Settings.Sites)
	if err := s.load(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.alive, s.quit = context.WithCancel(context.WithoutCancel(ctx))
	s.running, s.beginStopping = context.WithCancel(s.alive)
	s.close = sync.OnceValue(s.shutDown)
	go s.own()
	return s, nil
}

// Configure puts new settings in force.
func (s *Service) Configure(settings Settings) {
	_ = s.do(func() {
		old := s.settings
		s.settings = settings
		if !reflect.DeepEqual(old.Tasks, settings.Tasks) {
			s.tasks = openTasks(settings.Tasks)
		}
		s.announceTools(old)
		s.forges.Configure(settings.Sites)
		for _, v := range s.views {
			s.reconsider(v)
		}
	})
}

// do runs f on the owner, and waits for it.
func (s *Service) do(f func()) error {
	done := make(chan struct{})
	select {
	case s.work <- func() { defer close(done); f() }:
		<-done
		return nil
	case <-s.stopped:
		return ErrStopped
	}
}

// ask runs f on the owner, and returns what it does.
func ask[T any](s *Service, f func() (T, error)) (result T, err error) {
	if stopped := s.do(func() { result, err = f() }); stopped != nil {
		return result, stopped
	}
	return result, err
}

// wallClock has no monotonic reading, so that time asleep counts towards deadlines.
func wallClock() time.Time { return time.Now().Round(0) }

func (s *Service) own() {
	defer close(s.stopped)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case f := <-s.work:
			f()
		case <-timer.C:
		case <-s.alive.Done():
			return
		}
		if next := s.advance(wallClock()); next.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(time.Until(next))
		}
	}
}

// advance does all that is due, and returns when more will be.
func (s *Service) advance(now time.Time) time.Time {
	if s.stopping() {
		return time.Time{}
	}
	nextTidy := s.tidy(now)
	for _, v := range s.agenda.TakeDue(now) {
		s.touch(v)
	}
	for len(s.dirty) > 0 {
		for v := range s.dirty {
			s.review(v, now)
		}
	}
	return schedule.Earliest(s.agenda.Next(), s.startLookups(now), s.watchIdleness(now), nextTidy)
}
