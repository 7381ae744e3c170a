package gitlab

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/internal/rest"
)

// maxLabelPages keeps a list with no end from draining the quota.
const maxLabelPages = 50

var _ forge.Labeler = (*client)(nil)

type label struct {
	ID   int64
	Name string
}

// labelled is a merge request or issue.
type labelled struct {
	IID    int
	Labels []string
}

func (l labelled) is(ref forge.Ref) bool { return l.IID == ref.Number && l.Labels != nil }

func (c *client) Labels(ctx context.Context, ref forge.Ref) ([]forge.Label, error) {
	p, err := c.presentProject(ctx, ref.Repo)
	if err != nil {
		return nil, err
	}
	var item labelled
	if _, err := c.rest().Call(ctx, http.MethodGet, p.itemPath(ref), nil, &item); err != nil {
		return nil, err
	}
	if !item.is(ref) {
		return nil, c.nonsense("an incomplete reply")
	}
	ids := map[string]string{} // by name, which a project and its groups can share
	for _, name := range item.Labels {
		ids[name] = ""
	}
	if err := c.listLabels(ctx, p, ids); err != nil {
		return nil, err
	}
	var labels []forge.Label
	for _, name := range slices.Sorted(maps.Keys(ids)) {
		// Scopes bind only with a paid licence, which the API does not reveal.
		scope := name[:max(strings.LastIndex(name, "::"), 0)]
		labels = append(labels, forge.Label{Name: name, ID: ids[name], Scope: scope, Applied: slices.Contains(item.Labels, name)})
	}
	return labels, nil
}

func (c *client) listLabels(ctx context.Context, p project, ids map[string]string) error {
	for page := 1; page <= maxLabelPages; page++ {
		var listed []label
		path := fmt.Sprintf("%s/labels?include_ancestor_groups=true&per_page=%d&page=%d", p.restPath(), maxPageSize, page)
		if _, err := c.rest().Call(ctx, http.MethodGet, path, nil, &listed); err != nil {
			return err
		}
		for _, l := range listed {
			ids[l.Name] = strconv.FormatInt(l.ID, 10)
		}
		if len(listed) < maxPageSize {
			return nil
		}
	}
	return &forge.Error{
		Kind: forge.Rejected, Message: fmt.Sprintf("%s has %d labels or more", p.path, maxLabelPages*maxPageSize), Remedy: "change them on GitLab",
	}
}

func (c *client) ChangeLabels(ctx context.Context, ref forge.Ref, change forge.LabelChange) (made forge.LabelChange, err error) {
	update, err := labelUpdate(change)
	if err != nil || len(update) == 0 {
		return made, err
	}
	p, err := c.presentProject(ctx, ref.Repo)
	if err == nil {
		err = c.confirmLabels(ctx, p, change.Add)
	}
	if err != nil {
		return made, rest.Unsent(err)
	}
	var item labelled
	if err := c.rest().Write(ctx, http.MethodPut, p.itemPath(ref), update, &item); err != nil {
		return made, err
	}
	if !item.is(ref) {
		return made, c.nonsense("an incomplete reply")
	}
	on := func(l forge.Label) bool { return slices.Contains(item.Labels, l.Name) }
	made.Add = slices.DeleteFunc(slices.Clone(change.Add), func(l forge.Label) bool { return !on(l) })
	made.Remove = slices.DeleteFunc(slices.Clone(change.Remove), on)
	if len(made.Add) < len(change.Add) || len(made.Remove) < len(change.Remove) {
		err = &forge.Error{
			Kind: forge.Forbidden, Message: c.conn.Server().Host() + " ignored a change to the labels of " + ref.Short(),
			Remedy: "check that your role in this project may set labels, and that no two of them share a scope",
		}
	}
	return made, err
}

func labelUpdate(change forge.LabelChange) (map[string]string, error) {
	update := map[string]string{}
	for field, labels := range map[string][]forge.Label{"add_labels": change.Add, "remove_labels": change.Remove} {
		var names []string
		for _, l := range labels {
			if strings.Contains(l.Name, ",") {
				return nil, &forge.Error{
					Kind: forge.Rejected, Message: fmt.Sprintf("GitLab would split the label %q at its comma", l.Name), Remedy: "rename the label",
				}
			}
			names = append(names, l.Name)
		}
		if names != nil {
			update[field] = strings.Join(names, ",")
		}
	}
	return update, nil
}

// confirmLabels is needed because an update goes by name, and creates any label that is unknown.
func (c *client) confirmLabels(ctx context.Context, p project, labels []forge.Label) error {
	for _, l := range labels {
		var found label
		if l.ID != "" {
			_, err := c.rest().Call(ctx, http.MethodGet, p.restPath()+"/labels/"+url.PathEscape(l.ID), nil, &found)
			if err != nil && !forge.IsKind(err, forge.NotFound) {
				return err
			}
		}
		if found.Name != l.Name {
			return &forge.Error{Kind: forge.Rejected, Message: fmt.Sprintf("%s has no label %q", p.path, l.Name), Remedy: "choose one that it has"}
		}
	}
	return nil
}
