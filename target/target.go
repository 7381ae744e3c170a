// Package target holds the rules for the set of issues and pull requests that a
// session works on. Its errors are written for the model that made the call.
package target

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// Max is the most targets that a session holds.
const Max = 50

// Target is an issue or pull request. Its URLs are canonical.
type Target struct {
	URL string
	// IssueURL is the issue that a pull request was said to belong to, or empty.
	IssueURL string
}

// Outcome is the result of a [Change].
type Outcome struct {
	// Targets is empty if the session follows its branch.
	Targets []Target
	// Named lists the URLs that the change set, whether new or not.
	Named []string
	// Absent lists the URLs that were to be removed but were no targets.
	Absent []string
}

// Apply returns the targets after a change, and does not modify current. A
// target that is set again keeps its issue, unless a replacement names another.
//
// Errors never repeat a URL as it was given, and those of parse must not either.
func Apply(current []Target, change Change, parse func(url string) (forge.Ref, error)) (Outcome, error) {
	change, err := change.normalized()
	if err != nil || change.followsBranch() {
		return Outcome{}, err
	}
	if change.Operation == remove {
		return without(current, change.URLs, parse)
	}
	refs, err := parseAll(change.URLs, parse)
	if err != nil {
		return Outcome{}, err
	}
	issueURL, err := relatedIssue(change.IssueURL, refs, parse)
	if err != nil {
		return Outcome{}, err
	}

	var outcome Outcome
	if change.Operation == add {
		outcome.Targets = slices.Clone(current)
	}
	for _, ref := range refs {
		outcome.Named = append(outcome.Named, ref.URL)
		if index(outcome.Targets, ref.URL) >= 0 {
			continue
		}
		next := Target{URL: ref.URL, IssueURL: issueURL}
		if i := index(current, ref.URL); i >= 0 && issueURL == "" {
			next = current[i]
		}
		outcome.Targets = append(outcome.Targets, next)
	}
	if len(outcome.Targets) > Max {
		return Outcome{}, fmt.Errorf(`that would make %d targets, and a session holds at most %d; drop some with operation "remove" first`,
			len(outcome.Targets), Max)
	}
	return outcome, nil
}

func without(current []Target, urls []string, parse func(string) (forge.Ref, error)) (Outcome, error) {
	// A target stays removable after its server has left the settings.
	refs, err := parseAll(urls, func(url string) (forge.Ref, error) {
		if index(current, url) >= 0 {
			return forge.Ref{URL: url}, nil
		}
		return parse(url)
	})
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Targets: slices.Clone(current)}
	for _, ref := range refs {
		if i := index(outcome.Targets, ref.URL); i >= 0 {
			outcome.Targets = slices.Delete(outcome.Targets, i, i+1)
		} else {
			outcome.Absent = append(outcome.Absent, ref.URL)
		}
	}
	return outcome, nil
}

// parseAll returns the distinct items at those URLs, in order.
func parseAll(urls []string, parse func(string) (forge.Ref, error)) ([]forge.Ref, error) {
	var refs []forge.Ref
	for i, url := range urls {
		ref, err := parse(url)
		if err != nil && len(urls) == 1 {
			return nil, fmt.Errorf("the target is not valid: %w", err)
		}
		if err != nil {
			return nil, fmt.Errorf("target %d of %d is not valid: %w", i+1, len(urls), err)
		}
		if !slices.ContainsFunc(refs, func(seen forge.Ref) bool { return seen.URL == ref.URL }) {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

// relatedIssue returns the canonical URL of an issue that refs can all belong to.
func relatedIssue(url string, refs []forge.Ref, parse func(string) (forge.Ref, error)) (string, error) {
	if strings.TrimSpace(url) == "" {
		return "", nil
	}
	issue, err := parse(url)
	if err != nil {
		return "", fmt.Errorf("issue_url is not valid: %w", err)
	}
	if !issue.IsIssue {
		return "", errors.New("issue_url leads to a pull or merge request; give an issue's URL, or leave issue_url out")
	}
	for _, ref := range refs {
		if ref.IsIssue {
			return "", fmt.Errorf("target %s is an issue, and issue_url goes only with pull or merge requests; leave issue_url out", ref.Short())
		}
		if ref.Repo.Server.URL != issue.Repo.Server.URL {
			return "", fmt.Errorf("target %s is not on the same forge as issue_url; leave issue_url out, or add that target in a call of its own", ref.Short())
		}
	}
	return issue.URL, nil
}

func index(targets []Target, url string) int {
	return slices.IndexFunc(targets, func(t Target) bool { return t.URL == url })
}
