package checkout

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRemotes(t *testing.T) {
	newRepository(t)
	for url, want := range map[string]string{
		"git@work:acme/app.git":                      "{ssh github.com acme/app}",
		"Work:acme/app":                              "{ssh github.com acme/app}",
		"ssh://github.com-work/acme/app":             "{ssh github.com acme/app}",
		"git@GitHub.com:/Acme/App.git/":              "{ssh github.com Acme/App}",
		"git@pinned.example.test:g/p.git":            "{ssh pinned.example.test g/p}",
		"git@broken.example.test:g/p.git":            "{ssh broken.example.test g/p}",
		"ssh://git@git.example.test:2222/g/p.git":    "{ssh git.example.test g/p}",
		"git://git.example.test/g/p.git":             "{ssh git.example.test g/p}",
		"https://git.example.test:8443/g/p.git":      "{https git.example.test:8443 g/p}",
		"HTTPS://me:secret@Example.test:443/a/b/c/":  "{https example.test a/b/c}",
		"http://[::1]:3000/forgejo/g/p?token=secret": "{http [::1]:3000 forgejo/g/p}",
		"https://me:12/secret@example.test/g/p":      "{  }",
		"-V:g/p":                                     "{  }",
		"git@a;b:g/p":                                "{  }",
		"helper::g/p":                                "{  }",
		"file:///srv/g/p.git":                        "{  }",
		"/srv/g:p.git":                               "{  }",
		"https://example.test":                       "{  }",
	} {
		if got := fmt.Sprint(sshHosts{}.resolve(t.Context(), parseRemote(url))); got != want {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
}

func TestARemoteNeverHoldsAPassword(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		url := rapid.StringMatching(`(https://|ssh://|)me:[0-9a@:/#?%]{0,3}secret[0-9a@:/#?%]{0,3}@example\.test[:/]g/p`).Draw(t, "url")
		if got := fmt.Sprint(parseRemote(url)); strings.Contains(got, "secret") {
			t.Fatalf("got %s", got)
		}
	})
}
