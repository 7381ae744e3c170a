package rpc

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/forgewatch/forgewatch/rpc/internal/wire"
)

// ErrClosed is the result of a call on a connection that has ended. The daemon
// may or may not have carried the call out.
var ErrClosed = errors.New("the connection to the forgewatch daemon is closed")

// Error is the daemon's refusal of a call.
type Error struct {
	// Code is one of the Code constants.
	Code int
	// Message is fit to show to the user.
	Message string
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Client is one connection to the daemon, and is safe for concurrent use. It
// does not reconnect: dial again after [Client.Done].
type Client struct {
	peer   *wire.Peer
	daemon InitializeResult
}

// Dial connects and introduces the client, filling in params.Protocol. ctx
// bounds only that. Handlers may be called before Dial returns.
func (d Dialer) Dial(ctx context.Context, params InitializeParams, handlers Handlers) (*Client, error) {
	params.Protocol = Protocol
	client, err := d.dial(ctx, params, handlers)
	if errors.Is(err, ErrClosed) {
		// The daemon was just stopping.
		return d.dial(ctx, params, handlers)
	}
	return client, err
}

func (d Dialer) dial(ctx context.Context, params InitializeParams, handlers Handlers) (*Client, error) {
	socket, err := d.DialSocket(ctx)
	if err != nil {
		return nil, err
	}
	c := &Client{peer: wire.NewPeer(socket, wire.Config{
		Methods:        handlers.methods(),
		CallLimit:      wire.MaxLine,
		CancelOnHangup: true,
		Log:            slog.Default(),
	})}
	c.peer.Start(ctx)
	err = c.Call(ctx, MethodInitialize, params, &c.daemon)
	if err == nil && c.daemon.Protocol != Protocol {
		err = &Error{Code: CodeProtocolMismatch, Message: wire.Mismatch(Protocol, c.daemon.Protocol)}
	}
	if err != nil {
		c.peer.Close()
		return nil, err
	}
	return c, nil
}

// Daemon returns what the daemon said of itself.
func (c *Client) Daemon() InitializeResult { return c.daemon }

// Call calls any method, and decodes its result into result unless that is nil.
// A refusal is an [*Error].
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	err := c.peer.Call(ctx, method, params, result)
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return &Error{Code: refusal.Code, Message: refusal.Message}
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, wire.ErrClosed):
		return ErrClosed
	default:
		return fmt.Errorf("call %s on the forgewatch daemon: %w", method, err)
	}
}

// Done is closed once the connection has ended and the last handler has returned.
func (c *Client) Done() <-chan struct{} { return c.peer.Done() }

// Close ends the connection, and fails the calls that are waiting. It does not
// wait for handlers, so one may call it. The error is always nil.
func (c *Client) Close() error {
	c.peer.Close()
	return nil
}
