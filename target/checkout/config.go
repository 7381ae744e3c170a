package checkout

import (
	"slices"
	"strings"
)

// config is git's settings, in the order that git read them. Sections and
// variables are in lower case.
type config []setting

type setting struct{ key, value string }

func parseConfig(list string) config {
	var c config
	for entry := range strings.SplitSeq(list, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		c = append(c, setting{key, value})
	}
	return c
}

func (c config) all(key string) []string {
	var values []string
	for _, s := range c {
		if s.key == key {
			values = append(values, s.value)
		}
	}
	return values
}

func (c config) last(key string) string {
	values := c.all(key)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// subsection returns NAME if the key is section.NAME.variable.
func (s setting) subsection(section, variable string) (string, bool) {
	name, begins := strings.CutPrefix(s.key, section+".")
	name, ends := strings.CutSuffix(name, "."+variable)
	return name, begins && ends
}

func (c config) remotes() []string {
	var names []string
	for _, s := range c {
		if name, ok := s.subsection("remote", "url"); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// url returns a remote's URL before any rewriting. As in git, a name that is no
// remote's is itself a URL.
func (c config) url(remote string) string {
	if urls := c.all("remote." + remote + ".url"); len(urls) > 0 {
		return urls[0]
	}
	return remote
}

func (c config) fetchURL(remote string) string {
	url, _ := c.rewrite(c.url(remote), "insteadof")
	return url
}

func (c config) pushURL(remote string) string {
	if urls := c.all("remote." + remote + ".pushurl"); len(urls) > 0 {
		url, _ := c.rewrite(urls[0], "insteadof")
		return url
	}
	if url, ok := c.rewrite(c.url(remote), "pushinsteadof"); ok {
		return url
	}
	return c.fetchURL(remote)
}

// rewrite applies the longest matching url.BASE.variable rule.
func (c config) rewrite(url, variable string) (string, bool) {
	rewritten, longest := url, 0
	for _, s := range c {
		if base, ok := s.subsection("url", variable); ok && len(s.value) > longest && strings.HasPrefix(url, s.value) {
			rewritten, longest = base+url[len(s.value):], len(s.value)
		}
	}
	return rewritten, longest > 0
}
