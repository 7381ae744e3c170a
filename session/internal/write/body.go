package write

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/plain"
)

// maxBodyText leaves room for the markers under the strictest forge's limit.
const maxBodyText = 60_000

var (
	anyMarker    = regexp.MustCompile(`(?i)<!--\s*forgewatch:([^\s>]*?)\s*(?:-->|\s|>|$)`)
	finalMarkers = regexp.MustCompile(`(?i)(\s*<!--\s*forgewatch:[^\s>]+?\s*-->)*\s*$`)
)

func unsigned(body string) string { return finalMarkers.ReplaceAllString(body, "") }

func checkBody(body string) error {
	if length := utf8.RuneCountInString(body); length > maxBodyText {
		return fmt.Errorf("body has %d characters, and the limit is %d; shorten it", length, maxBodyText)
	}
	if unsigned(body) == "" {
		return errors.New("body is empty; give the text")
	}
	return nil
}

// sign ends a body with its named markers and the agent's. They share the last
// line, where they count even after a fence that was left open.
func sign(body string, names ...string) (string, error) {
	// Other automation may act on a marker anywhere, and this one was not judged.
	for _, found := range anyMarker.FindAllStringSubmatch(body, -1) {
		if !slices.ContainsFunc(append([]string{"agent"}, names...), func(name string) bool { return strings.EqualFold(name, found[1]) }) {
			return "", Deny("body holds the marker %q, which only forgewatch may add; take it out", plain.Line(found[1], 64))
		}
	}
	var last []string
	for _, name := range names {
		if name != "" {
			last = append(last, "<!-- forgewatch:"+name+" -->")
		}
	}
	return unsigned(body) + "\n\n" + strings.Join(append(last, feedback.Marker), " "), nil
}

func excerpt(text string) string { return plain.Line(plain.Cut(text, 200), 60) }
