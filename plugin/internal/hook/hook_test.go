package hook_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/internal/hook"
	"github.com/forgewatch/forgewatch/rpc"
)

type input struct{ Name string }

type handler = func(context.Context, *hook.Call, input) int

type outcome struct {
	status         int
	stdout, stderr string
}

func run(t *testing.T, dialer rpc.Dialer, stdin io.Reader, handle handler) outcome {
	var stdout, stderr strings.Builder
	status := hook.Run(t.Context(), plugin.Process{Dialer: dialer, Stdin: stdin, Stdout: &stdout, Stderr: &stderr}, "test", handle)
	return outcome{status, stdout.String(), stderr.String()}
}

func answer(_ context.Context, call *hook.Call, in input) int {
	call.Reply(in)
	fmt.Fprint(call.Stderr, "wake")
	return 2
}

func TestEveryHookEndsInTime(t *testing.T) {
	const good = `{"name":"<a>"}`
	answered := outcome{2, `{"Name":"<a>"}` + "\n", "wake"}
	for _, tt := range []struct {
		name, stdin string
		staysOpen   bool
		handle      handler
		want        outcome
	}{
		{"an answer", good + "\r\n", false, answer, answered},
		{"whole input that is not closed", good, true, answer, answered},
		{"input that never comes", "", true, answer, outcome{}},
		{"input that never ends", `{"name":`, true, answer, outcome{}},
		{"no input", "", false, answer, outcome{}},
		{"input of another shape", `{"name":7}`, false, answer, outcome{}},
		{"input past the limit", `{"name":"` + strings.Repeat("x", 16<<20) + `"}`, false, answer, outcome{}},
		{"a panic", good, false, func(ctx context.Context, call *hook.Call, in input) int {
			panic(answer(ctx, call, in))
		}, outcome{}},
		{"an answer at the deadline", good, false, func(ctx context.Context, call *hook.Call, in input) int {
			<-ctx.Done()
			return answer(ctx, call, in)
		}, answered},
		{"a handler that ignores the deadline", good, false, func(ctx context.Context, call *hook.Call, in input) int {
			status := answer(ctx, call, in)
			time.Sleep(time.Minute)
			return status
		}, outcome{}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				rest, host := io.Pipe()
				if !tt.staysOpen {
					host.Close()
				}
				start := time.Now()
				got := run(t, rpc.Dialer{}, io.MultiReader(strings.NewReader(tt.stdin), rest), tt.handle)
				if took := time.Since(start); got != tt.want || took > 800*time.Millisecond {
					t.Errorf("got %+v after %s, want %+v", got, took, tt.want)
				}
				host.Close()
				time.Sleep(time.Hour) // What was left behind ends.
			})
		})
	}
}

func TestOnlyOutputThatWasTakenIsFollowedUp(t *testing.T) {
	gone, unread := io.Pipe()
	gone.Close()
	for name, tt := range map[string]struct {
		stdout io.Writer
		takes  time.Duration
		want   bool
	}{
		"taken at the deadline": {io.Discard, 700 * time.Millisecond, true},
		"late":                  {io.Discard, time.Minute, false},
		"unread":                {unread, 0, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			followed, start := false, time.Now()
			p := plugin.Process{Stdin: strings.NewReader("{}"), Stdout: tt.stdout, Stderr: io.Discard}
			hook.Run(t.Context(), p, "test", func(ctx context.Context, call *hook.Call, in input) int {
				call.AfterOutput = func(ctx context.Context) {
					followed = ctx.Err() == nil
					<-ctx.Done()
				}
				time.Sleep(tt.takes)
				return answer(ctx, call, in)
			})
			took := time.Since(start)
			time.Sleep(time.Hour) // What was left behind ends.
			if followed != tt.want || took > time.Second {
				t.Errorf("%s: followed up: %t, after %s", name, followed, took)
			}
		})
	}
}

// listen hands the first line of each connection to serve, unless that is nil.
func listen(t *testing.T, paths rpc.Paths, serve func(conn net.Conn, line []byte)) {
	listener, err := paths.Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for serve != nil {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			line, _ := bufio.NewReader(conn).ReadBytes('\n')
			serve(conn, line)
			conn.Close()
		}
	}()
}

func TestADaemonThatCannotAnswerIsAnError(t *testing.T) {
	for name, arrange := range map[string]func(*testing.T, *rpc.Dialer){
		"stopped":      func(*testing.T, *rpc.Dialer) {},
		"cannot start": func(_ *testing.T, d *rpc.Dialer) { d.NoStart, d.Program = false, d.Paths.State+"/missing" },
		"hung":         func(t *testing.T, d *rpc.Dialer) { listen(t, d.Paths, nil) },
		"broken": func(t *testing.T, d *rpc.Dialer) {
			listen(t, d.Paths, func(conn net.Conn, _ []byte) { fmt.Fprintln(conn, "nonsense") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			dialer := rpc.Dialer{Paths: rpc.Paths{State: t.TempDir()}, NoStart: true}
			arrange(t, &dialer)
			dialled := make(chan error, 1)
			got := run(t, dialer, strings.NewReader("{}"), func(ctx context.Context, call *hook.Call, _ input) int {
				_, err := call.Daemon(ctx, "")
				dialled <- err
				return 0
			})
			if err := <-dialled; got != (outcome{}) || err == nil || name == "hung" && !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %+v, and the error %v", got, err)
			}
		})
	}
}

func TestDaemonDialsOnceAsAPullingHost(t *testing.T) {
	dialer := rpc.Dialer{Paths: rpc.Paths{State: t.TempDir()}, NoStart: true}
	hungUp := make(chan rpc.InitializeParams, 2)
	listen(t, dialer.Paths, func(conn net.Conn, line []byte) {
		var request struct {
			ID     json.RawMessage
			Params rpc.InitializeParams
		}
		_ = json.Unmarshal(line, &request)
		fmt.Fprintf(conn, `{"jsonrpc":"2.0","id":%s,"result":{"protocol":1}}`+"\n", request.ID)
		_, _ = io.Copy(io.Discard, conn)
		hungUp <- request.Params
	})
	run(t, dialer, strings.NewReader("{}"), func(ctx context.Context, call *hook.Call, _ input) int {
		ctx = context.WithoutCancel(ctx)
		first, err := call.Daemon(ctx, "/app")
		if second, _ := call.Daemon(ctx, "/other"); err != nil || first != second {
			t.Errorf("two connections, or %v", err)
		}
		return 0
	})
	if got := <-hungUp; got.Directory != "/app" || *got.Host != (rpc.HostInfo{Name: "test", Pull: true}) {
		t.Errorf("introduced as %+v", got)
	}
}
