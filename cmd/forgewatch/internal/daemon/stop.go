package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"github.com/forgewatch/forgewatch/rpc"
)

// Stop stops the daemon and waits until it has let go of its lock. It reports
// whether there was one, and never starts one.
func Stop(ctx context.Context, paths rpc.Paths) (stopped bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*handover, stuck(paths))
	defer cancel()
	asked := false
	for {
		if running, err := Running(paths); err != nil || !running {
			return stopped, err
		}
		stopped = true
		conn, err := rpc.Dialer{Paths: paths, NoStart: true}.DialSocket(ctx)
		switch {
		case err != nil: // The daemon is starting or stopping.
		case asked: // A host has already started the next one.
			return true, conn.Close()
		default:
			asked = true
			if err := askToStop(ctx, conn); errors.Is(err, os.ErrDeadlineExceeded) {
				return false, stuck(paths)
			}
		}
		if err := pause(ctx); err != nil {
			return false, err
		}
	}
}

// askToStop returns once the daemon has hung up, which is after it has closed
// its listener. It sends no initialize, so that it works on any protocol.
func askToStop(ctx context.Context, conn net.Conn) error {
	defer conn.Close()
	deadline, _ := ctx.Deadline()
	if err := conn.SetDeadline(deadline); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(conn, `{"jsonrpc":"2.0","id":1,"method":%q}`+"\n", rpc.MethodShutdown); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, conn)
	return err
}
