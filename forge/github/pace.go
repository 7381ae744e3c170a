package github

import (
	"context"
	"sync"
	"time"
)

// writeGap is what GitHub asks for between two writes.
const writeGap = time.Second

// pacer gives each write its turn.
type pacer struct {
	gap  time.Duration
	mu   sync.Mutex
	next time.Time
}

func (p *pacer) wait(ctx context.Context) error {
	for {
		delay := p.claim()
		if delay <= 0 {
			return ctx.Err()
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// claim takes the turn if it is due, and otherwise says how far off it is.
func (p *pacer) claim() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	delay := time.Until(p.next)
	if delay <= 0 {
		p.next = time.Now().Add(p.gap)
	}
	return delay
}
