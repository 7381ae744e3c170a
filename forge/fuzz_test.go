package forge_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
)

// hostIn finds the host in a pasted URL as a browser would, without net/url.
func hostIn(text string) string {
	text = strings.TrimSpace(strings.TrimRight(strings.TrimLeft(strings.TrimSpace(text), "<(\"'`"), ">)\"'`.,;"))
	text = strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, text)
	rest, port := strings.TrimPrefix(text, "https://"), ":443"
	if plain, ok := strings.CutPrefix(text, "http://"); ok {
		rest, port = plain, ":80"
	}
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSuffix(rest[strings.LastIndex(rest, "@")+1:], port)
}

func checkCanonical(t *testing.T, canonical string) {
	t.Helper()
	u, err := url.Parse(canonical)
	if err != nil || u.User != nil || u.RawQuery+u.Fragment != "" || u.String() != canonical ||
		slices.ContainsFunc(strings.Split(u.Path, "/")[1:], func(s string) bool { return strings.Trim(s, ".") == "" }) {
		t.Errorf("%q is not a plain URL (%v)", canonical, err)
	}
}

func FuzzURL(f *testing.F) {
	for _, seed := range []string{
		"https://github.com/acme/app/pull/7/files?w=1#r9", " <HTTP://me:secret@www.GitHub.com:80/Acme/App.git/issues/7>. ",
		"gitlab.com/a/b/c/-/merge_requests/7.diff", "hinted.test/a/b/issues/7", "new.test/groups/a/-/work_items/7",
		"example.test/forgejo/a/b/pulls/5", "git.example.test:8443/a/b/merge_requests/7", "http://[::1]:3000/a/b/pulls/5",
		`https://github.com\@new.test/a/b/pull/7`, "https://github.com@new.test/a/%62/pull/7", "example.test/sub/",
		"github.com/a/b.git.git/pull/7", "example.test/sub./", "https://gİthub.com/a/b/pull/7", "www.github.com:443/a/b/pull/7?to=http://x",
	} {
		f.Add(seed)
	}
	registry := allForges()
	f.Fuzz(func(t *testing.T, text string) {
		if server, err := forge.NormalizeServerURL(text); err == nil {
			checkCanonical(t, server)
			if again, err := forge.NormalizeServerURL(server); again != server {
				t.Errorf("the server %q became %q, %v", server, again, err)
			}
			if host := (forge.Server{URL: server}).Host(); host != hostIn(text) {
				t.Errorf("the server's host is %q, want %q", host, hostIn(text))
			}
		}
		ref, err := registry.Parse(text, hints)
		if err != nil {
			return
		}
		checkCanonical(t, ref.URL)
		if again, err := registry.Parse(ref.URL, hints); again != ref {
			t.Errorf("%+v became %+v, %v", ref, again, err)
		}
		if host := ref.Repo.Server.Host(); host != hostIn(text) && "www."+host != hostIn(text) {
			t.Errorf("the host is %q, want %q", host, hostIn(text))
		}
	})
}
