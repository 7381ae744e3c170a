package server_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/server"
	"github.com/forgewatch/forgewatch/session"
)

// FuzzLines sends any bytes to the real service, on a connection of their own.
func FuzzLines(f *testing.F) {
	const url = `"https://github.com/acme/app/pull/45"`
	hello := request(1, "initialize", `{"protocol":1,"host":{"name":"h","pull":true},"options":{"Problems":["p"]}}`) + "\n"
	for _, call := range [][2]string{
		{"target/set", `{"sessionID":"s","targets":[` + url + `],"operation":"add"}`},
		{"watch", `{"clientID":"c","keys":["s",""],"visible":"s"}`},
		{"release", `{"clientID":"c"}`},
		{"refresh", `{"key":"s"}`},
		{"lookup", `{"urls":[` + url + `]}`},
		{"sessions/watch", `{}`},
		{"sessions/which", `{"url":` + url + `}`},
		{"sessions/find", `{"prefix":"s"}`},
		{"inbox/send", `{"id":"a"}`},
		{"why", `{"url":` + url + `}`},
		{"pause", `{"sessionID":"s"}`},
		{"session/update", `{"sessionID":"s","event":"woken","title":"[#1] t","parentID":"","deliveryID":"m"}`},
		{"session/import", `{"sessions":[{"sessionID":"s","record":{"target":{"url":` + url + `,"branchIssue":"#3"},"prefix":"[#3]"}}]}`},
		{"session/commandRan", `{"sessionID":"s","command":"gh pr create","output":` + url + `}`},
		{"tool/call", `{"sessionID":"s","name":"set_session_target","arguments":{"target":` + url + `}}`},
		{"session/attach", `{"sessionID":"s"}`},
		{"delivery/claim", `{"sessionID":"s","wake":true}`},
	} {
		f.Add(hello + request(2, call[0], call[1]))
	}
	f.Add("\uFEFF[{}]\r\n\x00\n" + `{"jsonrpc":"2.0","id":"\ud800","error":{"code":1e999}}`)

	dialer := startForFuzzing(f)
	f.Fuzz(func(t *testing.T, input string) {
		conn, err := dialer.DialSocket(t.Context())
		must(t, err)
		defer conn.Close()
		must(t, conn.SetDeadline(time.Now().Add(patience)))
		const last = 73519
		_, err = io.WriteString(conn, input+"\n"+request(last, "sessions/list", `{}`)+"\n")
		must(t, err)

		lines := bufio.NewReader(conn)
		for replies := 0; replies <= strings.Count(input, "\n")+1; {
			line, err := lines.ReadBytes('\n')
			must(t, err)
			var m struct {
				message
				JSONRPC string
			}
			must(t, json.Unmarshal(line, &m))
			switch {
			case m.JSONRPC != "2.0":
				t.Fatalf("got %s, want JSON-RPC 2.0", line)
			case m.Method != "":
			case m.ID == nil, (m.Result == nil) == (m.Error == nil), m.Error != nil && (m.Error.Message == "" || m.Error.Code == rpc.CodeInternal):
				t.Fatalf("got %s, want an id with a result or a refusal", line)
			case string(m.ID) == strconv.Itoa(last) && m.Result != nil:
				return
			default:
				replies++
			}
		}
		t.Fatal("got more replies than there were lines")
	})
}

// startForFuzzing serves a service that cannot be shut down, and can run no program.
func startForFuzzing(f *testing.F) rpc.Dialer {
	f.Helper()
	ctx, paths := f.Context(), rpc.Paths{State: f.TempDir()}
	f.Setenv("PATH", paths.State)
	service, err := session.Open(context.WithoutCancel(ctx), session.Config{
		Database: filepath.Join(paths.State, "db"),
		Forges:   forgetest.NewNetwork().Registry(github.Provider()),
		Settings: session.DefaultSettings(),
	})
	if err != nil {
		f.Fatal(err)
	}
	listener, err := paths.Listen()
	if err != nil {
		f.Fatal(err)
	}
	var served sync.WaitGroup
	served.Go(func() {
		front := server.Server{Service: service, ParseOptions: parseOptions}
		if err := errors.Join(front.Serve(ctx, listener), service.Close()); err != nil {
			f.Error(err)
		}
	})
	f.Cleanup(served.Wait)
	return rpc.Dialer{Paths: paths, NoStart: true}
}
