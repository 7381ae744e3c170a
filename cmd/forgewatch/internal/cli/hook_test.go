package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/plugin"
)

func TestAHostGetsItsHooksAndItsServer(t *testing.T) {
	home := t.TempDir()
	echo := func(name string, p plugin.Process) {
		input, _ := io.ReadAll(p.Stdin)
		fmt.Fprintln(p.Stdout, name, p.Args, string(input), p.Version, p.Dialer.Paths.State == home)
	}
	host := plugin.Host{
		Name: "test",
		Hook: func(_ context.Context, p plugin.Process) int { echo("hook", p); return len(p.Args) },
		MCP:  func(_ context.Context, p plugin.Process) error { echo("mcp", p); return nil },
	}
	for _, tt := range []struct {
		line, want string
		status     int
	}{
		{"hook test", "hook [] input v1 true\n", 0},
		{"hook Test wake --home", "hook [wake --home] input v1 true\n", 2},
		{"mcp --host test", "mcp [] input v1 true\n", 0},
	} {
		var output strings.Builder
		app := App{
			Version: "v1", Hosts: func() []plugin.Host { return []plugin.Host{host} },
			Stdin: strings.NewReader("input"), Stdout: &output, Stderr: &output,
		}
		status := app.Run(t.Context(), append([]string{"--home", home}, strings.Fields(tt.line)...))
		if status != tt.status || output.String() != tt.want {
			t.Errorf("%s: got %d, %q; want %d, %q", tt.line, status, output.String(), tt.status, tt.want)
		}
	}
}
