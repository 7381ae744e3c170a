package forgetest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

type complaints chan string

func (c complaints) Errorf(format string, args ...any) { c <- fmt.Sprintf(format, args...) }

func TestGitHubReportsWhatIsUnexpected(t *testing.T) {
	reported := make(complaints, 10)
	fake, stop := Listen(reported, GitHub)
	defer stop()
	fake.Repo("a/b")
	const good = `{"query": "{ __typename }"}`
	for _, test := range []struct{ path, token, body, want string }{
		{"/api/graphql", fake.Token(), good, ""},
		{"/api/graphql", "other", good, "with the token"},
		{"/graphql", fake.Token(), good, "no such endpoint"},
		{"/api/graphql", fake.Token(), `{"query": "{ novel }"}`, "Cannot query field"},
		{"/api/graphql", fake.Token(), `{"query": "{ __typename }", "variables": {"x": 1}}`, "not declared"},
		{"/api/graphql", fake.Token(), `{"query": "{ repository(owner: \"a\", name: \"b\") { pullRequests(first: 101) { nodes { id } } } }"}`, "from 1 to 100"},
	} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, fake.URL()+test.path, strings.NewReader(test.body))
		if err != nil {
			t.Fatal(err)
		}
		req.Header.Set("Authorization", "Bearer "+test.token)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		_ = resp.Body.Close()
		got := ""
		if len(reported) > 0 {
			got = <-reported
		}
		if !strings.Contains(got, test.want) || (resp.StatusCode == http.StatusOK) != (test.want == "") {
			t.Errorf("%v: HTTP %d, reported %q", test, resp.StatusCode, got)
		}
	}
}
