package forgetest

import (
	"encoding/json"
	"slices"

	"github.com/forgewatch/forgewatch/forge"
)

// HiddenChecks says what a fine-grained GitHub token may not read.
type HiddenChecks int

// With [CheckRuns] hidden, commit statuses can still be read.
const (
	CheckRuns HiddenChecks = iota + 1
	AllChecks
)

// gitHubQuirks is the behaviour that only GitHub has.
type gitHubQuirks struct {
	hidden      HiddenChecks
	unscoped    []string
	timeoutOver int
	lagging     []*PR
	namesakes   []*run
}

func (f *Forge) quirks() *gitHubQuirks {
	g, ok := f.api.(*gitHub)
	if !ok {
		f.reporter.Errorf("forgetest: %s is not a GitHub", f.url)
		return &gitHubQuirks{}
	}
	return &g.gitHubQuirks
}

// HideChecks makes a GitHub refuse checks to the token.
func (f *Forge) HideChecks(which HiddenChecks) {
	defer f.lock()()
	f.quirks().hidden = which
}

// DenyScope makes a GitHub refuse any query with a field such as "Team.combinedSlug".
func (f *Forge) DenyScope(field string) {
	defer f.lock()()
	q := f.quirks()
	q.unscoped = append(q.unscoped, field)
}

// TimeOutOver makes a GitHub report a timeout, with status 200, for a query
// about more items than that.
func (f *Forge) TimeOutOver(items int) {
	defer f.lock()()
	f.quirks().timeoutOver = items
}

// LagCommits makes a GitHub leave the head out of the list of commits.
func (pr *PR) LagCommits() {
	defer pr.forge.lock()()
	q := pr.forge.quirks()
	q.lagging = append(q.lagging, pr)
}

// CheckNamesake adds a job on GitHub that is no rerun of those with its name.
func (pr *PR) CheckNamesake(check Check) {
	defer pr.forge.lock()()
	q := pr.forge.quirks()
	q.namesakes = append(q.namesakes, pr.addRun(check))
}

func (q *gitHubQuirks) listedCommits(pr *PR) []*commit {
	if slices.Contains(q.lagging, pr) {
		return pr.commits[:len(pr.commits)-1]
	}
	return pr.commits
}

// conclusion sums up the last attempt at each job of a workflow.
func (q *gitHubQuirks) conclusion(c *commit, workflow string) any {
	var jobs forge.Status
	for i, r := range c.runs {
		rerun := func(later *run) bool {
			return later.Workflow == workflow && later.Name == r.Name && !slices.Contains(q.namesakes, later)
		}
		if r.Workflow != workflow || slices.ContainsFunc(c.runs[i+1:], rerun) {
			continue
		}
		if r.State == forge.CheckRunning {
			return nil
		}
		jobs.Checks = append(jobs.Checks, forge.Check{State: r.State})
	}
	if conclusion, ok := gitHubConclusions[jobs.CI()]; ok {
		return conclusion
	}
	return "SKIPPED"
}

// refuseNullChecks adds an error for each null in a list of a reply.
func refuseNullChecks(body any) (any, error) {
	text, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Data   any   `json:"data"`
		Errors []any `json:"errors,omitempty"`
	}
	err = json.Unmarshal(text, &reply)
	var visit func(value any, path []any)
	visit = func(value any, path []any) {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				visit(field, append(path, name))
			}
		case []any:
			for i, item := range value {
				if item == nil {
					refusal := *gitHubRefusal
					refusal.Path = append(slices.Clone(path), i)
					reply.Errors = append(reply.Errors, refusal)
				}
				visit(item, append(path, i))
			}
		}
	}
	visit(reply.Data, nil)
	return reply, err
}
