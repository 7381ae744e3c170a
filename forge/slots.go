package forge

import (
	"context"
	"slices"
	"sync"
)

const (
	totalSlots = 4
	// Background work leaves a host's last slot to what a person waits for, and
	// no host gets all four, so that one that hangs cannot stop the others.
	slotsPerHost           = 3
	backgroundSlotsPerHost = 2
)

type urgentKey struct{}

// Urgent marks work that a person waits for, so that it gets a slot first.
func Urgent(ctx context.Context) context.Context {
	return context.WithValue(ctx, urgentKey{}, true)
}

// slots limits how many requests and credential commands run at once.
type slots struct {
	mu      sync.Mutex
	total   int
	byHost  map[string]int
	waiting []*slotRequest // in order of arrival
}

type slotRequest struct {
	host    string
	urgent  bool
	granted chan struct{}
}

// acquire waits for a slot. release may be called more than once.
func (s *slots) acquire(ctx context.Context, host string) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	request := &slotRequest{host: host, urgent: ctx.Value(urgentKey{}) != nil, granted: make(chan struct{})}
	s.mu.Lock()
	s.waiting = append(s.waiting, request)
	s.grant()
	s.mu.Unlock()

	release = sync.OnceFunc(func() { s.leave(request) })
	select {
	case <-request.granted:
		return release, nil
	case <-ctx.Done():
		release()
		return nil, ctx.Err()
	}
}

// leave gives up a request's place in the queue, or its slot.
func (s *slots) leave(request *slotRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.waiting, request); i >= 0 {
		s.waiting = slices.Delete(s.waiting, i, i+1)
		return
	}
	s.total--
	s.byHost[request.host]--
	s.grant()
}

func (s *slots) grant() {
	for s.total < totalSlots {
		i := slices.IndexFunc(s.waiting, func(r *slotRequest) bool { return r.urgent && s.byHost[r.host] < slotsPerHost })
		if i < 0 {
			i = slices.IndexFunc(s.waiting, func(r *slotRequest) bool { return s.byHost[r.host] < backgroundSlotsPerHost })
		}
		if i < 0 {
			return
		}
		request := s.waiting[i]
		s.waiting = slices.Delete(s.waiting, i, i+1)
		s.total++
		s.byHost[request.host]++
		close(request.granted)
	}
}
