//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/forgewatch/forgewatch/rpc"
)

// damage FILE OFFSET overwrites 64 bytes of a file.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	offset, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	file, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY, 0)
	ts.Check(err)
	defer file.Close()
	_, err = file.WriteAt(bytes.Repeat([]byte{0xA5}, 64), offset)
	ts.Check(err)
}

// otherDaemon answers on the socket in $STATE as a daemon of the next protocol.
func otherDaemon(ts *testscript.TestScript, _ bool, _ []string) {
	listener, err := rpc.Paths{State: ts.Getenv("STATE")}.Listen()
	ts.Check(err)
	ts.Defer(func() { _ = listener.Close() })
	answer := func(conn net.Conn) {
		defer conn.Close()
		var request struct{ ID json.RawMessage }
		for requests := json.NewDecoder(conn); requests.Decode(&request) == nil; {
			fmt.Fprintf(conn, `{"jsonrpc":"2.0","id":%s,"result":{"protocol":%d}}`+"\n", request.ID, rpc.Protocol+1)
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go answer(conn)
		}
	}()
}
