package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/sourcegraph/jsonrpc2"
)

var errLineTooLong = errors.New("line too long")

// stream is the jsonrpc2.ObjectStream of a peer. jsonrpc2 hangs up on input
// that it cannot parse, so the stream answers such input itself.
type stream struct {
	peer   *Peer
	reader *bufio.Reader
	// skipping is set while the rest of an oversized line is thrown away.
	skipping bool
}

func newStream(p *Peer) *stream {
	return &stream{peer: p, reader: bufio.NewReader(p.socket)}
}

// ReadObject stores the next well-formed message in message.
func (s *stream) ReadObject(message any) error {
	for {
		line, err := s.readLine()
		switch {
		case errors.Is(err, errLineTooLong):
			s.refuse(nil, tooLong(s.peer.config.ReadLimit))
			continue
		case err != nil:
			return err
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if len(line) > 0 && s.decode(line, message) {
			return nil
		}
	}
}

// readLine returns the next line without its ending, which the last line may
// lack. It reports an oversized line as soon as it passes the limit.
func (s *stream) readLine() ([]byte, error) {
	var line []byte
	for {
		part, err := s.reader.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !unfinished && len(line)+len(part) == 0 {
			return nil, err
		}
		if s.skipping {
			s.skipping = unfinished
			continue
		}
		line = append(line, part...)
		text := bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		if limit := s.peer.config.ReadLimit; limit > 0 && len(text) > limit {
			s.skipping = unfinished
			return nil, errLineTooLong
		}
		if !unfinished {
			return text, nil
		}
	}
}

// decode reports whether it stored line in message. If not, it has dealt with it.
func (s *stream) decode(line []byte, message any) bool {
	var members map[string]json.RawMessage
	err := json.Unmarshal(line, &members)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		s.refuse(nil, &Error{
			Code:    jsonrpc2.CodeParseError,
			Message: fmt.Sprintf("the line is not JSON (%v); send one whole message a line", err),
		})
		return false
	}

	var id any
	if validID(members["id"]) {
		id = members["id"]
	}
	isReply := members["method"] == nil && (members["result"] != nil || members["error"] != nil)
	var problem string
	switch {
	case line[0] == '[':
		problem = "batches are not supported; send one request a line"
	case line[0] != '{':
		problem = "a message must be a JSON object"
	case isReply && id == nil:
		// Answering a refusal could go on for ever.
		s.peer.config.Log.Debug("the other end refused a line", "error", string(members["error"]))
		return false
	case isReply:
		// The ID is one of ours, so a refusal must not carry it.
		id = nil
	case members["id"] != nil && id == nil:
		problem = `"id" must be a string or a whole number; leave it out for a notification`
	case !isString(members["method"]):
		problem = `"method" must be a string`
	case string(members["jsonrpc"]) != strconv.Quote(version):
		problem = `"jsonrpc" must be "2.0"`
	}
	if problem == "" {
		if json.Unmarshal(line, message) == nil {
			return true
		}
		reflect.ValueOf(message).Elem().SetZero()
		problem = `a message has either "method", or "result", or "error" with a code and a message`
	}
	s.refuse(id, invalidRequest(problem))
	return false
}

// refuse waits for room, so a flood of bad lines is read no faster than its answers are.
func (s *stream) refuse(id any, refusal *Error) {
	s.peer.outbox.awaitRoom()
	s.peer.refuse(id, refusal)
}

func isString(value json.RawMessage) bool { return len(value) > 0 && value[0] == '"' }

func validID(id json.RawMessage) bool {
	_, err := strconv.ParseInt(string(id), 10, 64)
	return err == nil || isString(id)
}

func tooLong(limit int) *Error {
	return invalidRequest(fmt.Sprintf("the message is over the limit of %d MiB a line; send less at once", limit>>20))
}

// WriteObject queues a call. One that the other end would refuse for its size
// fails here, since that refusal could not name the call.
func (s *stream) WriteObject(call any) error {
	line, err := encode(call)
	if err != nil {
		return err
	}
	if limit := s.peer.config.CallLimit; limit > 0 && len(line)-1 > limit {
		return tooLong(limit)
	}
	if !s.peer.send(outgoing{kind: kindCall, line: line}) {
		return ErrClosed
	}
	return nil
}

// Close ends the input, and leaves the socket open for the replies that are still due.
func (s *stream) Close() error {
	s.peer.inbox.close()
	if s.peer.config.CancelOnHangup {
		s.peer.cancelHandlers()
	}
	return nil
}
