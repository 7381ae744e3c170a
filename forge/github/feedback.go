package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/batch"
	"github.com/forgewatch/forgewatch/forge/internal/paging"
)

const (
	wordsFragment = `
fragment Words on Comment { id body createdAt publishedAt author { __typename login } authorAssociation viewerDidAuthor }`
	submissionFragment = `
fragment Submission on PullRequestReview { id state submittedAt authorCanPushToRepository }`
	conversationFragment = `
fragment Conversation on IssueCommentConnection { pageInfo { hasPreviousPage startCursor } nodes { ...Words url isMinimized } }`
	reviewsFragment = `
fragment Reviews on PullRequestReviewConnection { pageInfo { hasPreviousPage startCursor } nodes { ...Words ...Submission url isMinimized } }`
	repliesFragment = `
fragment Replies on PullRequestReviewCommentConnection {
  pageInfo { hasPreviousPage startCursor } nodes { ...Words url isMinimized pullRequestReview { ...Submission } }
}`
	threadsFragment = `
fragment Threads on PullRequestReviewThreadConnection {
  pageInfo { hasPreviousPage startCursor }
  nodes { id isResolved isOutdated path line originalLine subjectType comments(last: 20) { ...Replies } }
}` + repliesFragment
	sharedFragments = wordsFragment + submissionFragment
)

// maxReplyPages is how many requests one reading spends on the older replies of long threads.
const maxReplyPages = 50

var (
	// feedbackQuery is priced by its threads: about half a point a pull request.
	feedbackQuery = newestFeedback(100, 50)
	// lightFeedbackQuery fits a reply however long the comments are.
	lightFeedbackQuery = newestFeedback(1, 1)
)

func newestFeedback(comments, threads int) batchQuery {
	return batchQuery{
		name: "Feedback", size: 10,
		parameter: "$arg_N: Int!", selection: "pullRequest(number: $arg_N) { ...Feedback }",
		fragments: fmt.Sprintf(`
fragment Feedback on PullRequest {
  id
  comments(last: %[1]d) { ...Conversation }
  reviews(last: %[1]d) { ...Reviews }
  reviewThreads(last: %[2]d) { ...Threads }
}`, comments, threads) + conversationFragment + reviewsFragment + threadsFragment + sharedFragments,
	}
}

var (
	conversationQuery = nodePageQuery("PullRequest", "comments(last: $count, before: $cursor) { ...Conversation }", conversationFragment+wordsFragment)
	reviewsQuery      = nodePageQuery("PullRequest", "reviews(last: $count, before: $cursor) { ...Reviews }", reviewsFragment+sharedFragments)
	threadsQuery      = nodePageQuery("PullRequest", "reviewThreads(last: $count, before: $cursor) { ...Threads }", threadsFragment+sharedFragments)
	repliesQuery      = nodePageQuery("PullRequestReviewThread", "comments(last: $count, before: $cursor) { ...Replies }", repliesFragment+sharedFragments)
)

type pullFeedback struct {
	ID                string
	Comments, Reviews page[words]
	ReviewThreads     page[thread]
}

// words is a comment or a review. Its State and what follows are a review's.
type words struct {
	authorship
	ID, URL, Body          string
	CreatedAt, PublishedAt time.Time
	IsMinimized            bool
	PullRequestReview      *words

	State                     string
	SubmittedAt               time.Time
	AuthorCanPushToRepository bool
}

func (w words) Size() int { return len(w.Body) }

type thread struct {
	ID, Path, SubjectType  string
	IsResolved, IsOutdated bool
	Line, OriginalLine     int
	Comments               page[words]
}

func (t thread) Size() int { return paging.Size(t.Comments.Nodes) }

func (c *client) Feedback(ctx context.Context, refs []forge.Ref) []forge.Result[forge.Feedback] {
	finish := func(_ forge.Ref, pull *pullFeedback) (forge.Feedback, error) {
		if err := pull.extend(ctx, c); err != nil {
			return forge.Feedback{}, err
		}
		return pull.feedback(), nil
	}
	return batch.Lighten(refs, fetchPulls(ctx, c, feedbackQuery, refs, finish), func(heavy []forge.Ref) []forge.Result[forge.Feedback] {
		return fetchPulls(ctx, c, lightFeedbackQuery, heavy, finish)
	})
}

