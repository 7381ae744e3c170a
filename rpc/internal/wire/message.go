package wire

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/sourcegraph/jsonrpc2"
)

const version = "2.0"

// codeFailed answers a handler's error that is no [*Error].
const codeFailed = -32000

// Error is the error member of a reply.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// InvalidParams returns the error for a call whose params are wrong.
func InvalidParams(format string, args ...any) *Error {
	return &Error{Code: jsonrpc2.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}

func invalidRequest(message string) *Error {
	return &Error{Code: jsonrpc2.CodeInvalidRequest, Message: message}
}

type notification struct {
	Version string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
}

// success and failure stand in for jsonrpc2.Response, whose ID can be neither
// null nor negative.
type success struct {
	Version string `json:"jsonrpc"`
	ID      any    `json:"id"`
	Result  any    `json:"result"`
}

type failure struct {
	Version string `json:"jsonrpc"`
	ID      any    `json:"id"`
	Error   *Error `json:"error"`
}

// replyID returns id as the caller wrote it.
func replyID(id jsonrpc2.ID) any {
	if id.IsString {
		return id.Str
	}
	return int64(id.Num)
}

// encode returns message as one line, with its line ending.
func encode(message any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message)
	return line.Bytes(), err
}

// Mismatch words the refusal of a client that speaks another protocol.
func Mismatch(client, daemon int) string {
	remedy := "run `forgewatch setup` with the newer forgewatch to replace the daemon"
	if client < daemon {
		remedy = "run `forgewatch setup`, then restart this program"
	}
	return fmt.Sprintf("this client speaks protocol %d and the forgewatch daemon speaks %d; %s", client, daemon, remedy)
}
