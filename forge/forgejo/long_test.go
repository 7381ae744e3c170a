package forgejo

import (
	"strings"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
)

func TestOnlyTheEndOfALongListIsKept(t *testing.T) {
	list := "[" + strings.Repeat(`{"body":"old"},`, forge.MaxComments) + `{"body":"new"}]`
	got, cut, err := newestOf(strings.NewReader(list))
	if err != nil || !cut || len(got) != forge.MaxComments || got[len(got)-1].Body != "new" {
		t.Errorf("got %d comments, %v and %v", len(got), cut, err)
	}
	for _, broken := range []string{list[:len(list)-1], `[{"body":"` + strings.Repeat("x", maxCommentBytes) + `"}]`, "{}"} {
		if _, _, err := newestOf(strings.NewReader(broken)); err == nil {
			t.Errorf("%.20s… passed", broken)
		}
	}
}
