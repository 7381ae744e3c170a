package feedback

import (
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// doubt is an author with a comment that is held or, failing that, awaits a verdict.
type doubt struct {
	author forge.Author
	held   bool
}

// doubts index the comments that a bot must not be answering. Each comment is
// entered once, so that a long discussion costs no more than its length.
type doubts struct {
	// entered is how many of the comments are.
	entered  int
	inThread map[string][]doubt
	byLogin  map[string][]doubt
	// calling has those that mention a login, from the latest comment of a person on.
	calling map[string][]doubt
}

// answersHeld reports whether a bot's comment replies to a held one: in its
// thread or, outside threads, by a mention in either direction. It is not
// settled while the comment that it replies to awaits a verdict.
func (c *comparison) answersHeld(i int) (held, settled bool) {
	for ; c.doubts.entered < i; c.doubts.entered++ {
		c.enterDoubt(c.comments[c.doubts.entered], c.comments[i].Author)
	}
	reply := c.comments[i]
	related := slices.Concat(c.doubts.inThread[reply.Thread], c.doubts.calling[strings.ToLower(reply.Author.Name)])
	if reply.Surface == forge.SurfaceConversation {
		for _, login := range mentioned(reply.Body) {
			related = append(related, c.doubts.byLogin[login]...)
		}
	}
	related = slices.DeleteFunc(related, func(d doubt) bool { return d.author.Name == reply.Author.Name })
	if slices.ContainsFunc(related, func(d doubt) bool { return d.held }) {
		return true, true
	}
	for _, d := range related {
		c.askAbout(d.author)
	}
	return false, len(related) == 0
}

func (c *comparison) enterDoubt(comment forge.Comment, bot forge.Author) {
	if !c.Gate.isBot(comment.Author) && comment.Author.Name != bot.Name {
		clear(c.doubts.calling)
	}
	state := c.ledger[comment.ID].State
	if state != Held && state != Waiting && state != Sent {
		// It may be old, hidden or resolved, and still a stranger's.
		state = c.Gate.judge(comment, circumstances{permission: c.Permissions[comment.Author.Name]}).state
	}
	if state != Held && state != "" {
		return
	}
	d := doubt{comment.Author, state == Held}
	enter := func(index map[string][]doubt, key string) {
		if key != "" && !slices.Contains(index[key], d) {
			index[key] = append(index[key], d)
		}
	}
	enter(c.doubts.inThread, comment.Thread)
	enter(c.doubts.byLogin, strings.ToLower(comment.Author.Name))
	for _, login := range mentioned(comment.Body) {
		enter(c.doubts.calling, login)
	}
}
