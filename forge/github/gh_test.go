//go:build realprograms

package github_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/forge/internal/realcli"
)

// withSignIn answers the two questions that `gh auth login` asks about a token.
func withSignIn(fake http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body) // The fake reports a body that is cut short.
		if req.URL.Path == "/api/v3/" || bytes.Contains(body, []byte("query UserCurrent")) {
			w.Header().Set("X-Oauth-Scopes", "repo, read:org")
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"data":{"viewer":{"login":"me"}}}`)
			return
		}
		req.Body = io.NopCloser(bytes.NewReader(body))
		fake.ServeHTTP(w, req)
	})
}

func TestRealGhSuppliesTheToken(t *testing.T) {
	realcli.Isolate(t, "gh")
	var fake *forgetest.Forge
	server, certificate := realcli.Serve(t, func(url string) http.Handler {
		fake = forgetest.GitHub(t, url)
		return withSignIn(fake)
	})
	url := fake.Repo("acme/app").Open(forgetest.Proposal{}).URL()
	registry := forge.NewRegistry(server.Client().Transport, github.Provider())
	if _, err := realcli.Status(t, registry, url); !forge.IsKind(err, forge.NoLogin) {
		t.Fatalf("before the login: %v", err)
	}

	t.Setenv("SSL_CERT_FILE", certificate)
	t.Setenv("GH_NO_UPDATE_NOTIFIER", "1")
	t.Setenv("DO_NOT_TRACK", "1")
	t.Setenv("GH_HOST", forge.Server{URL: fake.URL()}.Host()) // --hostname takes no port.
	realcli.Run(t, fake.Token(), "gh", "auth", "login", "--with-token", "--insecure-storage")
	_ = os.Unsetenv("GH_HOST")
	if _, err := realcli.Status(t, registry, url); err != nil {
		t.Error(err)
	}
	realcli.ExpectStrangerUnasked(t, registry, "/acme/app/pull/1")
}
