package forge

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
)

func TestSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &slots{byHost: map[string]int{}}
		granted, finish := make(chan string, 20), make(chan struct{})
		ask := func(ctx context.Context, hosts string) {
			for host := range strings.FieldsSeq(hosts) {
				go func() {
					if release, err := s.acquire(ctx, host); err == nil {
						granted <- host
						<-finish
						release()
						release()
					}
				}()
				synctest.Wait()
			}
		}
		expect := func(rule, want string) {
			t.Helper()
			synctest.Wait()
			var got strings.Builder
			for len(granted) > 0 {
				got.WriteString(<-granted)
			}
			if got.String() != want {
				t.Errorf("%s: granted %q, want %q", rule, &got, want)
			}
		}
		defer close(finish)

		impatient, giveUp := context.WithCancel(t.Context())
		ask(impatient, "a a a")
		expect("background work gets two of a host", "aa")
		ask(Urgent(impatient), "a a")
		expect("no host gets all four", "a")
		ask(t.Context(), "b c")
		ask(Urgent(t.Context()), "d")
		expect("four in all", "b")
		giveUp()
		expect("a waiter that gives up frees nothing", "")
		finish <- struct{}{}
		expect("urgent work goes first", "d")
		finish <- struct{}{}
		expect("then the rest", "c")
	})
}
