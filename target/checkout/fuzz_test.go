package checkout

import (
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
)

// hostOf finds a remote's host and port as git does: before the first slash of a
// URL, and before the first colon outside brackets of the short form.
func hostOf(text string) string {
	authority, _, _ := strings.Cut(text, "/")
	beforeColon, _, _ := strings.Cut(authority, ":")
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		authority, _, _ = strings.Cut(rest, "/")
	} else if end := strings.Index(authority, "]:"); end >= 0 && strings.Contains(beforeColon, "[") {
		authority = authority[:end+1]
	} else {
		authority = beforeColon
	}
	return authority[strings.LastIndex(authority, "@")+1:]
}

func FuzzRemote(f *testing.F) {
	for _, seed := range []string{
		"git@github.com:acme/app.git", "Work:/acme/app/", "ssh://git@git.example.test:2222/g/p.git", "git@[::1]:g/p",
		"HTTPS://me:secret@Example.test:443/a/b/c/", "http://[::1]:3000/g/p?token=secret", "git+ssh://host/g/p", "-V:g/p",
		"helper::g/p", "/srv/g:p.git", "other.test:x@github.com:acme/app", "https://gİthub.com/g/p",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		remote := parseRemote(text)
		if remote == (forge.Remote{}) {
			return
		}
		if remote.Host == "" || remote.Host[0] == '-' || strings.ContainsAny(remote.Host, " \t\n;&|$`'\"\\%@/") {
			t.Errorf("the host %q is not safe to give to ssh", remote.Host)
		}
		if remote.Path == "" || remote.Path != strings.Trim(remote.Path, "/") || strings.Contains(remote.Path, "@") {
			t.Errorf("the path is %q", remote.Path)
		}
		actual := hostOf(strings.TrimSpace(text))
		if n := len(remote.Host); len(actual) < n || !strings.EqualFold(actual[:n], remote.Host) || len(actual) > n && actual[n] != ':' {
			t.Errorf("the host is %q, and git's is %q", remote.Host, actual)
		}
	})
}
