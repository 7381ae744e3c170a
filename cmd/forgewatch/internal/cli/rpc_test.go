package cli

import (
	"bytes"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/rpc"
)

// socketTo returns a connection to a daemon that serve plays.
func socketTo(t *testing.T, serve func(net.Conn)) *net.UnixConn {
	t.Helper()
	paths := rpc.Paths{State: t.TempDir()}
	listener, err := paths.Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			serve(conn)
		}
	}()
	conn, err := rpc.Dialer{Paths: paths, NoStart: true}.DialSocket(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn.(*net.UnixConn)
}

func TestBridgeCopiesEveryByteAndDrains(t *testing.T) {
	socket := socketTo(t, func(conn net.Conn) {
		all, _ := io.ReadAll(conn)
		_, _ = conn.Write(all)
	})
	sent := strings.Repeat("\xff\x00 any bytes\r\n", 100_000) + "no line ending"
	var out bytes.Buffer
	if err := bridge(socket, strings.NewReader(sent), &out); err != nil {
		t.Fatal(err)
	}
	if out.String() != sent {
		t.Errorf("the %d bytes that came back differ from the %d sent", out.Len(), len(sent))
	}
}

func TestBridgeEndsWithTheDaemonWhileStdinIsOpen(t *testing.T) {
	socket := socketTo(t, func(conn net.Conn) { _, _ = io.WriteString(conn, "last words\n") })
	stdin, writer := io.Pipe()
	defer writer.Close()
	var out bytes.Buffer
	if err := bridge(socket, stdin, &out); err == nil || out.String() != "last words\n" {
		t.Errorf("got %q and error %v, want the last words and an error", out.String(), err)
	}
}