func (p *pullFeedback) extend(ctx context.Context, c *client) error {
	if err := extendNode(ctx, c, &p.Comments, conversationQuery, p.ID); err != nil {
		return err
	}
	if err := extendNode(ctx, c, &p.Reviews, reviewsQuery, p.ID); err != nil {
		return err
	}
	if err := extendNode(ctx, c, &p.ReviewThreads, threadsQuery, p.ID); err != nil {
		return err
	}
	pages, size := 0, paging.Size(p.ReviewThreads.Nodes)
	for i := len(p.ReviewThreads.Nodes) - 1; i >= 0 && pages < maxReplyPages && size < paging.MaxBytes; i-- {
		t := &p.ReviewThreads.Nodes[i]
		size -= t.Size()
		err := paging.ExtendBack(c.conn.Server(), &t.Comments, func(cursor string, count int) (*page[words], error) {
			pages++
			return nodePage[words](ctx, c, repliesQuery, t.ID, cursor, count)
		})
		if err != nil {
			return err
		}
		size += t.Size()
	}
	return nil
}

func (p *pullFeedback) feedback() forge.Feedback {
	truncated := p.Comments.HasMore() || p.Reviews.HasMore() || p.ReviewThreads.HasMore()
	var conversation, reviews, inline []forge.Comment
	for _, w := range p.Comments.Nodes {
		conversation = append(conversation, w.comment(forge.SurfaceConversation, nil))
	}
	for _, w := range p.Reviews.Nodes {
		if !pending(&w) {
			reviews = append(reviews, w.comment(forge.SurfaceReview, &w))
		}
	}
	for _, t := range p.ReviewThreads.Nodes {
		truncated = truncated || t.Comments.HasMore()
		inline = append(inline, t.comments()...)
	}

	shareAccess(slices.Concat(reviews, inline), conversation, inline)

	var all []forge.Comment
	for _, surface := range [][]forge.Comment{conversation, reviews, inline} {
		slices.SortStableFunc(surface, func(a, b forge.Comment) int { return a.Published.Compare(b.Published) })
		excess := max(len(surface)-forge.MaxComments, 0)
		truncated = truncated || excess > 0
		all = append(all, surface[excess:]...)
	}
	return forge.Feedback{Comments: all, Truncated: truncated}
}

func (t thread) comments() []forge.Comment {
	var comments []forge.Comment
	for _, w := range t.Comments.Nodes {
		review := w.PullRequestReview
		if pending(review) {
			continue
		}
		comment := w.comment(forge.SurfaceInline, review)
		comment.Thread, comment.Path, comment.Resolved, comment.Outdated = t.ID, t.Path, t.IsResolved, t.IsOutdated
		if t.SubjectType != "FILE" {
			comment.Line = cmp.Or(t.Line, t.OriginalLine)
		}
		if review != nil {
			comment.Review = review.ID
		}
		comments = append(comments, comment)
	}
	return comments
}

func pending(review *words) bool { return review != nil && review.State == "PENDING" }

// comment takes what it can from the review that the words came in, if any.
func (w words) comment(surface forge.Surface, review *words) forge.Comment {
	comment := forge.Comment{
		ID: w.ID, Surface: surface, URL: w.URL, Author: w.author(), Body: w.Body,
		Published: cmp.Or(w.PublishedAt, w.CreatedAt), Hidden: w.IsMinimized,
	}
	if review == nil {
		return comment
	}
	comment.Verdict = cmp.Or(verdicts[review.State], forge.ReviewCommented)
	if review.SubmittedAt.After(comment.Published) {
		comment.Published = review.SubmittedAt
	}
	comment.Author.Access = forge.AccessNone
	if review.AuthorCanPushToRepository {
		comment.Author.Access = forge.AccessWrite
	}
	return comment
}
