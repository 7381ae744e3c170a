package forgejo

import (
	"time"

	"github.com/forgewatch/forgewatch/forge"
)

// conflictDelay is how long a server gets to test a merge.
const conflictDelay = time.Minute

// suspicion is when two commits were first seen not to merge.
type suspicion struct {
	head, base string
	since      time.Time
}

// mergeability has to make do with one flag, which is also false for a draft,
// and while the server tests the merge after either branch has moved.
func (c *client) mergeability(ref forge.Ref, p pull) forge.Mergeability {
	// A branch that contains its base cannot conflict with it.
	if p.Mergeable || p.Draft || p.State != "open" || p.MergeBase == p.Base.SHA {
		c.suspects.forget(ref)
		if p.Mergeable {
			return forge.Mergeable
		}
		return forge.MergeUnknown
	}
	s := c.suspects.get(ref)
	if s.head != p.Head.SHA || s.base != p.Base.SHA {
		s = suspicion{p.Head.SHA, p.Base.SHA, time.Now()}
	}
	c.suspects.put(ref, s)
	if time.Since(s.since) < c.conflictDelay {
		return forge.MergeUnknown
	}
	return forge.Conflicting
}
