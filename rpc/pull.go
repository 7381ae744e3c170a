package rpc

import "context"

// Attachment answers [MethodAttach].
type Attachment struct {
	// WakeFile is touched while a message should wake the session.
	WakeFile string `json:"wakeFile"`
}

// TitleParams asks which title a session should have, given the one it has.
type TitleParams struct {
	SessionID string `json:"sessionID"`
	Title     string `json:"title,omitempty"`
}

// TitleResult is the title to set. It is empty if the session has neither a title nor a prefix.
type TitleResult struct {
	Title string `json:"title"`
}

// ClaimParams asks for a session's messages: with Wake, only if they should start a turn.
type ClaimParams struct {
	SessionID string `json:"sessionID"`
	Wake      bool   `json:"wake"`
}

// Claim holds messages that are offered again unless they are acknowledged.
type Claim struct {
	Messages []Delivery `json:"messages"`
}

// AcknowledgeParams names a [Delivery] that reached its agent.
type AcknowledgeParams struct {
	ID string `json:"id"`
}

// Attach opens a pulling host's session, and returns the file to watch for it.
func (c *Client) Attach(ctx context.Context, sessionID string) (wakeFile string, err error) {
	attachment, err := call[Attachment](ctx, c, MethodAttach, SessionParams{SessionID: sessionID})
	return attachment.WakeFile, err
}

// Title returns the title that a pulling host should set. It takes at most 300 ms.
func (c *Client) Title(ctx context.Context, params TitleParams) (string, error) {
	result, err := call[TitleResult](ctx, c, MethodTitle, params)
	return result.Title, err
}

// Claim returns the messages that are due for a pulling host's session.
func (c *Client) Claim(ctx context.Context, params ClaimParams) ([]Delivery, error) {
	claim, err := call[Claim](ctx, c, MethodClaim, params)
	return claim.Messages, err
}

// Acknowledge records that a message reached its agent. It may be repeated.
func (c *Client) Acknowledge(ctx context.Context, id string) error {
	return c.Call(ctx, MethodAcknowledge, AcknowledgeParams{ID: id}, nil)
}
