package forgejo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/forgewatch/forgewatch/forge"
)

// rereads is how many of the reviews with the newest comments are read again
// though they look the same, and how many of the others, in turns.
const rereads = 20

// filed is one review's inline comments, oldest first, as they were last read.
type filed struct {
	comments []comment
	cut      bool
	// review and read are what was known of the review then, and when that was.
	review review
	read   time.Time
}

func (f filed) newestID() int64 {
	if len(f.comments) == 0 {
		return 0
	}
	return f.comments[len(f.comments)-1].ID
}

// allInline returns the inline comments by review. Each review costs a request,
// and neither an edit nor a resolution shows on it. So a pull request with few
// is read afresh, and one with many in part.
func (c *client) allInline(ctx context.Context, ref forge.Ref, reviews []review) (map[int64]filed, error) {
	reviews = slices.DeleteFunc(slices.Clone(reviews), func(r review) bool { return r.Comments == 0 })
	old, all := c.filings.get(ref), make(map[int64]filed, len(reviews))
	var due, same []review
	for _, r := range reviews {
		if f := old[r.ID]; f.review.Comments == r.Comments && f.review.Updated.Equal(r.Updated) {
			all[r.ID], same = f, append(same, r)
		} else {
			due = append(due, r)
		}
	}
	if len(same) > 2*rereads {
		slices.SortFunc(same, func(a, b review) int { return cmp.Compare(all[b.ID].newestID(), all[a.ID].newestID()) })
		slices.SortStableFunc(same[rereads:], func(a, b review) int { return all[a.ID].read.Compare(all[b.ID].read) })
		same = same[:2*rereads]
	}
	if len(reviews) > 2*rereads {
		defer c.filings.put(ref, all) // After a failure too, or a rate limit would undo every attempt.
	}
	for _, r := range slices.Concat(due, same) {
		f, err := c.inlineComments(ctx, ref, r)
		if err != nil {
			return nil, err
		}
		all[r.ID] = f
	}
	return all, nil
}

func (c *client) inlineComments(ctx context.Context, ref forge.Ref, r review) (filed, error) {
	if r.Comments == 0 {
		return filed{}, nil
	}
	comments, cut, err := c.listComments(ctx, fmt.Sprintf("%s/reviews/%d/comments", pullPath(ref), r.ID))
	if forge.IsKind(err, forge.NotFound) { // The pull request itself is not missing.
		return filed{}, c.api.Nonsense("a review that was gone a moment later")
	}
	slices.SortFunc(comments, func(a, b comment) int { return cmp.Compare(a.ID, b.ID) })
	return filed{comments: comments, cut: cut, review: r, read: time.Now()}, err
}
