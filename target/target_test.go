package target_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/target"
)

const (
	pr1       = "https://one.test/acme/app/pull/1"
	pr2       = "https://one.test/acme/lib/pull/2"
	elsewhere = "https://two.test/acme/app/pull/3"
	issue8    = "https://one.test/acme/app/issues/8"
	issue9    = "https://one.test/acme/plans/issues/9"
)

type (
	targets = []target.Target
	urls    = []string
)

var registry = forge.NewRegistry(nil, forge.Provider{
	Kind: forge.Kind{Name: "test", PublicHost: "one.test", Sigil: "#", RequestPath: "pull", IssuePath: "issues"},
	ParsePath: func(server forge.Server, segments []string, _ bool) (forge.Ref, bool) {
		if len(segments) < 4 {
			return forge.Ref{}, false
		}
		repo := forge.Repo{Server: server, Path: segments[0] + "/" + segments[1]}
		number, ok := forge.ParseNumber(segments[3])
		if segments[2] == "issues" {
			return repo.Issue(number), ok
		}
		return repo.Request(number), ok
	},
})

func parse(url string) (forge.Ref, error) { return registry.Parse(url, nil) }

func numbered(from, count int) urls {
	var list urls
	for i := range count {
		list = append(list, fmt.Sprint("https://one.test/acme/many/pull/", from+i))
	}
	return list
}

func TestApply(t *testing.T) {
	first := target.Target{URL: pr1, IssueURL: issue8}
	for name, c := range map[string]struct {
		change target.Change
		want   target.Outcome
	}{
		"replace is the default, over projects and forges": {
			target.Change{URLs: urls{elsewhere, pr2, issue9}},
			target.Outcome{Targets: targets{{URL: elsewhere}, {URL: pr2}, {URL: issue9}}, Named: urls{elsewhere, pr2, issue9}},
		},
		"pasted forms are one target": {
			target.Change{URLs: urls{pr2 + "/files", " <HTTPS://me:secret@One.test/Acme/Lib/pull/2#r9> ", pr2}},
			target.Outcome{Targets: targets{{URL: pr2}}, Named: urls{pr2}},
		},
		"set again, it keeps its issue": {
			target.Change{URLs: urls{pr1}},
			target.Outcome{Targets: targets{first}, Named: urls{pr1}},
		},
		"replace relates each to the issue": {
			target.Change{URLs: urls{pr1, pr2}, IssueURL: issue9 + "#note"},
			target.Outcome{Targets: targets{{pr1, issue9}, {pr2, issue9}}, Named: urls{pr1, pr2}},
		},
		"add relates only the new": {
			target.Change{Operation: " Add", URLs: urls{pr2, pr1}, IssueURL: issue9},
			target.Outcome{Targets: targets{first, {pr2, issue9}}, Named: urls{pr2, pr1}},
		},
		"removing the last": {target.Change{Operation: "remove", URLs: urls{pr1 + "/"}}, target.Outcome{}},
		"removing what is no target": {
			target.Change{Operation: "remove", URLs: urls{pr2, pr2 + "/"}},
			target.Outcome{Targets: targets{first}, Absent: urls{pr2}},
		},
		"branch": {target.Change{URLs: urls{" Branch "}}, target.Outcome{}},
	} {
		got, err := target.Apply(targets{first}, c.change, parse)
		if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" || err != nil {
			t.Errorf("%s: error %v, difference:\n%s", name, err, diff)
		}
	}
}

func TestBadChangesSayHowToCorrectThem(t *testing.T) {
	for _, c := range []struct {
		change target.Change
		want   string
	}{
		{target.Change{}, "give a full URL"},
		{target.Change{URLs: urls{"#7"}}, "such as https://one.test/acme/app/pull/7"},
		{target.Change{URLs: urls{pr2, "https://me:secret@one.test/acme/app"}}, "target 2 of 2"},
		{target.Change{URLs: urls{strings.Repeat("secret\x1b", 9999)}}, "longer than"},
		{target.Change{Operation: "remove", URLs: urls{pr1, "secret"}}, "target 2 of 2"},
		{target.Change{Operation: "secret", URLs: urls{pr2}}, `"replace", "add" or "remove"`},
		{target.Change{URLs: urls{pr2, "branch"}}, "give it alone"},
		{target.Change{Operation: "remove", URLs: urls{"branch"}}, "give it alone"},
		{target.Change{URLs: urls{"branch"}, IssueURL: issue8}, "give it alone"},
		{target.Change{Operation: "remove", URLs: urls{pr1}, IssueURL: issue8}, "leave it out"},
		{target.Change{URLs: urls{pr2}, IssueURL: "secret"}, "issue_url is not valid"},
		{target.Change{URLs: urls{pr2}, IssueURL: pr1}, "give an issue's URL"},
		{target.Change{URLs: urls{issue9}, IssueURL: issue8}, "#9 is an issue"},
		{target.Change{URLs: urls{pr2, elsewhere}, IssueURL: issue8}, "#3 is not on the same forge"},
		{target.Change{URLs: numbered(1, 51)}, "at most 50"},
		{target.Change{Operation: "add", URLs: numbered(1, 50)}, "at most 50"},
		{target.Change{URLs: make(urls, 100_000)}, "at most 50"}, // None would parse.
	} {
		got, err := target.Apply(targets{{URL: pr1}}, c.change, parse)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") || got.Targets != nil {
			t.Errorf("got %v, %v; want an error with %q", got, err, c.want)
		}
	}
}

func TestDuplicatesDoNotCountTowardsTheLimit(t *testing.T) {
	got, err := target.Apply(nil, target.Change{URLs: slices.Repeat(numbered(1, target.Max), 2)}, parse)
	if err != nil || len(got.Targets) != target.Max {
		t.Errorf("got %d targets, %v", len(got.Targets), err)
	}
}

func TestATargetThatNoLongerParsesCanBeRemoved(t *testing.T) {
	const old = "https://gone.test/7"
	got, err := target.Apply(targets{{URL: old}}, target.Change{Operation: "remove", URLs: urls{old}}, parse)
	if err != nil || len(got.Targets)+len(got.Absent) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestChangesActOnAnOrderedSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var current targets
		var model urls
		t.Repeat(map[string]func(*rapid.T){"change": func(t *rapid.T) {
			change := target.Change{
				Operation: rapid.SampledFrom([]string{"replace", "add", "remove"}).Draw(t, "operation"),
				URLs:      rapid.SliceOfN(rapid.SampledFrom(numbered(1, 6)), 1, 5).Draw(t, "urls"),
			}
			before := slices.Clone(current)
			got, err := target.Apply(current, change, parse)
			if err != nil || !slices.Equal(current, before) {
				t.Fatalf("error %v; the input went from %v to %v", err, before, current)
			}
			if change.Operation == "replace" {
				model = nil
			}
			for _, url := range change.URLs {
				if change.Operation == "remove" {
					model = slices.DeleteFunc(model, func(u string) bool { return u == url })
				} else if !slices.Contains(model, url) {
					model = append(model, url)
				}
			}
			current = got.Targets
			if !slices.EqualFunc(current, model, func(t target.Target, url string) bool { return t.URL == url }) {
				t.Fatalf("got %v, want %v", current, model)
			}
		}})
	})
}
