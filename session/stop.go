package session

import "time"

const (
	idleExit = 30 * time.Minute
	// stopGrace is how long deliveries under way may take once stopping begins.
	stopGrace = 5 * time.Second
)

// Idle is closed after 30 minutes with no client and nothing to watch.
func (s *Service) Idle() <-chan struct{} { return s.idle }

// Close starts nothing new, gives deliveries and writes under way 5 seconds to
// finish and be recorded, and closes the database.
func (s *Service) Close() error { return s.close() }

func (s *Service) shutDown() error {
	_ = s.do(s.beginStopping)
	grace := time.AfterFunc(stopGrace, s.quit)
	defer grace.Stop()
	s.deliveries.Wait()
	_ = s.do(s.drain)
	go func() { // A hung file system heeds no context.
		s.writes.Wait()
		s.quit()
	}()
	<-s.stopped
	return s.store.Close()
}

// drain stores what was put off, and lets no further write begin.
func (s *Service) drain() {
	s.drained = true
	for _, v := range s.views {
		if v.conversation != nil && s.save(v) != nil {
			return
		}
	}
}

func (s *Service) stopping() bool { return s.running.Err() != nil }

func (s *Service) watchIdleness(now time.Time) time.Time {
	if s.attended() || s.lookups.busy() {
		s.idleSince = time.Time{}
		return time.Time{}
	}
	if s.idleSince.IsZero() {
		s.idleSince = now
	}
	if exit := s.idleSince.Add(idleExit); exit.After(now) {
		return exit
	}
	select {
	case <-s.idle:
	default:
		close(s.idle)
	}
	return time.Time{}
}

func (s *Service) attended() bool {
	for c := range s.clients {
		if !c.background {
			return true
		}
	}
	return false
}
