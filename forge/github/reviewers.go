package github

import (
	"cmp"
	"slices"

	"github.com/forgewatch/forgewatch/forge"
)

const submittedStates = "[COMMENTED, APPROVED, CHANGES_REQUESTED, DISMISSED]"

var verdicts = map[string]forge.ReviewState{
	"APPROVED": forge.ReviewApproved, "CHANGES_REQUESTED": forge.ReviewChangesRequested,
}

type reviewers struct {
	ReviewRequests           page[struct{ RequestedReviewer actor }]
	LatestOpinionatedReviews page[struct {
		State  string
		Author actor
	}]
}

// standings lists who is asked for a review, then the other writers with a verdict.
func (r reviewers) standings() []forge.Reviewer {
	var all []forge.Reviewer
	add := func(who actor, fallbackName string, state forge.ReviewState) {
		name := cmp.Or(who.Login, who.CombinedSlug, fallbackName)
		if !slices.ContainsFunc(all, func(r forge.Reviewer) bool { return r.Name == name && r.Bot == who.isBot() }) {
			all = append(all, forge.Reviewer{Name: name, Bot: who.isBot(), State: state})
		}
	}
	for _, request := range r.ReviewRequests.Nodes {
		state := forge.ReviewAwaited
		if request.RequestedReviewer.account() == forge.AccountForgeReviewer {
			state = forge.ReviewRunning // Copilot starts as soon as it is asked.
		}
		add(request.RequestedReviewer, "team", state) // Only teams are hidden from some tokens.
	}
	for _, review := range r.LatestOpinionatedReviews.Nodes {
		if verdict, counts := verdicts[review.State]; counts {
			add(review.Author, deletedLogin, verdict)
		}
	}
	return all
}
