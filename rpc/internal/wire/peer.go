// Package wire carries JSON-RPC 2.0 over a stream, one message a line. The
// daemon and the Go client are each a [Peer].
//
// jsonrpc2 parses messages and pairs replies with calls. This package adds what
// a shared daemon needs: limits, answers to bad input, ordered handlers off the
// read loop, and a queue that keeps a slow reader from blocking a sender.
package wire

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// MaxLine is the longest line that the daemon reads, without its line ending.
const MaxLine = 1 << 20

const (
	writeTimeout = 10 * time.Second
	flushTimeout = time.Second
)

// ErrClosed is the result of a call that can no longer be answered.
var ErrClosed = errors.New("the connection is closed")

// Config describes one end of a connection.
type Config struct {
	Methods map[string]Method
	// ReadLimit and CallLimit cap the lines that are read and the calls that are
	// sent, in bytes. Zero is no limit.
	ReadLimit, CallLimit int
	// CancelOnHangup cancels the handlers' context when the input ends. Without
	// it they run on, since the other end may still be reading.
	CancelOnHangup bool
	Log            *slog.Logger
}

// Peer is one end of a connection. Its methods are safe for concurrent use.
type Peer struct {
	config Config
	socket net.Conn
	outbox *outbox
	inbox  *inbox

	// conn is set before started is closed.
	conn    *jsonrpc2.Conn
	started chan struct{}
	done    chan struct{}

	cancelHandlers context.CancelFunc
}

// NewPeer takes over socket. Nothing is read or written before [Peer.Start].
func NewPeer(socket net.Conn, config Config) *Peer {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	return &Peer{
		config:  config,
		socket:  socket,
		outbox:  newOutbox(),
		inbox:   newInbox(),
		started: make(chan struct{}),
		done:    make(chan struct{}),
	}
}

// Start begins to serve. Handlers get the values of ctx, but not its end.
func (p *Peer) Start(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	handlerCtx, cancel := context.WithCancel(ctx)
	p.cancelHandlers = cancel
	p.conn = jsonrpc2.NewConn(ctx, newStream(p), p.inbox,
		jsonrpc2.SetLogger(slog.NewLogLogger(p.config.Log.Handler(), slog.LevelDebug)))
	close(p.started)

	written := make(chan struct{})
	go func() {
		defer close(written)
		p.write()
	}()
	go func() {
		defer close(p.done)
		p.dispatch(handlerCtx)
		p.outbox.close()
		<-written
		p.Close()
	}()
}

// Call asks the other end and waits for its answer. A refusal is an [*Error].
func (p *Peer) Call(ctx context.Context, method string, params, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	<-p.started
	err := p.conn.Call(ctx, method, params, result)
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return &Error{Code: int(refusal.Code), Message: refusal.Message}
	}
	if errors.Is(err, jsonrpc2.ErrClosed) {
		return ErrClosed
	}
	return err
}

// Notify queues a notification, and never blocks.
func (p *Peer) Notify(method string, params any) {
	p.NotifyLatest("", method, params)
}

// NotifyLatest is like [Peer.Notify], but withdraws the notification with the
// same non-empty key if that is still queued.
func (p *Peer) NotifyLatest(key, method string, params any) {
	line, err := encode(notification{Version: version, Method: method, Params: params})
	if err != nil {
		p.config.Log.Error("cannot encode a notification", "method", method, "error", err)
		return
	}
	if key == "" {
		p.send(outgoing{kind: kindNotification, line: line})
	} else {
		p.send(outgoing{kind: kindLatest, key: key, line: line})
	}
}

// Done is closed once every handler has returned and the socket is closed.
func (p *Peer) Done() <-chan struct{} { return p.done }

// Close drops the connection with whatever is queued. It does not wait, so a
// handler may call it.
func (p *Peer) Close() {
	<-p.started
	p.inbox.discard()
	p.outbox.discard()
	p.cancelHandlers()
	// Both fail only if they are closed already.
	_ = p.conn.Close()
	_ = p.socket.Close()
}

// Shutdown stops reading, cancels the handlers, gives their replies a moment to
// be written, and waits until the peer is done.
func (p *Peer) Shutdown() {
	_ = p.conn.Close()
	p.cancelHandlers()
	giveUp := time.AfterFunc(flushTimeout, p.Close)
	defer giveUp.Stop()
	<-p.done
}
