package shared

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFetchIsSharedUntilItFailsOrAges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		results, fetches := NewResults[string, int](time.Minute), 0
		var got []int
		askTwice := func(keep bool) {
			var answers [2]int
			var callers sync.WaitGroup
			for i := range answers {
				callers.Go(func() {
					answers[i] = results.Get(t.Context(), "key", func() (int, bool) {
						time.Sleep(time.Second)
						fetches++
						return fetches, keep
					})
				})
			}
			callers.Wait()
			got = append(got, answers[:]...)
		}
		askTwice(false)
		askTwice(true)
		askTwice(true)
		time.Sleep(time.Minute)
		askTwice(true)
		if want := []int{1, 1, 2, 2, 2, 2, 3, 3}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
