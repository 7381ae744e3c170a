package title

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxRefs   = 4
	maxBranch = 40
)

// Item is one target, as a title shows it.
type Item struct {
	// Ref is such as "!456" or "#123".
	Ref string
	// Issue is the related issue, such as "#12", or empty.
	Issue string
}

// TargetPrefix returns the prefix for a session's targets, or "" for none.
//
// An issue leads the prefix only if every target belongs to it or is that issue
// itself, which is then named once. More than four targets show as three and a
// count.
func TargetPrefix(items []Item) string {
	if len(items) == 0 {
		return ""
	}
	issue := sharedIssue(items)
	var refs []string
	for _, item := range items {
		if issue == "" || item.Issue != "" {
			refs = append(refs, item.Ref)
		}
	}
	if len(refs) > maxRefs {
		const shown = maxRefs - 1
		refs = append(refs[:shown], "+"+strconv.Itoa(len(refs)-shown))
	}
	if issue != "" {
		refs = slices.Insert(refs, 0, issue)
	}
	return bracket(refs...)
}

func sharedIssue(items []Item) string {
	related := slices.IndexFunc(items, func(item Item) bool { return item.Issue != "" })
	if related < 0 {
		return ""
	}
	issue := items[related].Issue
	if slices.ContainsFunc(items, func(item Item) bool { return cmp.Or(item.Issue, item.Ref) != issue }) {
		return ""
	}
	return issue
}

// BranchPrefix returns the prefix for a session that follows its branch. The
// request is the number of the branch's pull request, or 0 if it has none. No
// branch, main, master and develop have no prefix.
func BranchPrefix(branch, sigil string, request int) string {
	switch branch {
	case "", "main", "master", "develop":
		return ""
	}
	name := branch
	if issue, ok := IssueNumber(branch); ok {
		name = "#" + strconv.Itoa(issue)
	} else if utf8.RuneCountInString(branch) > maxBranch {
		name = cut(branch, maxBranch-1) + "…"
	}
	number := "N/A"
	if request > 0 {
		number = strconv.Itoa(request)
	}
	return bracket(name, cmp.Or(sigil, "#")+number)
}

func bracket(parts ...string) string { return "[" + strings.Join(parts, ", ") + "]" }
