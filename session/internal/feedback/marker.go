package feedback

import (
	"regexp"
	"strings"
)

// Marker ends every comment that an agent posts.
const Marker = "<!-- forgewatch:agent -->"

var (
	markerPattern = regexp.MustCompile(`(?i)<!--\s*forgewatch:agent\s*-->`)
	codeSpan      = regexp.MustCompile("`+[^`]+`+")
	agentPrefix   = regexp.MustCompile(`(?i)^\s*agent:`)
)

// hasMarker reports whether a body bears the marker outside quotations and code.
func hasMarker(body string) bool {
	lines := strings.Split(strings.TrimSpace(body), "\n")
	fenced := false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") || line == ">>>" {
			fenced = !fenced
		}
		// An agent that forgets to close a fence has still signed its last line.
		quoted := strings.HasPrefix(line, ">") || fenced && i < len(lines)-1
		if !quoted && markerPattern.MatchString(codeSpan.ReplaceAllString(line, "")) {
			return true
		}
	}
	return false
}

func addressesAgent(body string) bool { return agentPrefix.MatchString(body) }

// mentions reports whether a body has "@login" as a whole name.
func mentions(body, login string) bool {
	for _, rest := range strings.Split(body, "@")[1:] {
		end := strings.IndexFunc(rest+" ", func(r rune) bool { return strings.ContainsRune(" \t\r\n,:;!?)]*`'\"", r) })
		if strings.EqualFold(strings.TrimRight(rest[:end], "."), login) {
			return true
		}
	}
	return false
}
