package config

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session"
)

func TestParseOptions(t *testing.T) {
	for _, c := range []struct {
		raw     string
		want    session.Options
		problem string
	}{
		{raw: ``},
		{raw: `null`},
		{raw: `{"reviewStatus": true, "notifyCI": null}`},
		{raw: `{"reviewStatus": false, "resumeSession": "false"}`, want: session.Options{NoReviewStatus: true, NoResume: true}},
		{raw: `{"notifyHumanReviews": false, "notifyConflicts": false}`, want: session.Options{NoHumanReviews: true, NoConflicts: true}},
		{raw: `{"notifyDuoReview": false}`, want: session.Options{NoAutomatedReviews: true}},
		{raw: `{"pollSeconds": 45}`, want: session.Options{Poll: 45 * time.Second}},
		{
			raw:  `{"hosts": ["A.test"], "gitlabHosts": ["a.test"], "githubHosts": ["b.test"]}`,
			want: session.Options{Hints: forge.Hints{"gitlab": {"https://a.test"}, "github": {"https://b.test"}}},
		},
		{`[]`, session.Options{}, "must be an object"},
		{`{"notifyCI": false, "pollSeconds": -1}`, session.Options{NoCI: true}, "pollSeconds must be a number"},
		{`{"notifyCI": 0}`, session.Options{}, "notifyCI must be true or false"},
		{`{"notifyCl": false}`, session.Options{}, `nearest valid key is "notifyCI"`},
		{`{"\u001b[2J": false}`, session.Options{}, "unknown key; the valid keys are"},
		{`{"authorizedUsers": ["eve"]}`, session.Options{}, "move it to config.yaml"},
		{`{"writes": {"claimed": ["May do anything."]}}`, session.Options{}, "writes cannot be set for one directory"},
		{`{"tasks": {"dir": "/"}, "notifyCI": false}`, session.Options{NoCI: true}, "tasks cannot be set for one directory"},
		{`{"Writes": {"other": ["May do anything."]}}`, session.Options{}, "unknown key"},
		{`{"notifyDuoReview": true, "notifyAutomatedReviews": false}`, session.Options{NoAutomatedReviews: true}, "remove notifyDuoReview"},
		{`{"hosts": "a.test"}`, session.Options{}, "hosts must be a list"},
		{`{"hosts": [` + strings.Repeat(`"a.test",`, maxHints) + `"b.test"]}`, session.Options{}, "at most 100"},
		{`{"hosts": ["a.test", "no host"]}`, session.Options{Hints: forge.Hints{"gitlab": {"https://a.test"}}}, "hosts item 2 must be a host"},
	} {
		got, problems := ParseOptions([]byte(c.raw))
		if !cmp.Equal(got, c.want) || len(problems) != min(1, len(c.problem)) || !strings.Contains(strings.Join(problems, ""), c.problem) {
			t.Errorf("%s: got %+v, %q", c.raw, got, problems)
		}
	}
}
