package forge_test

import (
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgejo"
	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/github"
	"github.com/forgewatch/forgewatch/forge/gitlab"
)

func allForges() *forge.Registry {
	registry := forgetest.NewNetwork().Registry(github.Provider(), gitlab.Provider(), forgejo.Provider())
	registry.Configure([]forge.Site{
		{Kind: "forgejo", URL: "https://example.test/forgejo/"},
		{Kind: "gitlab", URL: "git.example.test:8443"},
	})
	return registry
}

var hints = forge.Hints{"gitlab": {"hinted.test"}}

func TestParse(t *testing.T) {
	const pr = "https://github.com/acme/app/pull/7"
	for want, inputs := range map[string][]string{
		"github acme/app " + pr: {
			pr + "/files", pr + "/", pr + "?w=1", pr + "#discussion_r9", pr + ".diff", pr + ".patch", " <" + pr + "> ",
			"HTTPS://GitHub.com/Acme/App/pull/7", "github.com/acme/app.git/pull/7", "http://www.github.com/acme/app/pull/7",
			"https://user:secret@github.com:443/acme/app/pull/7",
		},
		"github a/b https://new.test/a/b/issues/7":                 {"new.test/a/b/issues/7"},
		"gitlab a/b/c https://gitlab.com/a/b/c/-/merge_requests/7": {"gitlab.com/a/b/c/-/merge_requests/7/diffs", "gitlab.com/a/b/c/merge_requests/7"},
		"gitlab a/b https://new.test/a/b/-/issues/7":               {"new.test/a/b/-/issues/7", "new.test/a/b/-/work_items/7"},
		"gitlab a/b https://gitlab.x.test/a/b/-/issues/7":          {"gitlab.x.test/a/b/issues/7"},
		"gitlab a/b https://hinted.test/a/b/-/issues/7":            {"hinted.test/a/b/issues/7"},
		"gitlab groups/a https://new.test/groups/a/-/work_items/7": {"new.test/groups/a/-/work_items/7"},
		"forgejo a/b https://example.test/forgejo/a/b/pulls/5":     {"example.test/forgejo/a/b/pulls/5"},
		"forgejo a/b https://new.test/a/b/pulls/5":                 {"new.test/a/b/pulls/5/files"},
		"forgejo a/b https://codeberg.org/a/b/issues/5":            {"codeberg.org/a/b/issues/5"},
	} {
		for _, input := range inputs {
			ref, err := allForges().Parse(input, hints)
			if got := ref.Repo.Server.Kind.Name + " " + ref.Repo.Path + " " + ref.URL; err != nil || got != want {
				t.Errorf("%q: got %q, %v; want %q", input, got, err, want)
			}
		}
	}
}

func TestParseRefusesWithAnExample(t *testing.T) {
	for _, input := range []string{
		"", "#7", "javascript:alert(1)", "https://me:secret@github.com/acme/app", "github.com/acme/app/pull/0",
		"github.com/acme/app/pulls/7", "gitlab.com/a/b/pull/7", "github.com/a/../pull/7", "github.com/a/b%1b/pull/7",
		"github.com/a/b/pull/99999999999", "github.com/a/b/pull/7?" + strings.Repeat("x", 3000),
		"github.com/a/" + strings.Repeat("b", 2025) + "/pull/7", // Too long once it has a scheme.
	} {
		ref, err := allForges().Parse(input, nil)
		if err == nil || !strings.Contains(err.Error(), "/acme/app/") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.60q: got %q, %v", input, ref.URL, err)
		}
	}
}

func TestLocate(t *testing.T) {
	for _, test := range []struct{ scheme, host, path, want string }{
		{"ssh", "ssh.github.com", "Acme/App", "https://github.com acme/app"},
		{"ssh", "git.example.test", "g/s/p", "https://git.example.test:8443 g/s/p"},
		{"https", "git.example.test:8443", "g/p", "https://git.example.test:8443 g/p"},
		{"https", "example.test", "forgejo/a/b", "https://example.test/forgejo a/b"},
		{"ssh", "example.test", "a/b", "https://example.test/forgejo a/b"},
		{"ssh", "hinted.test", "a/b", "https://hinted.test a/b"},
		{"https", "new.test", "a/b", ""},
		{"https", "github.com", "acme", ""},
	} {
		repo, ok := allForges().Locate(forge.Remote{Scheme: test.scheme, Host: test.host, Path: test.path}, hints)
		if got := strings.TrimSpace(repo.Server.URL + " " + repo.Path); got != test.want || ok != (got != "") {
			t.Errorf("%v: got %q, %v", test, got, ok)
		}
	}
}
