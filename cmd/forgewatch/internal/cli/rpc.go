package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/spf13/cobra"
)

func newRPC(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "rpc",
		Short: "Speak JSON-RPC to the daemon over stdin and stdout",
		Long: `Connect stdin and stdout to the daemon's socket, starting the daemon if need be.
Send one JSON-RPC 2.0 message a line. When stdin ends, the remaining replies are
printed. If the daemon goes away before that, the exit status is 1.`,
		Example: `  echo '{"jsonrpc":"2.0","id":1,"method":"sessions/list"}' | forgewatch rpc
  ssh HOST forgewatch rpc`,
		Args: cobra.NoArgs,
		RunE: e.runs(runRPC),
	}
}

func runRPC(ctx context.Context, e *env) error {
	dialer, err := e.dialer()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	conn, err := dialer.DialSocket(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return fmt.Errorf("cannot half-close a %T", conn)
	}
	return bridge(socket, e.Stdin, e.Stdout)
}

// bridge copies both ways until the daemon hangs up. A read of in cannot be
// interrupted, so one may be left waiting for the process to exit.
func bridge(socket *net.UnixConn, in io.Reader, out io.Writer) error {
	sent := make(chan error, 1)
	go func() {
		_, err := io.Copy(socket, in)
		sent <- err
		_ = socket.CloseWrite()
	}()
	if _, err := io.Copy(out, socket); err != nil {
		return fmt.Errorf("lost the connection to the daemon: %w", err)
	}
	select {
	case err := <-sent:
		return err
	default:
		return errors.New("the daemon closed the connection")
	}
}
