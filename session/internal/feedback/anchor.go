package feedback

import (
	"slices"
	"strings"
)

// NamesComment reports whether a URL points at a comment, not just at its pull request.
func NamesComment(url string) bool { return anchor(url) != "" }

// At returns the comments with a URL's anchor or else, since each tab of a
// forge spells it differently, those with its number.
func At[T any](url string, comments []T, urlOf func(T) string) []T {
	wanted := anchor(url)
	if wanted == "" {
		return nil
	}
	if exact := slices.DeleteFunc(slices.Clone(comments), func(c T) bool { return anchor(urlOf(c)) != wanted }); len(exact) > 0 {
		return exact
	}
	return slices.DeleteFunc(slices.Clone(comments), func(c T) bool { return anchorNumber(anchor(urlOf(c))) != anchorNumber(wanted) })
}

// anchor returns a URL's fragment if it ends in a number, as a comment's does.
func anchor(url string) string {
	_, fragment, _ := strings.Cut(url, "#")
	fragment, _, _ = strings.Cut(strings.ToLower(strings.TrimRight(fragment, " \t\r\n>)\"'`.,;/")), "?")
	if anchorNumber(fragment) == "" {
		return ""
	}
	return fragment
}

func anchorNumber(fragment string) string {
	return fragment[len(strings.TrimRight(fragment, "0123456789")):]
}
