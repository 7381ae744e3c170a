package session

import (
	"slices"

	"github.com/forgewatch/forgewatch/session/internal/plain"
)

const maxNoticeText = 1000

// Notice is something to tell the user.
type Notice struct {
	// SessionID is empty for a notice to everyone.
	SessionID      string
	Title, Message string
	// Variant is "info", "success", "warning" or "error".
	Variant string
}

// Announce tells every client.
func (s *Service) Announce(notice Notice) { _ = s.do(func() { s.notify(nil, notice) }) }

// notify tells those who attend to a session, or everyone if v is nil.
func (s *Service) notify(v *view, notice Notice) {
	notice.Message = plain.Cut(plain.Text(notice.Message), maxNoticeText)
	var audience []*Client
	if v != nil {
		notice.SessionID, audience = v.key.session, s.audience(v)
	} else {
		for c := range s.clients {
			audience = append(audience, c)
		}
	}
	s.log.Info("notice", "session", notice.SessionID, "title", notice.Title, "message", notice.Message)
	for _, c := range audience {
		c.listener.Notice(notice)
	}
}

// audience returns the clients that lease a view, and its session's host.
func (s *Service) audience(v *view) []*Client {
	clients := slices.DeleteFunc(s.leases.Connections(v), func(c *Client) bool { return c.gone })
	if host := s.hostOf(v); host != nil && !slices.Contains(clients, host) {
		clients = append(clients, host)
	}
	return clients
}

func oneLine(text string, limit int) string { return plain.Line(text, limit) }
