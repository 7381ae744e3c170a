package forgejo_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

func (w *world) expectAllFail(kind forge.ErrorKind, remedy string) {
	w.Helper()
	for _, result := range w.statuses() {
		if !forge.IsKind(result.Err, kind) || !strings.Contains(forge.AsError(result.Err).Remedy, remedy) {
			w.Fatalf("got %#v, want kind %d and the remedy %q", result.Err, kind, remedy)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, test := range []struct {
		name   string
		fault  forgetest.Fault
		kind   forge.ErrorKind
		remedy string
	}{
		{"401", forgetest.Fault{Status: 401}, forge.NoLogin, "tea login add --url https://example.test/forgejo"},
		{"404", forgetest.Fault{Status: 404}, forge.NotFound, "check the URL"},
		{"429", forgetest.Fault{RetryAfter: time.Minute}, forge.RateLimited, "resume by themselves"},
		{"503", forgetest.Fault{Status: 503}, forge.Unavailable, "keeps trying"},
		{"a proxy's error page", forgetest.Fault{Status: 502, HTML: true}, forge.Unavailable, "keeps trying"},
		{"a sign-in page", forgetest.Fault{HTML: true}, forge.Unavailable, "sign-in page"},
	} {
		run(t, test.name, 5, func(w *world) {
			for range 2 { // The second time, the user is known.
				w.fake.Fail(test.fault)
				w.expectAllFail(test.kind, test.remedy)
				w.fake.Heal()
				w.expect("once healed", w.after(time.Minute).State, forge.Open)
			}
		})
	}
	run(t, "no request during a rate limit", 5, func(w *world) {
		w.fake.Fail(forgetest.Fault{RetryAfter: 10 * time.Minute, Times: 1})
		w.statuses()
		time.Sleep(9 * time.Minute)
		w.expect("requests", w.cost(func() { w.expectAllFail(forge.RateLimited, "resume") }), 0)
	})
	run(t, "one broken pull request", 5, func(w *world) {
		w.pr.SetBroken(true)
		w.expect("good", good(w.statuses()), 4)
	})
}

func good(results []forge.Result[forge.Status]) (n int) {
	for _, result := range results {
		if result.Err == nil && result.Value.State == forge.Open {
			n++
		}
	}
	return n
}

func TestSlowServers(t *testing.T) {
	run(t, "a hung one costs one timeout", 20, func(w *world) {
		w.status()
		defer w.fake.Hang()()
		start := time.Now()
		w.expectAllFail(forge.TimedOut, "keeps trying")
		w.expect("time", time.Since(start), 30*time.Second)
	})
	run(t, "one pull request hangs", 20, func(w *world) {
		w.intercept = func(req *http.Request) (*http.Response, error) {
			if strings.HasSuffix(req.URL.Path, "/pulls/1") {
				<-req.Context().Done()
			}
			return nil, req.Context().Err()
		}
		w.expect("good", good(w.statuses()), 19)
	})
	run(t, "a slow one is read in turns", 6, func(w *world) {
		w.status()
		w.fake.SetLatency(25 * time.Second)
		read := map[int]bool{}
		for range 3 {
			start := time.Now()
			for i, result := range w.statuses() {
				if result.Err == nil {
					read[i] = true
				}
			}
			w.expect("under two minutes", time.Since(start) < 2*time.Minute, true)
		}
		w.expect("read", len(read), 6)
	})
}
