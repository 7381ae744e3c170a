package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// maxSlow is how many slow requests of one connection run at once.
const maxSlow = 16

// Handler answers a request. params is nil if the request has none.
type Handler func(ctx context.Context, params json.RawMessage) (any, error)

// Order says how a method runs among the other requests of its connection.
type Order int

const (
	// InTurn runs after the requests before it, and before those after it.
	InTurn Order = iota
	// Snapshot is InTurn for a reply that [Peer.NotifyLatest] brings up to date:
	// what that sends while the handler runs follows the reply.
	Snapshot
	// Slow begins in its turn, but later requests do not wait for it.
	Slow
)

// Method is something that the other end may call.
type Method struct {
	Handle Handler
	Order  Order
	// SlowIf makes single requests [Slow]. It may be nil.
	SlowIf func(params json.RawMessage) bool
}

func (m Method) orderOf(request *jsonrpc2.Request) Order {
	if m.SlowIf != nil && m.SlowIf(paramsOf(request)) {
		return Slow
	}
	return m.Order
}

// dispatch handles requests until the input has ended and all are answered.
func (p *Peer) dispatch(ctx context.Context) {
	var slow sync.WaitGroup
	defer slow.Wait()
	defer p.inbox.closeSlow()
	// Most connections never make a slow call.
	startSlow := sync.OnceFunc(func() { slow.Go(func() { p.dispatchSlow(ctx) }) })

	for request := p.inbox.take(&p.inbox.ordered); request != nil; request = p.inbox.take(&p.inbox.ordered) {
		p.outbox.awaitRoom()
		switch p.config.Methods[request.Method].orderOf(request) {
		case InTurn:
			p.answer(ctx, request)
		case Snapshot:
			release := p.outbox.hold()
			p.answer(ctx, request)
			release()
		case Slow:
			startSlow()
			p.inbox.moveToSlow(request)
		}
	}
}

func (p *Peer) dispatchSlow(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, maxSlow)
	for {
		slots <- struct{}{}
		request := p.inbox.take(&p.inbox.slow)
		if request == nil {
			return
		}
		p.outbox.awaitRoom()
		running.Go(func() {
			p.answer(ctx, request)
			<-slots
		})
	}
}

func (p *Peer) answer(ctx context.Context, request *jsonrpc2.Request) {
	defer p.inbox.finish(request)
	line, err := p.handle(ctx, request)
	switch {
	case request.Notif && err != nil:
		p.config.Log.Debug("a notification failed", "method", request.Method, "error", err)
	case request.Notif:
	case err != nil:
		refusal, ok := errors.AsType[*Error](err)
		if !ok {
			refusal = &Error{Code: codeFailed, Message: err.Error()}
		}
		p.refuse(replyID(request.ID), refusal)
	default:
		p.send(outgoing{kind: kindReply, line: line})
	}
}

// handle runs a request's handler, and returns its successful reply.
func (p *Peer) handle(ctx context.Context, request *jsonrpc2.Request) (line []byte, err error) {
	method, ok := p.config.Methods[request.Method]
	if !ok {
		return nil, &Error{Code: jsonrpc2.CodeMethodNotFound, Message: fmt.Sprintf("unknown method %.100q", request.Method)}
	}
	defer func() {
		if cause := recover(); cause != nil {
			p.config.Log.Error("a handler panicked", "method", request.Method, "panic", cause, "stack", string(debug.Stack()))
			err = &Error{Code: jsonrpc2.CodeInternalError, Message: "internal error in " + request.Method + "; see the log"}
		}
	}()
	result, err := method.Handle(ctx, paramsOf(request))
	if err != nil {
		return nil, err
	}
	return encode(success{Version: version, ID: replyID(request.ID), Result: result})
}

func (p *Peer) refuse(id any, refusal *Error) {
	// A checked ID, a number and a string always encode.
	line, _ := encode(failure{Version: version, ID: id, Error: refusal})
	p.send(outgoing{kind: kindReply, line: line})
}

func paramsOf(request *jsonrpc2.Request) json.RawMessage {
	if request.Params == nil {
		return nil
	}
	return *request.Params
}
