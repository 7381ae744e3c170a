package forge_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgejo"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/forge/gitlab"
)

func TestCheckLoginAsksEachForgeAfresh(t *testing.T) {
	for _, kind := range []struct {
		fake     func(forgetest.Reporter, string) *forgetest.Forge
		provider forge.Provider
	}{
		{forgetest.GitHub, github.Provider()},
		{forgetest.GitLab, gitlab.Provider()},
		{forgetest.Forgejo, forgejo.Provider()},
	} {
		t.Run(kind.provider.Kind.Name, func(t *testing.T) {
			fake := kind.fake(t, "https://code.example.test")
			registry := forgetest.NewNetwork(fake).Registry(kind.provider)
			registry.Configure([]forge.Site{{Kind: kind.provider.Kind.Name, URL: fake.URL()}})
			server := forge.Server{Kind: kind.provider.Kind, URL: fake.URL()}
			if got := registry.Servers(); !slices.Equal(got, []forge.Server{server}) {
				t.Errorf("the servers are %v, want only %v", got, server)
			}
			if got := registry.CheckLogin(t.Context(), server); got != (forge.LoginCheck{User: forgetest.Me}) || fake.Stats().Requests != 1 {
				t.Errorf("got %+v from %d requests, want the user from one", got, fake.Stats().Requests)
			}
			for status, want := range map[int]string{http.StatusUnauthorized: "refused the token; run `", http.StatusNotFound: "kind and url"} {
				fake.Fail(forgetest.Fault{Status: status, Times: 1})
				if got := registry.CheckLogin(t.Context(), server); got.Err == nil || !strings.Contains(got.Err.Error(), want) || got.Unused {
					t.Errorf("HTTP %d gave %+v, want an error with %q", status, got, want)
				}
			}
		})
	}
}

func TestOnlyAnUntouchedPublicServerIsUnused(t *testing.T) {
	const public = "https://github.com"
	for name, test := range map[string]struct {
		site   forge.Site
		logins []string
		unused bool
	}{
		"untouched":      {site: forge.Site{URL: public}, unused: true},
		"locked keyring": {site: forge.Site{URL: public}, logins: []string{public}},
		"named token":    {site: forge.Site{URL: public, TokenEnv: "FORGEWATCH_TEST_UNSET"}},
		"private server": {site: forge.Site{URL: "https://code.example.test"}},
	} {
		t.Run(name, func(t *testing.T) {
			provider := github.Provider()
			provider.Tune, provider.Logins = nil, func() []string { return test.logins }
			provider.Login = func(context.Context, forge.Server) (forge.Credential, error) {
				return forge.Credential{}, &forge.Error{Kind: forge.NoLogin, Message: "no token"}
			}
			registry := forge.NewRegistry(forgetest.NewNetwork(), provider)
			test.site.Kind = provider.Kind.Name
			registry.Configure([]forge.Site{test.site})
			if got := registry.CheckLogin(t.Context(), registry.Servers()[0]); !forge.IsKind(got.Err, forge.NoLogin) || got.Unused != test.unused {
				t.Errorf("got %+v, want no login with Unused %v", got, test.unused)
			}
		})
	}
}
