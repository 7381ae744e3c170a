//go:build unix

package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/forgewatch/forgewatch/rpc"
)

// TestMain lets the test binary stand in for `forgewatch --home DIR serve`.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "--home" && os.Args[3] == "serve" {
		if err := standIn(os.Args[2]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	goleak.VerifyTestMain(m)
}

// selfPortrait is what the stand-in tells each connection.
type selfPortrait struct {
	PID, Session       int
	Program, Directory string
	NoStdio            bool
}

// standIn takes no lock, so that every start shows. It ends with its folder.
func standIn(home string) error {
	if complaint, err := os.ReadFile(filepath.Join(home, "complaint")); err == nil {
		return errors.New(string(complaint))
	}
	fmt.Fprintln(os.Stderr, "started")
	l, err := rpc.Paths{State: home}.Listen()
	if err != nil {
		return err
	}
	go func() {
		for _, err := os.Stat(home); err == nil; _, err = os.Stat(home) {
			time.Sleep(5 * time.Millisecond)
		}
		os.Exit(0)
	}()
	self := selfPortrait{PID: os.Getpid(), Program: os.Args[0], NoStdio: isNull(os.Stdin) && isNull(os.Stdout)}
	self.Session, _ = unix.Getsid(0)
	self.Directory, _ = os.Getwd()
	for {
		conn, err := l.Accept()
		if err != nil {
			return err
		}
		_ = json.NewEncoder(conn).Encode(self)
		conn.Close()
	}
}

func isNull(file *os.File) bool {
	info, _ := file.Stat()
	null, _ := os.Stat(os.DevNull)
	return os.SameFile(info, null)
}

// linkSelf returns a new name for the test binary.
func linkSelf(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	link := filepath.Join(t.TempDir(), "forgewatch")
	must(t, os.Symlink(self, link))
	return link
}

func newDialer(t *testing.T) rpc.Dialer {
	t.Helper()
	// Else the race detector keeps an exiting stand-in for a second.
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	paths, err := rpc.FindPaths(t.TempDir())
	must(t, err)
	return rpc.Dialer{Paths: paths, Program: linkSelf(t)}
}

func meet(t *testing.T, d rpc.Dialer) (self selfPortrait) {
	t.Helper()
	conn, err := d.DialSocket(t.Context())
	if err == nil {
		defer conn.Close()
		err = json.NewDecoder(conn).Decode(&self)
	}
	if err != nil {
		t.Error(err)
	}
	return self
}

func TestTwentyClientsStartOneDetachedDaemon(t *testing.T) {
	d := newDialer(t)
	met := make([]selfPortrait, 20)
	var clients sync.WaitGroup
	for i := range met {
		clients.Go(func() { met[i] = meet(t, d) })
	}
	clients.Wait()

	want := selfPortrait{PID: met[0].PID, Session: met[0].PID, Program: d.Program, Directory: d.Paths.State, NoStdio: true}
	if got := slices.Compact(met); len(got) != 1 || got[0] != want {
		t.Errorf("met %+v, want only %+v", got, want)
	}
	if printed, err := os.ReadFile(filepath.Join(d.Paths.State, "serve.stderr")); string(printed) != "started\n" {
		t.Errorf("stderr is %q, %v; want one start", printed, err)
	}
}

func TestWhichProgramIsStarted(t *testing.T) {
	installed, onPath := linkSelf(t), linkSelf(t)
	t.Setenv("PATH", filepath.Dir(onPath))
	own := linkSelf(t)
	t.Chdir(filepath.Dir(own))
	for name, test := range map[string]struct {
		records       []string
		program, want string
	}{
		"the installed one":     {[]string{installed}, own, installed},
		"own, if that is gone":  {[]string{installed + "-gone"}, own, own},
		"own, once forgotten":   {[]string{installed, "", ""}, own, own},
		"own, by relative path": {nil, "./forgewatch", own},
		"else the one on PATH":  {nil, "", onPath},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDialer(t)
			d.Program = test.program
			for _, record := range test.records {
				must(t, d.Paths.RecordInstalled(record))
			}
			if got := meet(t, d).Program; got != test.want {
				t.Errorf("started %s, want %s", got, test.want)
			}
		})
	}
}

func TestEarlyExitIsReportedWithWhatItPrinted(t *testing.T) {
	d := newDialer(t)
	stderr := filepath.Join(d.Paths.State, "serve.stderr")
	must(t, os.WriteFile(stderr, make([]byte, 1<<20), 0o600))
	for _, complaint := range []string{"the database is newer", "the disk is full"} {
		must(t, os.WriteFile(filepath.Join(d.Paths.State, "complaint"), []byte(complaint), 0o600))
		if _, err := d.DialSocket(t.Context()); err == nil || !strings.HasSuffix(err.Error(), "(exit status 1): "+complaint) {
			t.Errorf("got %v, want only %q", err, complaint)
		}
	}
	if kept, err := os.ReadFile(stderr); string(kept) != "the database is newer\nthe disk is full\n" {
		t.Errorf("stderr is %.80q, %v; want it emptied once", kept, err)
	}
}

func TestMissingProgramGivesTheRemedy(t *testing.T) {
	d := newDialer(t)
	d.Program += "-gone"
	if _, err := d.DialSocket(t.Context()); err == nil || !strings.Contains(err.Error(), "forgewatch setup") {
		t.Errorf("got %v, want the remedy", err)
	}
}

func TestCancelledDialStartsNothing(t *testing.T) {
	d := newDialer(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := d.DialSocket(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	if _, err := os.Stat(filepath.Join(d.Paths.State, "serve.stderr")); err == nil {
		t.Error("serve was started")
	}
}

func TestDialRetriesAHangupAndRefusesAnotherProtocol(t *testing.T) {
	d := newDialer(t)
	l, err := d.Paths.Listen()
	must(t, err)
	defer l.Close()
	go func() {
		for attempt := 0; ; attempt++ {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			var request struct{ ID int }
			if json.NewDecoder(conn).Decode(&request) == nil && attempt > 0 {
				fmt.Fprintf(conn, `{"jsonrpc":"2.0","id":%d,"result":{"protocol":2}}`+"\n", request.ID)
				_, _ = io.Copy(io.Discard, conn)
			}
			conn.Close()
		}
	}()
	_, err = d.Dial(t.Context(), rpc.InitializeParams{Client: "test"}, rpc.Handlers{})
	refusal, ok := errors.AsType[*rpc.Error](err)
	if !ok || refusal.Code != rpc.CodeProtocolMismatch || !strings.Contains(refusal.Message, "restart this program") {
		t.Errorf("got %v, want a mismatch with its remedy", err)
	}
}
