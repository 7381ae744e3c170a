package title

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// Eight digits would be a date, and a leading zero a part of one.
	issuePattern = regexp.MustCompile(`^(?i:#|gh|issue)?([1-9][0-9]{0,6})$`)
	// datePattern also takes a version written with hyphens, as in "16-4-stable".
	datePattern = regexp.MustCompile(`\b((19|20)\d\d-(0[1-9]|1[0-2]|[qQ][1-4])(-\d\d?)?|(19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?-\d\d?-(19|20)\d\d|v?\d\d?(-(\d\d?|x))+)\b`)
	yearPattern = regexp.MustCompile(`^20[1-3]\d$`)
	// trackerPattern is the project in another tracker's key, as in "PROJ-123".
	trackerPattern = regexp.MustCompile(`^[A-Z][A-Z0-9]+$`)

	// versioned begin the names of branches whose numbers are all versions.
	versioned = strings.Fields("release releases version versions stable dependabot renovate")
	// issueWords say that the next number is an issue, wherever they stand.
	issueWords = strings.Fields("issue issues gh gl ticket")
	// changeWords say so at the start of a name.
	changeWords = strings.Fields("fix fixes bug bugfix hotfix feat feature chore task docs refactor close closes resolve resolves")
	// units make a term of the number before them.
	units = strings.Fields("bit bits byte factor way column columns percent px x")
	// errorWords do so for an HTTP status.
	errorWords = strings.Fields("page pages error errors response responses redirect redirects")
	// terms make a term of the number after them.
	terms = strings.Fields(`
		sha md aes rsa crc base utf latin iso rfc pep cve cwe ieee ecma es tls ssl oauth http https ipv x h
		error status code port return returns int uint float arm amd
		node nodejs python py go golang java jdk ruby php rust swift dotnet net typescript perl
		react vue angular svelte next rails django laravel spring bootstrap tailwind webpack vite eslint gradle
		postgres postgresql pg mysql redis ubuntu debian fedora centos rhel alpine windows win macos ios android
		xcode chrome firefox safari ie gcc clang llvm sdk gpt
		v version rc alpha beta release patch sprint week day phase part step stage round take try attempt
		level tier top pr mr to from by of at on than`)
)

// IssueNumber returns the issue that a branch's name refers to, as in
// "feature/123-add-login", "issue-123" or "fix-typo-123". Dates, versions and
// terms such as "sha-256" are no issues.
func IssueNumber(branch string) (int, bool) {
	branch = datePattern.ReplaceAllString(strings.ReplaceAll(branch, "_", "-"), "version")
	var segments [][]string
	for segment := range strings.SplitSeq(branch, "/") {
		segments = append(segments, strings.Split(segment, "-"))
	}
	if len(segments[0]) == 1 && among(versioned, segments[0][0]) {
		return 0, false
	}
	// The clearest sign wins: "issue-12-retry-30" is issue 12.
	for _, isIssue := range []func(place) bool{place.isNamed, place.isLeading, place.isTrailing} {
		folder := ""
		for _, words := range segments {
			for i, word := range words {
				match := issuePattern.FindStringSubmatch(word)
				if match != nil && isIssue(place{folder, words[:i], word, words[i+1:]}) {
					number, err := strconv.Atoi(match[1])
					return number, err == nil
				}
			}
			folder = words[len(words)-1]
		}
	}
	return 0, false
}

// place is a number among the words between two slashes.
type place struct {
	folder string // the last word before the first slash
	before []string
	number string
	after  []string
}

func (p place) previous() string {
	if len(p.before) == 0 {
		return p.folder
	}
	return p.before[len(p.before)-1]
}

func (p place) isNamed() bool {
	_, err := strconv.Atoi(p.number) // It fails on "#12" and "issue12".
	return err != nil || among(issueWords, p.previous())
}

func (p place) isLeading() bool {
	if len(p.before) > 1 || len(p.before) == 1 && !among(changeWords, p.before[0]) {
		return false
	}
	if len(p.after) == 0 {
		return !among(terms, p.previous()) || len(p.number) > 2 && !yearPattern.MatchString(p.number)
	}
	isStatus := len(p.number) == 3 && p.number >= "300" && p.number < "600"
	return !among(units, p.after[0]) && (!isStatus || !among(errorWords, p.after[0]))
}

// isTrailing wants a description before the number, unlike "patch-12", and more
// than the one digit that counts a second try.
func (p place) isTrailing() bool {
	described := len(p.before) > 1 || len(p.before) == 1 && among(changeWords, p.folder)
	return described && len(p.after) == 0 && len(p.number) > 1 && !yearPattern.MatchString(p.number) &&
		!among(terms, p.previous()) && !trackerPattern.MatchString(p.previous()) &&
		strings.Trim(p.previous(), "0123456789.") != ""
}

func among(words []string, word string) bool { return slices.Contains(words, strings.ToLower(word)) }
