package wire

import (
	"context"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	// maxUnhandled is how many bytes of requests may wait or run. Past it the
	// peer stops reading. It is large because replies wait behind requests, and
	// a handler may be waiting for one.
	maxUnhandled = 8 << 20
	// requestOverhead is what a request counts for besides its text.
	requestOverhead = 512
)

// lane is a queue of requests. Every request passes through the ordered lane,
// and a slow one then through the slow lane.
type lane struct {
	requests []*jsonrpc2.Request
	closed   bool
}

// inbox holds the requests that have been read and not yet handled.
type inbox struct {
	mu            sync.Mutex
	changed       sync.Cond
	ordered, slow lane
	size          int
}

func newInbox() *inbox {
	in := &inbox{}
	in.changed.L = &in.mu
	return in
}

func sizeOf(request *jsonrpc2.Request) int {
	return requestOverhead + len(request.Method) + len(request.ID.Str) + len(paramsOf(request))
}

// Handle runs on the read loop, and only queues the request.
func (in *inbox) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	request.Meta, request.ExtraFields = nil, nil
	in.update(func() {
		for in.size >= maxUnhandled && !in.ordered.closed {
			in.changed.Wait()
		}
		in.size += sizeOf(request)
		in.ordered.add(request)
	})
}

func (l *lane) add(request *jsonrpc2.Request) {
	if !l.closed {
		l.requests = append(l.requests, request)
	}
}

// take waits for the next request of a lane. It returns nil once there will be none.
func (in *inbox) take(from *lane) *jsonrpc2.Request {
	in.mu.Lock()
	defer in.mu.Unlock()
	for len(from.requests) == 0 {
		if from.closed {
			return nil
		}
		in.changed.Wait()
	}
	request := from.requests[0]
	from.requests[0] = nil
	from.requests = from.requests[1:]
	return request
}

func (in *inbox) moveToSlow(request *jsonrpc2.Request) { in.update(func() { in.slow.add(request) }) }

func (in *inbox) finish(request *jsonrpc2.Request) { in.update(func() { in.size -= sizeOf(request) }) }

func (in *inbox) close() { in.update(func() { in.ordered.closed = true }) }

func (in *inbox) closeSlow() { in.update(func() { in.slow.closed = true }) }

func (in *inbox) discard() {
	in.update(func() { in.ordered, in.slow = lane{closed: true}, lane{closed: true} })
}

func (in *inbox) update(change func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	change()
	in.changed.Broadcast()
}
