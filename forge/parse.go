package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Hints tell the kinds of servers without authorizing any request to them.
// Each key is a [Kind.Name], and each value lists servers' hosts or URLs.
type Hints map[string][]string

// Parse returns the pull request or issue at a URL as people paste it. An
// error says what is wanted instead, and does not repeat the URL.
func (r *Registry) Parse(text string, hints Hints) (Ref, error) {
	a, err := parseAddress(text)
	if err != nil {
		return Ref{}, r.notAnItem(err.Error(), nil)
	}
	known := r.serversAt(a, hints, func(server address) bool {
		return server.host == strings.TrimPrefix(a.host, "www.") || server.host == a.host
	})
	for _, k := range known {
		if segments, ok := a.below(k.address); ok {
			if ref, ok := k.provider.ParsePath(k.server, segments, true); ok && storable(ref) {
				return ref, nil
			}
		}
	}
	known = slices.DeleteFunc(known, func(k knownServer) bool {
		_, inside := a.below(k.address)
		return !inside
	})
	segments, _ := a.below(address{})
	for _, provider := range r.providers {
		if len(known) > 0 && !provider.AnyHost {
			continue
		}
		if ref, ok := provider.ParsePath(Server{provider.Kind, a.origin()}, segments, false); ok && storable(ref) {
			return ref, nil
		}
	}
	return Ref{}, r.notAnItem("it does not lead to one pull request, merge request or issue", known)
}

// storable reports whether a reference's URL is safe, and will parse to the same again.
func storable(ref Ref) bool {
	return validPath(ref.Repo.Path) && !strings.HasSuffix(ref.Repo.Path, ".git") && len(ref.URL) <= maxURLBytes
}

func (r *Registry) notAnItem(cause string, known []knownServer) error {
	var examples []string
	if len(known) > 0 {
		examples = append(examples, Repo{known[0].server, "acme/app"}.Request(7).URL)
	} else {
		for _, provider := range r.providers {
			examples = append(examples, Repo{Server{provider.Kind, "https://" + provider.Kind.PublicHost}, "acme/app"}.Request(7).URL)
		}
	}
	return fmt.Errorf("%s; give a full URL such as %s", cause, strings.Join(examples, " or "))
}

// Remote is where a git remote points.
type Remote struct {
	// Scheme is "https", "http" or "ssh".
	Scheme string
	// Host has a port only if the scheme is a web one.
	Host string
	// Path has no ".git" and no slash at either end.
	Path string
}

// Locate returns the repository that a remote points to, if its server's kind is known.
func (r *Registry) Locate(remote Remote, hints Hints) (Repo, bool) {
	overSSH := remote.Scheme == "ssh"
	scheme := remote.Scheme
	if overSSH {
		scheme = "https"
	}
	a, err := parseAddress(scheme + "://" + remote.Host + "/" + remote.Path)
	if err != nil {
		return Repo{}, false
	}
	matches := func(server address) bool { return server.host == a.host }
	if overSSH {
		// SSH says nothing of the web port, and may have a host name of its own.
		webName := strings.TrimPrefix(strings.TrimPrefix(a.host, "altssh."), "ssh.")
		matches = func(server address) bool { return server.hostname() == a.hostname() || server.hostname() == webName }
	}
	for _, k := range r.serversAt(a, hints, matches) {
		segments, ok := a.below(k.address)
		if overSSH && (!ok || len(segments) < 2) { // Nor does it include the subpath.
			segments, _ = a.below(address{})
		}
		if path := strings.Join(segments, "/"); len(segments) >= 2 && validPath(path) {
			return Repo{Server: k.server, Path: path}, true
		}
	}
	return Repo{}, false
}

type knownServer struct {
	provider Provider
	server   Server
	address  address
}

// serversAt returns the matching servers of known kind, the most specific and
// the most trusted first.
func (r *Registry) serversAt(a address, hints Hints, matches func(server address) bool) []knownServer {
	var servers []Server
	r.mu.Lock()
	for _, t := range r.trusted() {
		servers = append(servers, t.server)
	}
	r.mu.Unlock()
	for _, provider := range r.providers {
		servers = append(servers, Server{provider.Kind, "https://" + provider.Kind.PublicHost})
	}

	var known []knownServer
	add := func(server Server) {
		if base, err := parseAddress(server.URL); err == nil && matches(base) {
			provider, _ := r.provider(server.Kind.Name)
			known = append(known, knownServer{provider, server, base})
		}
	}
	for _, server := range servers {
		add(server)
	}
	// A guess or a hint never overrides what the user's own settings say.
	if len(known) == 0 {
		for _, provider := range r.providers {
			for _, hint := range hints[provider.Kind.Name] {
				if server, ok := r.server(provider.Kind.Name, hint); ok {
					add(server)
				}
			}
			if provider.Recognizes != nil && provider.Recognizes(a.hostname()) {
				add(Server{provider.Kind, a.origin()})
			}
		}
	}
	slices.SortStableFunc(known, func(x, y knownServer) int { return cmp.Compare(len(y.address.segments), len(x.address.segments)) })
	return known
}
