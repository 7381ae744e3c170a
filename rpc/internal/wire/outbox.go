package wire

import (
	"container/list"
	"errors"
	"os"
	"slices"
	"sync"
	"time"
)

// maxUnsent is how many bytes of replies, and how many of notifications, may
// wait behind the message being written.
const maxUnsent = 8 << 20

var errOverflow = errors.New("too many unread messages")

// A kind of line has its own way to stay bounded.
type kind int

const (
	// A reply is never refused: while too many wait, no request is handled.
	kindReply kind = iota
	// A notification cannot wait, so too many of them end the connection.
	kindNotification
	// A state replaces its older line, so there is one a key however slow the reader.
	kindLatest
	// Each call has a caller that waits for it.
	kindCall
	kinds
)

type outgoing struct {
	kind kind
	// key is set for kindLatest only.
	key  string
	line []byte
}

// outbox holds the lines that wait for the writer.
type outbox struct {
	mu      sync.Mutex
	changed sync.Cond
	lines   list.List // of outgoing
	byKey   map[string]*list.Element
	size    [kinds]int
	closed  bool
	// heldFrom, if not nil, is a marker in lines that the writer stops at.
	heldFrom *list.Element
}

func newOutbox() *outbox {
	o := &outbox{byKey: map[string]*list.Element{}}
	o.changed.L = &o.mu
	return o
}

// put queues a line. One with a key withdraws its predecessor and goes to the
// back, so that it never overtakes an older reply.
func (o *outbox) put(message outgoing) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return ErrClosed
	}
	if older := o.byKey[message.key]; older != nil {
		o.remove(older)
	}
	if message.kind == kindNotification && o.size[kindNotification] >= maxUnsent {
		return errOverflow
	}
	o.size[message.kind] += len(message.line)
	switch {
	case message.kind == kindLatest:
		o.byKey[message.key] = o.lines.PushBack(message)
	case o.heldFrom != nil:
		o.lines.InsertBefore(message, o.heldFrom)
	default:
		o.lines.PushBack(message)
	}
	o.changed.Broadcast()
	return nil
}

// awaitRoom waits until another reply may be queued.
func (o *outbox) awaitRoom() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.size[kindReply] >= maxUnsent && !o.closed {
		o.changed.Wait()
	}
}

// hold keeps new lines with a key behind all others until release is called.
func (o *outbox) hold() (release func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.heldFrom = o.lines.PushBack(outgoing{})
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.lines.Remove(o.heldFrom)
		o.heldFrom = nil
		o.changed.Broadcast()
	}
}

// take waits for the next line. It returns nil once there will be none.
func (o *outbox) take() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.lines.Front() == o.heldFrom {
		if o.closed {
			return nil
		}
		o.changed.Wait()
	}
	return o.remove(o.lines.Front())
}

func (o *outbox) remove(element *list.Element) []byte {
	message, _ := o.lines.Remove(element).(outgoing)
	delete(o.byKey, message.key)
	o.size[message.kind] -= len(message.line)
	o.changed.Broadcast()
	return message.line
}

// close refuses new lines, and leaves the queued ones to be taken.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.changed.Broadcast()
}

// discard closes the outbox and forgets the lines that could be taken.
func (o *outbox) discard() {
	o.close()
	for o.take() != nil {
		continue
	}
}

// send reports whether message was queued. It drops a peer that is too far behind.
func (p *Peer) send(message outgoing) bool {
	err := p.outbox.put(message)
	if errors.Is(err, errOverflow) {
		p.drop(err)
	}
	return err == nil
}

func (p *Peer) drop(cause error) {
	p.config.Log.Warn("dropped a connection that does not read", "error", cause)
	p.Close()
}

// write empties the outbox into the socket.
func (p *Peer) write() {
	for line := p.outbox.take(); line != nil; line = p.outbox.take() {
		switch err := p.writeLine(line); {
		case errors.Is(err, os.ErrDeadlineExceeded):
			p.drop(err)
		case err != nil:
			// The other end has left. What it sent before that is still handled.
			p.outbox.discard()
		}
	}
}

// writeLine renews the deadline as it goes, so a slow reader is no stuck one.
func (p *Peer) writeLine(line []byte) error {
	for chunk := range slices.Chunk(line, 64<<10) {
		if err := p.socket.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
			return err
		}
		if _, err := p.socket.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}
