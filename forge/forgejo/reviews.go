package forgejo

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/forgewatch/forgewatch/forge"
)

const (
	statePending   = "PENDING"
	stateRequested = "REQUEST_REVIEW"
)

var verdicts = map[string]forge.ReviewState{
	"APPROVED": forge.ReviewApproved, "REQUEST_CHANGES": forge.ReviewChangesRequested,
}

// review is a review, or the request for one.
type review struct {
	entity
	User        user
	Team        team
	State, Body string
	// Official is set on the latest verdict of a user whom the rules count.
	Official         bool
	Dismissed, Stale bool
	Comments         int       `json:"comments_count"`
	URL              string    `json:"html_url"`
	Drafted          time.Time `json:"submitted_at"`
	Updated          time.Time `json:"updated_at"`
}

// published relies on the update that submitting makes. Dismissing makes another.
func (r review) published() time.Time {
	if r.Dismissed || r.Updated.Before(r.Drafted) {
		return r.Drafted
	}
	return r.Updated
}

func (r review) counts() bool { return verdicts[r.State] != "" && r.Official && !r.Dismissed }

// reviews returns the requests and the submitted reviews, oldest first.
func (c *client) reviews(ctx context.Context, ref forge.Ref) ([]review, error) {
	reviews, err := list[review](ctx, c, pullPath(ref)+"/reviews")
	reviews = slices.DeleteFunc(reviews, func(r review) bool { return r.State == statePending })
	slices.SortFunc(reviews, func(a, b review) int {
		return cmp.Or(a.published().Compare(b.published()), cmp.Compare(a.ID, b.ID))
	})
	return reviews, missing(ref, err)
}

// standings returns each reviewer's last word: an open request, or a verdict that counts.
func standings(reviews []review) []review {
	var last []review
	for _, r := range reviews {
		if r.State != stateRequested && verdicts[r.State] == "" {
			continue
		}
		last = slices.DeleteFunc(last, func(old review) bool { return old.User.ID == r.User.ID && old.Team.ID == r.Team.ID })
		if r.State == stateRequested || r.counts() {
			last = append(last, r)
		}
	}
	return last
}

func (r review) reviewer(repo forge.Repo) forge.Reviewer {
	name := cmp.Or(r.User.Login, ghostLogin)
	if r.Team.ID != 0 {
		name = path.Dir(repo.Path) + "/" + r.Team.Name
	}
	return forge.Reviewer{Name: name, State: cmp.Or(verdicts[r.State], forge.ReviewAwaited)}
}

// rulesMet errs towards no. Only administrators can see whether the rules accept
// approvals of an older diff, so those do not count towards the required number.
func (c *client) rulesMet(ctx context.Context, repo forge.Repo, base string, standings []review) (bool, error) {
	if len(standings) == 0 || slices.ContainsFunc(standings, func(r review) bool { return verdicts[r.State] != forge.ReviewApproved }) {
		return false, nil
	}
	var branch struct {
		RequiredApprovals *int `json:"required_approvals"`
	}
	if _, err := c.get(ctx, "/repos/"+repo.Path+"/branches/"+url.PathEscape(base), &branch); err != nil && !refused(err) {
		return false, err
	}
	fresh := slices.DeleteFunc(slices.Clone(standings), func(r review) bool { return r.Stale })
	return branch.RequiredApprovals != nil && len(fresh) >= *branch.RequiredApprovals, nil
}
