package forgetest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest/internal/graphql"
)

var (
	gitLabStates      = map[forge.State]string{forge.Open: "opened", forge.Merged: "merged", forge.Closed: "closed"}
	gitLabMergeStatus = map[forge.Mergeability]string{
		forge.Mergeable: "CAN_BE_MERGED", forge.Conflicting: "CANNOT_BE_MERGED", forge.MergeUnknown: "UNCHECKED",
	}
	gitLabPipelineStatus = map[forge.CheckState]string{
		forge.CheckRunning: "RUNNING", forge.CheckFailed: "FAILED", forge.CheckCancelled: "CANCELED",
		forge.CheckManual: "MANUAL", forge.CheckPassed: "SUCCESS", forge.CheckSkipped: "SKIPPED",
	}
)

func gitLabID(class string, id any) string { return fmt.Sprintf("gid://gitlab/%s/%v", class, id) }

// root answers null, and no error, for whatever does not exist.
func (g *gitLab) root() graphql.Object {
	return graphql.Object{
		"currentUser": g.user(Me),
		"project": func(args graphql.Args) any {
			// Unlike the REST API, this knows no former paths.
			if repo := g.findRepo(args.Text("fullPath")); repo != nil && strings.EqualFold(repo.path, args.Text("fullPath")) {
				return g.project(repo)
			}
			return nil
		},
	}
}

func (g *gitLab) project(repo *Repo) graphql.Object {
	return graphql.Object{
		"issue": func(args graphql.Args) any {
			if number, _ := strconv.Atoi(args.Text("iid")); repo.findIssue(number) != nil {
				return g.notes(repo.findIssue(number))
			}
			return nil
		},
		"mergeRequest": func(args graphql.Args) any {
			if number, _ := strconv.Atoi(args.Text("iid")); repo.findPR(number) != nil {
				return g.mergeRequest(repo.findPR(number))
			}
			return nil
		},
		"mergeRequests": func(args graphql.Args) any {
			prs := filter(repo.prs, func(pr *PR) bool {
				return args.Admits("iids", strconv.Itoa(pr.number)) && args.Admits("sourceBranches", pr.branch) &&
					args.Admits("state", gitLabStates[pr.state])
			})
			slices.Reverse(prs)
			return graphql.Connection(prs, g.mergeRequest)(args)
		},
	}
}

func (g *gitLab) mergeRequest(pr *PR) graphql.Object {
	mr := graphql.Object{
		"iid": strconv.Itoa(pr.number), "title": pr.title, "draft": pr.draft, "createdAt": pr.created,
		"state":        cmp.Or(gitLabStates[pr.state], string(pr.state)),
		"sourceBranch": pr.branch, "sourceProjectId": pr.head.id, "diffHeadSha": pr.tip().sha, "commitCount": len(pr.commits),
		"mergeStatusEnum": gitLabMergeStatus[pr.mergeable], "autoMergeStrategy": nil,
		"author": g.user(pr.author), "assignees": gitLabList(pr.assignees, g.user), "headPipeline": g.pipeline(pr),
	}
	if pr.queued && g.enterprise {
		mr["autoMergeStrategy"] = "merge_train"
	}
	if pr.broken {
		mr["headPipeline"] = &graphql.Error{Message: "Internal server error"}
	}
	return mr.With(g.approvals(pr)).With(g.notes(pr))
}

func gitLabList[T any](items []T, present func(T) graphql.Object) graphql.Object {
	nodes := []graphql.Object{}
	for _, item := range items {
		nodes = append(nodes, present(item))
	}
	return graphql.Object{"nodes": nodes}
}

// pipeline has all of the head commit's checks as its jobs.
func (g *gitLab) pipeline(pr *PR) graphql.Object {
	runs := pr.tip().runs
	if len(runs) == 0 {
		return nil
	}
	jobs := map[Check]forge.CheckState{}
	var finished time.Time
	for _, r := range runs {
		jobs[Check{Workflow: r.Workflow, Name: r.Name}] = r.State
		if r.updated.After(finished) {
			finished = r.updated
		}
	}
	// A state that is not listed here outranks them all.
	rank := []forge.CheckState{forge.CheckRunning, forge.CheckManual, forge.CheckFailed, forge.CheckCancelled, forge.CheckPassed, forge.CheckSkipped}
	state := forge.CheckSkipped
	for _, job := range jobs {
		if slices.Index(rank, job) < slices.Index(rank, state) {
			state = job
		}
	}
	pipeline := graphql.Object{
		"id": gitLabID("Ci::Pipeline", runs[0].id), "status": cmp.Or(gitLabPipelineStatus[state], string(state)),
		"path": fmt.Sprintf("%s/%s/-/pipelines/%d", g.subpath, g.pipelineProject(pr).path, runs[0].id),
		"sha":  pr.tip().sha, "finishedAt": finished, "jobs": gitLabPipelineJobs(runs),
	}
	if g.enterprise {
		pipeline["sha"] = fmt.Sprintf("%040x", runs[0].id)
	}
	if state == forge.CheckRunning || state == forge.CheckManual {
		pipeline["finishedAt"] = nil
	}
	return pipeline
}
