package lastfooter

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/forgewatch/forgewatch/rpc"
)

func footer(text string) rpc.Footer {
	return rpc.Footer{Text: text, Segments: []rpc.Segment{{Text: text, Tone: "success", Priority: 3}}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStaleFooterIsMarkedAndNeverGreen(t *testing.T) {
	cache := Cache{Dir: filepath.Join(t.TempDir(), "footers")}
	must(t, cache.Save("a", footer("CI passed")))
	must(t, cache.Save("b", footer("merged")))
	want := rpc.Footer{Text: "CI passed · stale", Segments: []rpc.Segment{
		{Text: "CI passed", Tone: "muted", Priority: 3},
		{Text: "stale", Tone: "warning"},
	}}
	if diff := cmp.Diff(want, cache.Stale("a")); diff != "" {
		t.Error(diff)
	}
}

func TestNothingToShow(t *testing.T) {
	cache := Cache{Dir: t.TempDir()}
	must(t, cache.Save("emptied", footer("#7")))
	must(t, cache.Save("emptied", rpc.Footer{}))
	must(t, cache.Save("empty", rpc.Footer{}))
	must(t, os.WriteFile(cache.file("damaged"), []byte(`{"segm`), 0o600))
	for _, key := range []string{"emptied", "empty", "damaged", "unknown"} {
		if got := cache.Stale(key); got.Text != "" || len(got.Segments) > 0 {
			t.Errorf("%s: got %+v", key, got)
		}
	}
}

func TestOnlyAChangeWritesAndPrunes(t *testing.T) {
	cache := Cache{Dir: t.TempDir()}
	longAgo := time.Now().Add(-lifetime - time.Hour)
	must(t, cache.Save("recent", footer("#1")))
	must(t, cache.Save("old", footer("#2")))
	must(t, os.Chtimes(cache.file("old"), longAgo, longAgo))

	must(t, cache.Save("old", footer("#2")))
	info, err := os.Stat(cache.file("old"))
	must(t, err)
	if time.Since(info.ModTime()) < lifetime {
		t.Error("an unchanged footer was written again")
	}

	must(t, cache.Save("new", footer("#3")))
	for key, want := range map[string]string{"recent": "#1 · stale", "old": "", "new": "#3 · stale"} {
		if got := cache.Stale(key).Text; got != want {
			t.Errorf("%s: got %q, want %q", key, got, want)
		}
	}
}
