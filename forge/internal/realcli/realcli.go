//go:build realprograms

// Package realcli lets tests run a forge's real CLI against servers on loopback.
package realcli

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
)

// Isolate empties the environment but for a throw-away home, a PATH with the
// pinned programs, and a proxy that refuses whatever is not for loopback.
func Isolate(t *testing.T, program string) {
	t.Helper()
	bin := filepath.Join(os.Getenv("FORGEWATCH_TOOLS"), "bin")
	if _, err := os.Stat(filepath.Join(bin, program)); err != nil || !filepath.IsAbs(bin) || bin == "/bin" {
		t.Fatalf("no %s; set FORGEWATCH_TOOLS to the folder that .ci/tools prints", program)
	}
	home := t.TempDir()
	wall := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(wall.Close)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "") // This has it restored.
		_ = os.Unsetenv(name)
	}
	for name, value := range map[string]string{"HOME": home, "PATH": bin + ":/usr/bin:/bin", "HTTPS_PROXY": wall.URL, "HTTP_PROXY": wall.URL} {
		t.Setenv(name, value)
	}
	t.Chdir(home)
}

// Run runs a command line with that input, and fails the test if it fails.
func Run(t *testing.T, input, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin = strings.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, output)
	}
}

// Serve starts an HTTPS server with the handler made for its URL, and returns
// the file of its certificate too.
func Serve(t *testing.T, handler func(url string) http.Handler) (server *httptest.Server, certificate string) {
	t.Helper()
	server = httptest.NewUnstartedServer(nil)
	server.Config.Handler = handler("https://" + server.Listener.Addr().String())
	server.StartTLS()
	t.Cleanup(server.Close)
	certificate = filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return server, certificate
}

// Status looks up a URL as the daemon does, from the text to the forge.
func Status(t *testing.T, registry *forge.Registry, url string) (forge.Status, error) {
	t.Helper()
	ref, err := registry.Parse(url, nil)
	if err != nil {
		return forge.Status{}, err
	}
	client, err := registry.Client(ref.Repo.Server)
	if err != nil {
		return forge.Status{}, err
	}
	result := client.Statuses(t.Context(), []forge.Ref{ref})[0]
	return result.Value, result.Err
}

// ExpectStrangerUnasked sets the CLIs' token variables, and checks that a pull
// request at that path of a server with no login causes no request.
func ExpectStrangerUnasked(t *testing.T, registry *forge.Registry, path string) {
	t.Helper()
	t.Setenv("GH_ENTERPRISE_TOKEN", "made-up")
	t.Setenv("GITLAB_TOKEN", "made-up")
	var requests atomic.Int32
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer stranger.Close()
	if _, err := Status(t, registry, stranger.URL+path); !forge.IsKind(err, forge.NoLogin) || requests.Load() > 0 {
		t.Errorf("a server with no login got %d requests, and the error is %v", requests.Load(), err)
	}
}
