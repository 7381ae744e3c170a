package forgetest

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
)

// A project's path is one segment, with its slashes escaped.
var gitLabProjectPath = regexp.MustCompile(`^(.*)/api/v4/projects/([^/]+)(|/merge_requests|/members/all/(\d+))$`)

func (g *gitLab) rest(req *http.Request) (reply, error) {
	match := gitLabProjectPath.FindStringSubmatch(req.URL.EscapedPath())
	if match == nil || match[1] != g.subpath || req.Method != http.MethodGet {
		return reply{}, errors.New("no such endpoint")
	}
	path, err := url.PathUnescape(match[2])
	if err != nil {
		return reply{}, err
	}
	switch repo := g.findRepo(path); {
	case repo == nil:
		return failure(http.StatusNotFound, "404 Project Not Found"), nil
	case match[3] == "":
		return reply{status: http.StatusOK, body: gitLabProject(repo)}, nil
	case match[3] == "/merge_requests":
		return gitLabRecheck(repo, req.URL.Query())
	default:
		id, err := strconv.Atoi(match[4])
		return g.member(repo, id), err
	}
}

func gitLabProject(repo *Repo) map[string]any {
	project := map[string]any{"id": repo.id, "path_with_namespace": repo.path}
	if repo.parent != nil {
		project["forked_from_project"] = gitLabProject(repo.parent)
	}
	return project
}

func (g *gitLab) member(repo *Repo, id int) reply {
	const developer = 30
	if id < 1 || id > len(g.users) || !repo.canWrite(g.users[id-1]) {
		return failure(http.StatusNotFound, "404 Not found")
	}
	return reply{status: http.StatusOK, body: map[string]any{"id": id, "state": "active", "access_level": developer}}
}

// gitLabRecheck silently ignores a user who may not update merge requests.
func gitLabRecheck(repo *Repo, query url.Values) (reply, error) {
	if query.Get("with_merge_status_recheck") != "true" || !query.Has("iids[]") {
		return reply{}, errors.New("merge requests are listed only to recheck some of them")
	}
	listed := []map[string]any{}
	for _, pr := range repo.prs {
		if !slices.Contains(query["iids[]"], strconv.Itoa(pr.number)) {
			continue
		}
		listed = append(listed, map[string]any{"id": pr.id, "iid": pr.number})
		if pr.rechecked != "" && repo.canWrite(Me) {
			pr.mergeable, pr.rechecked = pr.rechecked, ""
		}
	}
	return reply{status: http.StatusOK, body: listed}, nil
}
