package forgejo

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

var _ forge.Labeler = (*client)(nil)

type label struct {
	entity
	Name      string
	Exclusive bool
}

func (l label) convert() forge.Label {
	converted := forge.Label{Name: l.Name, ID: strconv.FormatInt(l.ID, 10)}
	if end := strings.LastIndex(l.Name, "/"); l.Exclusive && end > 0 && end < len(l.Name)-1 {
		converted.Scope = l.Name[:end]
	}
	return converted
}

func includes(labels []label, wanted forge.Label) bool {
	return slices.ContainsFunc(labels, func(l label) bool { return l.convert().ID == wanted.ID })
}

func (c *client) Labels(ctx context.Context, ref forge.Ref) ([]forge.Label, error) {
	item, err := c.issue(ctx, ref)
	if err != nil {
		return nil, err
	}
	own, err := list[label](ctx, c, "/repos/"+ref.Repo.Path+"/labels")
	if err != nil {
		return nil, err
	}
	// The owner may be a person, or an organization that is hidden from the user.
	inherited, err := list[label](ctx, c, "/orgs/"+url.PathEscape(path.Dir(item.Repository.FullName))+"/labels")
	if err != nil && !forge.IsKind(err, forge.NotFound) {
		return nil, err
	}
	var labels []forge.Label
	seen := map[int64]bool{}
	for _, l := range slices.Concat(own, inherited, item.Labels) {
		if converted := l.convert(); !seen[l.ID] {
			converted.Applied = includes(item.Labels, converted)
			seen[l.ID], labels = true, append(labels, converted)
		}
	}
	return labels, nil
}

// ChangeLabels adds in one request, and then removes one by one what that has not displaced.
func (c *client) ChangeLabels(ctx context.Context, ref forge.Ref, change forge.LabelChange) (made forge.LabelChange, err error) {
	var borne []label
	if len(change.Add) > 0 {
		if borne, err = c.addLabels(ctx, ref, change.Add); err != nil {
			return made, err
		}
		made.Add, err = c.api.CheckLabels(change.Add, func(l forge.Label) bool { return includes(borne, l) })
	}
	for _, l := range change.Remove {
		gone := len(change.Add) > 0 && !includes(borne, l)
		if !gone && err == nil {
			err = c.api.Write(ctx, http.MethodDelete, issuePath(ref)+"/labels/"+url.PathEscape(l.ID), nil, nil)
			gone = err == nil
		}
		if gone {
			made.Remove = append(made.Remove, l)
		}
	}
	return made, err
}

// addLabels returns all that the item then bears.
func (c *client) addLabels(ctx context.Context, ref forge.Ref, labels []forge.Label) (borne []label, err error) {
	var ids []json.Number
	for _, l := range labels {
		ids = append(ids, json.Number(l.ID))
	}
	err = c.api.Write(ctx, http.MethodPost, issuePath(ref)+"/labels", map[string]any{"labels": ids}, &borne)
	if err == nil && borne == nil {
		err = c.api.Nonsense("an incomplete reply")
	}
	return borne, err
}
