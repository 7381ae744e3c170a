package forge_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/forge/gitlab"
)

// tokenSpy stands in for the network, and notes whether it saw the token.
type tokenSpy struct{ saw bool }

func (s *tokenSpy) RoundTrip(req *http.Request) (*http.Response, error) {
	s.saw = s.saw || req.Header.Get("Authorization") == "Bearer secret"
	return httptest.NewRecorder().Result(), nil
}

func TestConfiguredTokenServesNoOtherServer(t *testing.T) {
	for _, test := range []struct {
		provider      forge.Provider
		variable, url string
	}{
		{gitlab.Provider(), "GITLAB_TOKEN", "https://gitlab.com"},
		{github.Provider(), "GH_TOKEN", "https://github.com"},
		{github.Provider(), "GH_ENTERPRISE_TOKEN", "https://other.test"},
	} {
		t.Run(test.variable, func(t *testing.T) {
			for _, name := range []string{"PATH", "GH_CONFIG_DIR", "GLAB_CONFIG_DIR"} {
				t.Setenv(name, t.TempDir())
			}
			for _, name := range []string{"GH_PATH", "GH_HOST", "GITLAB_HOST", "GITLAB_URI", "GL_HOST"} {
				t.Setenv(name, "")
			}
			t.Setenv(test.variable, "secret")
			t.Setenv("ALIAS", "secret\n")
			spy, kind := new(tokenSpy), test.provider.Kind
			registry, server := forge.NewRegistry(spy, test.provider), forge.Server{Kind: kind, URL: test.url}
			for _, step := range []struct {
				corporate, own string
				sent           bool
			}{{"", "", true}, {test.variable, "", false}, {"ALIAS", "", false}, {test.variable, test.variable, true}} {
				registry.Configure([]forge.Site{
					{Kind: kind.Name, URL: "git.corp.test", TokenEnv: step.corporate}, {Kind: kind.Name, URL: test.url, TokenEnv: step.own},
				})
				client, err := registry.Client(server)
				if err != nil {
					t.Fatal(err)
				}
				spy.saw = false
				client.Statuses(t.Context(), []forge.Ref{forge.Repo{Server: server, Path: "acme/app"}.Request(1)})
				if spy.saw != step.sent {
					t.Errorf("%+v: the token was sent: %v", step, spy.saw)
				}
			}
		})
	}
}
