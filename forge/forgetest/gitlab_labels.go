package forgetest

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

type gitLabLabelUpdate struct {
	Add    string `json:"add_labels"`
	Remove string `json:"remove_labels"`
}

// updateLabels creates the labels that it does not know. It silently ignores an
// author who may edit the item but not set its labels.
func (g *gitLab) updateLabels(item *PR, update gitLabLabelUpdate) reply {
	switch {
	case item.repo.canWrite(Me):
		for _, name := range gitLabNames(update.Add) {
			added := item.repo.addLabel(Label{Name: name})
			item.labels = append(filter(item.labels, func(l *label) bool { return l != added && !g.excludes(name, l.name) }), added)
		}
		for _, name := range gitLabNames(update.Remove) {
			item.takeOff(item.repo.findLabel(name))
		}
	case item.author != Me:
		return failure(http.StatusForbidden, "403 Forbidden")
	}
	return reply{status: http.StatusOK, body: gitLabItem(item)}
}

func gitLabNames(list string) []string {
	names := strings.Split(list, ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return filter(names, func(name string) bool { return name != "" })
}

// excludes goes by names alone, and only in the Enterprise Edition.
func (g *gitLab) excludes(a, b string) bool {
	end := strings.LastIndex(a, "::")
	return g.enterprise && end > 0 && end == strings.LastIndex(b, "::") && a[:end] == b[:end]
}

func gitLabLabel(l *label) map[string]any {
	return map[string]any{"id": l.id, "name": l.name, "is_project_label": !l.inherited}
}

func gitLabLabels(repo *Repo, query url.Values) (reply, error) {
	size, sizeErr := strconv.Atoi(query.Get("per_page"))
	page, pageErr := strconv.Atoi(query.Get("page"))
	if errors.Join(sizeErr, pageErr) != nil || size < 1 || size > 100 || page < 1 {
		return reply{}, errors.New("labels are listed in pages of 1 to 100")
	}
	listed := []map[string]any{}
	for i, l := range filter(repo.labels, func(l *label) bool { return !l.inherited || query.Get("include_ancestor_groups") != "false" }) {
		if i/size == page-1 {
			listed = append(listed, gitLabLabel(l))
		}
	}
	return reply{status: http.StatusOK, body: listed, laterPage: page > 1}, nil
}

func gitLabLabelByID(repo *Repo, id string) reply {
	for _, l := range repo.labels {
		if fmt.Sprint(l.id) == id {
			return reply{status: http.StatusOK, body: gitLabLabel(l)}
		}
	}
	return failure(http.StatusNotFound, "404 Label Not Found")
}
