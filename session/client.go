package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/forgewatch/forgewatch/session/internal/store"
	"github.com/forgewatch/forgewatch/target"
)

const (
	maxIDBytes   = 256
	maxPathBytes = 4096
)

// Listener hears what concerns a client. Its methods must not block, or call the service.
type Listener interface {
	TargetChanged(sessionID string, targets []target.Target)
	StatusChanged(directory, key string, snapshot Snapshot)
	Notice(Notice)
	// ToolsChanged is called on agent hosts only.
	ToolsChanged([]Tool)
}

// Host is an agent host. Its methods return when their context ends.
type Host interface {
	// Session returns nil for a session that is gone.
	Session(ctx context.Context, sessionID string) (*HostSession, error)
	Rename(ctx context.Context, sessionID, title string) error
	// Deliver returns once the message is queued.
	Deliver(ctx context.Context, delivery Delivery) error
}

// ErrHostGone is what a [Host] wraps when its connection has ended. An absent
// host is no failure: what it missed is done when it returns.
var ErrHostGone = errors.New("the host is gone")

// HostSession is a session as its host sees it.
type HostSession struct{ Directory, Title, ParentID string }

// Hello introduces a client.
type Hello struct {
	// Directory is the default for the client's calls. It is absolute, or empty.
	Directory string
	// HostName, with either Host or Pull, makes the client an agent host. A Host
	// with no Directory serves its sessions in all that have no other.
	HostName string
	Host     Host
	// Pull is for a host that cannot be called, and asks instead.
	Pull bool
	// Background says that the client alone is no reason to keep running.
	Background bool
	// Options apply to the host's sessions in Directory.
	Options Options
}

// Client is one connection to the service. It is safe for concurrent use.
type Client struct {
	s          *Service
	listener   Listener
	describing chan struct{}

	// The rest belongs to the owner.
	place                   hostPlace
	host                    Host
	pulls, background, gone bool
}

// hostPlace is an agent host's name and one of its directories.
type hostPlace struct{ host, directory string }

// Connect adds a client, which must be closed.
func (s *Service) Connect(listener Listener) *Client {
	c := &Client{s: s, listener: listener, describing: make(chan struct{}, maxDescribing)}
	_ = s.do(func() { s.clients[c] = struct{}{} })
	return c
}

// Initialize introduces the client. It is optional, and may be repeated.
func (c *Client) Initialize(hello Hello) error {
	directory, err := cleanDirectory(hello.Directory)
	if err != nil {
		return err
	}
	if hello.Host != nil || hello.Pull {
		if err := checkID("host.name", hello.HostName); err != nil {
			return err
		}
	}
	s := c.s
	return s.do(func() {
		s.removeHost(c)
		c.place, c.host = hostPlace{hello.HostName, directory}, hello.Host
		c.pulls, c.background = hello.Pull, hello.Background
		if c.host != nil || c.pulls {
			s.setOptions(c.place, hello.Options)
		}
		if c.host != nil && !c.gone {
			s.hosts[c.place] = append(s.hosts[c.place], c)
			s.touchServedBy(c)
		}
	})
}

// Close ends the connection. Its leases run out by themselves.
func (c *Client) Close() { _ = c.s.do(func() { c.s.disconnect(c) }) }

func (s *Service) disconnect(c *Client) {
	c.gone = true
	delete(s.clients, c)
	delete(s.observers, c)
	s.removeHost(c)
}

func (s *Service) removeHost(c *Client) {
	if c.host == nil {
		return
	}
	s.hosts[c.place] = slices.DeleteFunc(s.hosts[c.place], func(other *Client) bool { return other == c })
	if len(s.hosts[c.place]) == 0 {
		delete(s.hosts, c.place)
	}
	s.touchServedBy(c)
}

func (s *Service) touchServedBy(c *Client) {
	for _, v := range s.views {
		if session := v.conversation; session != nil && (session.reporter == c || v.place() == c.place || c.place == hostPlace{host: session.Host}) {
			s.touch(v)
		}
	}
}

// hostOf returns the connection that last reported a session or, once that is
// gone, the newest with the same host name and its directory or none.
func (s *Service) hostOf(v *view) *Client {
	if v.conversation == nil {
		return nil
	}
	if c := v.conversation.reporter; c != nil && !c.gone && c.host != nil {
		return c
	}
	for _, place := range []hostPlace{v.place(), {host: v.place().host}} {
		if candidates := s.hosts[place]; len(candidates) > 0 {
			return candidates[len(candidates)-1]
		}
	}
	return nil
}

// hostLeft reports whether a call failed only because its host went away.
func (s *Service) hostLeft(c *Client, err error) bool {
	if errors.Is(err, ErrHostGone) && c.host != nil {
		s.removeHost(c)
		c.host = nil
	}
	return err != nil && (c.gone || c.host == nil)
}

// setOptions stores them too, since they must hold while the host is away.
func (s *Service) setOptions(place hostPlace, options Options) {
	if reflect.DeepEqual(s.options[place], options) {
		return
	}
	s.options[place] = options
	_ = s.write(func(tx *store.Tx) error {
		encoded, err := json.Marshal(options)
		tx.PutOptions(store.Options{Host: place.host, Directory: place.directory, JSON: string(encoded)})
		return err
	})
	for _, v := range s.views {
		if v.place() == place {
			s.reconsider(v)
		}
	}
}

func invalid(format string, args ...any) error {
	return invalidError(fmt.Sprintf(format, args...))
}

type invalidError string

func (e invalidError) Error() string { return string(e) }

func (invalidError) Unwrap() error { return ErrInvalid }

func checkID(member, id string) error {
	if id == "" || len(id) > maxIDBytes || oneLine(id, maxIDBytes) != id {
		return invalid("%s must be 1 to %d bytes of plain text", member, maxIDBytes)
	}
	return nil
}

func cleanDirectory(directory string) (string, error) {
	if directory == "" {
		return "", nil
	}
	if !filepath.IsAbs(directory) || len(directory) > maxPathBytes {
		return "", invalid("directory must be an absolute path of at most %d bytes", maxPathBytes)
	}
	return filepath.Clean(directory), nil
}
