//go:build realprograms

package gitlab_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/gitlab"
	"github.com/forgewatch/forgewatch/forge/internal/realcli"
)

func isolateGlab(t *testing.T) {
	t.Helper()
	realcli.Isolate(t, "glab")
	t.Setenv("GLAB_CHECK_UPDATE", "false")
	t.Setenv("GLAB_SEND_TELEMETRY", "false")
}

func TestRealGlabSuppliesTheToken(t *testing.T) {
	isolateGlab(t)
	fake, stop := forgetest.Listen(t, forgetest.GitLab)
	defer stop()
	url, host := fake.Repo(nested).Open(forgetest.Proposal{}).URL(), forge.Server{URL: fake.URL()}.Host()
	registry := forge.NewRegistry(nil, gitlab.Provider())
	if _, err := realcli.Status(t, registry, url); !forge.IsKind(err, forge.NoLogin) {
		t.Fatalf("before the login: %v", err)
	}
	realcli.Run(t, fake.Token(), "glab", "auth", "login", "--hostname", host, "--api-protocol", "http", "--stdin")

	realcli.ExpectStrangerUnasked(t, registry, "/acme/app/-/merge_requests/1")
	// GITLAB_TOKEN is still set, and glab would prefer it. The fake takes only its own.
	if _, err := realcli.Status(t, registry, url); err != nil {
		t.Error(err)
	}
	if got := gitlab.Provider().Logins(); len(got) != 1 {
		t.Errorf("logged in to %q", got)
	}
}

func TestRealGlabRefreshesOnce(t *testing.T) {
	for _, revoked := range []bool{false, true} {
		t.Run(fmt.Sprint("revoked=", revoked), func(t *testing.T) {
			isolateGlab(t)
			var fake *forgetest.Forge
			var refreshes atomic.Int32
			_, certificate := realcli.Serve(t, func(url string) http.Handler {
				fake = forgetest.GitLab(t, url)
				mux := http.NewServeMux()
				mux.Handle("/", fake)
				mux.HandleFunc("POST /oauth/token", func(w http.ResponseWriter, req *http.Request) {
					w.Header().Set("Content-Type", "application/json")
					if refreshes.Add(1) > 1 || revoked || req.FormValue("refresh_token") != "single-use" {
						http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
						return
					}
					_, _ = fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","refresh_token":"next","expires_in":7200}`, fake.Token())
				})
				return mux
			})
			writeExpiredLogin(t, forge.Server{URL: fake.URL()}.Host(), certificate)
			url := fake.Repo(nested).Open(forgetest.Proposal{}).URL()

			var lookups sync.WaitGroup
			for range 4 {
				registry := forge.NewRegistry(nil, gitlab.Provider()) // Each has a connection of its own.
				for range 2 {
					lookups.Go(func() {
						_, err := realcli.Status(t, registry, url)
						if !revoked && err != nil || revoked && !strings.Contains(fmt.Sprint(err), "run `glab auth login") {
							t.Errorf("got the error %v", err)
						}
					})
				}
			}
			lookups.Wait()
			if got := refreshes.Load(); got == 0 || !revoked && got != 1 {
				t.Errorf("%d refreshes", got)
			}
		})
	}
}

// writeExpiredLogin stands in for an OAuth login, which needs a browser.
func writeExpiredLogin(t *testing.T, host, certificate string) {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("GLAB_CONFIG_DIR", folder)
	config := fmt.Sprintf(`hosts:
  %q:
    ca_cert: %q
    client_id: made-up
    is_oauth2: "true"
    token: expired
    oauth2_refresh_token: single-use
    oauth2_expiry_date: 01 Jan 20 00:00 UTC
`, host, certificate)
	if err := os.WriteFile(filepath.Join(folder, "config.yml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
}
