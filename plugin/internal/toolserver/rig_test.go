package toolserver_test

import (
	"context"
	"io"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/plugin/internal/toolserver"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/server"
	"github.com/forgewatch/forgewatch/session"
)

const (
	// patience bounds a wait that should end soon, so that a failure is no hang.
	patience = 30 * time.Second
	prURL    = "https://github.com/acme/app/pull/45"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newDialer(t *testing.T) rpc.Dialer {
	return rpc.Dialer{Paths: rpc.Paths{State: t.TempDir()}, NoStart: true}
}

// startDaemon serves the real service on a fake forge.
func startDaemon(t *testing.T, dialer rpc.Dialer) (stop func()) {
	t.Helper()
	fake := forgetest.GitHub(t, "https://github.com")
	fake.Repo("acme/app").Open(forgetest.Proposal{Number: 45, Title: "Retry uploads", Branch: "retry"})
	ctx, end := context.WithCancel(t.Context())
	service, err := session.Open(ctx, session.Config{
		Database: filepath.Join(dialer.Paths.State, "db"),
		Forges:   forgetest.NewNetwork(fake).Registry(github.Provider()),
		Settings: session.DefaultSettings(),
	})
	must(t, err)
	listener, err := dialer.Paths.Listen()
	must(t, err)
	served := make(chan error, 1)
	go func() { served <- (&server.Server{Service: service}).Serve(ctx, listener) }()
	stop = sync.OnceFunc(func() {
		end()
		must(t, <-served)
		must(t, service.Close())
	})
	t.Cleanup(stop)
	return stop
}

func sessions(t *testing.T, dialer rpc.Dialer) []rpc.Session {
	t.Helper()
	client, err := dialer.Dial(t.Context(), rpc.InitializeParams{}, rpc.Handlers{})
	must(t, err)
	defer client.Close()
	all, err := client.Sessions(t.Context())
	must(t, err)
	return all
}

// agent is an MCP client of one server.
type agent struct {
	*mcp.ClientSession
	t            *testing.T
	toolsChanged chan struct{}
	// leave hangs up, and waits for the server to end.
	leave func()
}

func connect(t *testing.T, dialer rpc.Dialer, config toolserver.Config) *agent {
	t.Helper()
	stdin, toServer := io.Pipe()
	fromServer, stdout := io.Pipe()
	config.Dialer, config.Stdin, config.Stdout = dialer, stdin, stdout
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	t.Cleanup(cancel)
	served := make(chan error, 1)
	go func() { served <- toolserver.Serve(ctx, config) }()

	a := &agent{t: t, toolsChanged: make(chan struct{}, 16)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { a.toolsChanged <- struct{}{} },
	})
	var err error
	a.ClientSession, err = client.Connect(ctx, &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	must(t, err)
	a.leave = sync.OnceFunc(func() {
		_ = toServer.Close()
		if err := <-served; err != nil || ctx.Err() != nil {
			t.Errorf("the server did not end with its input: %v, %v", err, ctx.Err())
		}
		_ = stdout.Close()
		_ = a.Close()
	})
	t.Cleanup(a.leave)
	return a
}

func (a *agent) tools() map[string]*mcp.Tool {
	a.t.Helper()
	list, err := a.ListTools(a.t.Context(), nil)
	must(a.t, err)
	tools := map[string]*mcp.Tool{}
	for _, tool := range list.Tools {
		tools[tool.Name] = tool
	}
	return tools
}

func (a *agent) setTarget(arguments map[string]string) (text string, isError bool) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: "set_session_target", Arguments: arguments})
	must(a.t, err)
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}
