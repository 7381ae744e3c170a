package forgejo

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestCacheIsBoundedAndForgets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c cache[int, bool]
		for key := range cacheSize + 1 {
			time.Sleep(time.Millisecond)
			c.put(key, true)
		}
		if len(c.entries) != cacheSize || c.get(0) || !c.get(cacheSize) {
			t.Errorf("kept %d entries, the oldest: %v", len(c.entries), c.get(0))
		}
		time.Sleep(cacheIdle + time.Second)
		if c.get(cacheSize) || len(c.entries) != 0 {
			t.Errorf("kept %d idle entries", len(c.entries))
		}
	})
}
