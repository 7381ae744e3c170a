package rpc_test

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/rpc"
)

func TestFindPaths(t *testing.T) {
	cwd := t.TempDir()
	t.Chdir(cwd)
	defaults := []string{"--config", "/h/.config/forgewatch/config.yaml", "--state", "/h/.local/state/forgewatch"}
	for _, test := range []struct {
		name, flag string
		env        map[string]string
		want       []string
	}{
		{name: "defaults", want: defaults},
		{name: "runtime folder", env: map[string]string{"XDG_RUNTIME_DIR": "/run/1"}, want: defaults},
		{name: "relative XDG", env: map[string]string{"XDG_CONFIG_HOME": "c", "XDG_STATE_HOME": "s"}, want: defaults},
		{
			name: "XDG", env: map[string]string{"XDG_CONFIG_HOME": "/c/", "XDG_STATE_HOME": "/s"},
			want: []string{"--config", "/c/forgewatch/config.yaml", "--state", "/s/forgewatch"},
		},
		{name: "variable", env: map[string]string{"FORGEWATCH_HOME": "/e", "XDG_STATE_HOME": "/s"}, want: []string{"--home", "/e"}},
		{name: "flag", flag: "/f/", env: map[string]string{"FORGEWATCH_HOME": "/e"}, want: []string{"--home", "/f"}},
		{name: "relative flag", flag: "f", want: []string{"--home", filepath.Join(cwd, "f")}},
		{name: "tilde", flag: "~/f", want: []string{"--home", "/h/f"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("HOME", "/h")
			for _, name := range []string{"FORGEWATCH_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"} {
				t.Setenv(name, test.env[name])
			}
			paths, err := rpc.FindPaths(test.flag)
			if err != nil || !slices.Equal(paths.Flags(), test.want) {
				t.Errorf("got %q, %v; want %q", paths.Flags(), err, test.want)
			}
		})
	}
}

func TestFindPathsWithoutAHomeGivesTheRemedy(t *testing.T) {
	for _, name := range []string{"HOME", "FORGEWATCH_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	if _, err := rpc.FindPaths(""); err == nil || !strings.Contains(err.Error(), "--home") {
		t.Errorf("got %v, want an error that names --home", err)
	}
}

func TestListen(t *testing.T) {
	for name, folder := range map[string]string{"short": "s", "long": strings.Repeat("long", 40)} {
		t.Run(name, func(t *testing.T) {
			paths := rpc.Paths{State: filepath.Join(t.TempDir(), folder)}
			must(t, os.Mkdir(paths.State, 0o755))
			must(t, os.WriteFile(paths.Socket(), nil, 0o600))
			expectDial(t, paths, rpc.ErrNotRunning)

			first, err := paths.Listen()
			must(t, err)
			for path, want := range map[string]fs.FileMode{paths.State: fs.ModeDir | 0o700, paths.Socket(): fs.ModeSocket | 0o600} {
				if info, err := os.Lstat(path); err != nil || info.Mode() != want {
					t.Errorf("%s: got %v, %v; want mode %v", path, info, err, want)
				}
			}
			expectDial(t, paths, nil)
			must(t, first.Close())
			if _, err := os.Lstat(paths.Socket()); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("the socket outlived its listener: %v", err)
			}
			expectDial(t, paths, rpc.ErrNotRunning)

			successor, err := paths.Listen()
			must(t, err)
			defer successor.Close()
			if err := first.Close(); !errors.Is(err, net.ErrClosed) {
				t.Errorf("second Close: got %v, want net.ErrClosed", err)
			}
			expectDial(t, paths, nil)
		})
	}
}

func expectDial(t *testing.T, paths rpc.Paths, want error) {
	t.Helper()
	conn, err := rpc.Dialer{Paths: paths, NoStart: true}.DialSocket(t.Context())
	if !errors.Is(err, want) {
		t.Fatalf("dial: got %v, want %v", err, want)
	}
	if err == nil {
		conn.Close()
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
