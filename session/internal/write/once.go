package write

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/forgewatch/forgewatch/forge"
)

// creation is a write that must not be made twice.
type creation struct {
	// news begins the reason of a success, as in "posted the comment".
	news string
	send func(context.Context) (url string, err error)
	// find returns the URL of what send made, if the forge has it from since then.
	find func(ctx context.Context, since time.Time) (url string, err error)
}

// once looks at the forge before it repeats a write that is in doubt, and after
// a failure that leaves it in doubt. sending bounds all but that last look.
func (c creation) once(ctx, sending context.Context, doubted time.Time) (Outcome, error) {
	if !doubted.IsZero() {
		url, err := c.find(sending, doubted)
		if err != nil {
			return Outcome{}, fmt.Errorf("the same call may have been carried out before, and the forge cannot be checked for that: %s", problem(err))
		}
		if url != "" {
			return Outcome{Done, "an earlier call " + c.news + " after all, so it was not sent again", url}, nil
		}
	}
	began := time.Now()
	url, failure := c.send(sending)
	switch {
	case failure == nil:
		return Outcome{Done, c.news, url}, nil
	case !forge.MayHaveLanded(failure):
		return Outcome{}, failure
	}
	checking, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if url, _ := c.find(checking, began); url != "" { // Unable to look is no surer than not finding it.
		return Outcome{Done, c.news + ", although the forge's reply was lost", url}, nil
	}
	return Outcome{Verdict: Unknown, Reason: problem(failure) +
		". It was not seen on the forge, but may yet appear. If you repeat exactly this call, forgewatch looks for it first"}, nil
}

func sameText(a, b string) bool { return essence(a) == essence(b) }

// essence leaves out what a forge trims, and what its client adds to keep a body inert.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\\' {
			return -1
		}
		return r
	}, text)
}
