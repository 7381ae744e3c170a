package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// Issues reads one page of a list of issues, and leaves out its pull requests.
func (a API) Issues(ctx context.Context, path string, repo forge.Repo) ([]forge.Issue, error) {
	var listed []struct {
		Number      int
		Title, Body string
		Pull        *struct{} `json:"pull_request"`
	}
	if _, err := a.Call(ctx, http.MethodGet, path, nil, &listed); err != nil {
		return nil, err
	}
	var issues []forge.Issue
	for _, item := range listed {
		if item.Pull == nil {
			issues = append(issues, forge.Issue{Ref: repo.Issue(item.Number), Title: item.Title, Body: item.Body})
		}
	}
	return issues, nil
}

// ReadFile is [forge.FileReader.ReadFile] for the repository at repoPath.
func (a API) ReadFile(ctx context.Context, repoPath string, repo forge.Repo, path string) ([]byte, error) {
	fail := func(kind forge.ErrorKind, problem string) ([]byte, error) {
		return nil, &forge.Error{Kind: kind, Message: fmt.Sprintf("%s in %s %s", path, repo.Path, problem)}
	}
	var reply json.RawMessage
	_, err := a.Call(ctx, http.MethodGet, repoPath+"/contents/"+strings.ReplaceAll(url.PathEscape(path), "%2F", "/"), nil, &reply)
	// A hidden repository answers as a missing file does, and an empty one may list nothing.
	if forge.IsKind(err, forge.NotFound) || string(reply) == "[]" {
		if _, err = a.Call(ctx, http.MethodGet, repoPath, nil, &struct{}{}); err == nil {
			return fail(forge.NotFound, "does not exist")
		}
		if forge.IsKind(err, forge.NotFound) {
			return fail(forge.Forbidden, "cannot be read, as your login does not see the repository")
		}
	}
	tooLarge := fmt.Sprintf("is larger than %d KiB", forge.MaxFileBytes>>10)
	if forge.IsKind(err, forge.TooLarge) {
		return fail(forge.Rejected, tooLarge)
	}
	if err != nil {
		return nil, err
	}
	var file struct {
		Type    string
		Size    int
		Content []byte
	}
	switch err := json.Unmarshal(reply, &file); {
	case reply[0] == '[':
		return fail(forge.Rejected, "is a directory")
	case err != nil || file.Type == "":
		return nil, a.Nonsense("an incomplete reply")
	case file.Type != "file":
		return fail(forge.Rejected, "is not a regular file")
	case max(file.Size, len(file.Content)) > forge.MaxFileBytes:
		return fail(forge.Rejected, tooLarge)
	case len(file.Content) == 0 && file.Size > 0:
		return nil, a.Nonsense("a file without its content")
	default:
		return file.Content, nil
	}
}
