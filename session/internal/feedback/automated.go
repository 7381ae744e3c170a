package feedback

import (
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

const (
	reasonUnfinished = "its automated review has not finished"
	reasonNoFindings = "its automated review has no findings left"
)

// submitted reports whether a comment was submitted as part of a review.
func submitted(comment forge.Comment) bool {
	return comment.Surface == forge.SurfaceReview || comment.Review != ""
}

// noFinding returns why an admitted bot's comment is no finding, or nothing if
// it is one.
func (c *comparison) noFinding(comment forge.Comment, old Item) string {
	own := comment.Author.Account == forge.AccountForgeReviewer
	if comment.Surface == forge.SurfaceReview {
		// The body of a review with inline comments only sums them up.
		found, left := c.findings(comment.ID)
		if left == 0 && (found > 0 || own || comment.Verdict == forge.ReviewApproved) {
			return reasonNoFindings
		}
	}
	if !own || submitted(comment) || c.Reviewers == nil {
		return ""
	}
	// A loose note outside threads sums up the threads that come with it.
	found, left := c.unsentThreads(comment.Author)
	sumsUpNothing := comment.Thread == "" && left == 0
	if old.State == Waiting {
		if sumsUpNothing && found > 0 {
			return reasonNoFindings
		}
		return ""
	}
	// Loose notes have only the bot's standing as a reviewer to go by.
	i := slices.IndexFunc(c.Reviewers, func(r forge.Reviewer) bool { return strings.EqualFold(r.Name, comment.Author.Name) })
	switch {
	case i < 0, c.Reviewers[i].State == forge.ReviewAwaited, c.Reviewers[i].State == forge.ReviewRunning:
		return reasonUnfinished
	case c.Reviewers[i].State == forge.ReviewApproved:
		return "its automated review ended in approval"
	case sumsUpNothing && (found > 0 || c.Reviewers[i].State != forge.ReviewChangesRequested):
		return reasonNoFindings
	default:
		return ""
	}
}

// findings counts a review's inline comments, and those that still stand.
func (c *comparison) findings(review string) (found, left int) {
	for _, comment := range c.comments {
		if comment.Review == review {
			found++
			if !comment.Resolved && !comment.Hidden {
				left++
			}
		}
	}
	return found, left
}

// unsentThreads counts an author's comments in threads that are neither sent nor
// older than the target, and those that still stand.
func (c *comparison) unsentThreads(author forge.Author) (found, left int) {
	for _, comment := range c.comments {
		state := c.ledger[comment.ID].State
		if comment.Author.Name == author.Name && comment.Thread != "" && state != Sent && state != Baseline {
			found++
			if !comment.Resolved && !comment.Hidden {
				left++
			}
		}
	}
	return found, left
}

// finished reports whether a bot's comment comes from a review that has ended,
// so that nothing is gained by letting it rest.
func finished(comment forge.Comment) bool {
	return submitted(comment) || comment.Author.Account == forge.AccountForgeReviewer
}

// answersHeld reports whether a bot's comment replies to a held one: in its
// thread or, outside threads, by a mention in either direction. It is not
// settled while the comment that it replies to awaits a verdict.
func (c *comparison) answersHeld(i int) (held, settled bool) {
	reply := c.comments[i]
	settled = true
	nearest := true
	for _, earlier := range slices.Backward(c.comments[:i]) {
		if earlier.Author.Name == reply.Author.Name {
			continue
		}
		related := reply.Thread != "" && earlier.Thread == reply.Thread ||
			nearest && mentions(earlier.Body, reply.Author.Name) ||
			reply.Surface == forge.SurfaceConversation && mentions(reply.Body, earlier.Author.Name)
		nearest = nearest && c.Gate.isBot(earlier.Author)
		if !related {
			continue
		}
		state := c.ledger[earlier.ID].State
		if state != Held && state != Waiting && state != Sent {
			// It may be old, hidden or resolved, and still a stranger's.
			state = c.Gate.judge(earlier, circumstances{permission: c.Permissions[earlier.Author.Name]}).state
		}
		if state == Held {
			return true, true
		}
		if state == "" {
			settled = false
			c.askAbout(earlier.Author)
		}
	}
	return false, settled
}
