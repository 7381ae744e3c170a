package gitlab_test

import (
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/forge/forgetest"
)

// labels returns those of the first merge request, by their names.
func (w *world) labels() map[string]forge.Label {
	w.Helper()
	all, err := w.writer().Labels(w.Context(), w.refs[0])
	if err != nil {
		w.Fatal(err)
	}
	labels := map[string]forge.Label{}
	for _, l := range all {
		labels[l.Name] = l
	}
	return labels
}

func (w *world) changeLabels(add, remove []forge.Label) (forge.LabelChange, error) {
	return w.writer().ChangeLabels(w.Context(), w.refs[0], forge.LabelChange{Add: add, Remove: remove})
}

func TestLabels(t *testing.T) {
	prepare := func(w *world, names ...string) (labels []forge.Label) {
		for _, name := range names {
			w.fake.Repo(nested).AddLabels(forgetest.Label{Name: name})
			labels = append(labels, w.labels()[name])
		}
		return labels
	}
	run(t, "a scope ends at the last two colons", func(w *world) {
		l := prepare(w, "a::b::c", "a::b", "a:b")
		w.expect("scopes", []string{l[0].Scope, l[1].Scope, l[2].Scope}, []string{"a::b", "a", ""})
	})
	run(t, "one update adds and removes", func(w *world) {
		w.mrs[0].Label("old", "stays", "sev::low")
		_, err := w.changeLabels(prepare(w, "new", "sev::high"), prepare(w, "old"))
		w.expect("error, writes, labels", []any{err, len(w.fake.Writes()), w.mrs[0].Labels()}, "[<nil> 1 [new sev::high stays]]")
	})
	run(t, "a change that GitLab ignores is forbidden", func(w *world) {
		w.mrs[0].Label("old")
		w.fake.Repo(nested).Revoke(forgetest.Me)
		made, err := w.changeLabels(prepare(w, "new"), prepare(w, "old"))
		w.expectKind(err, forge.Forbidden)
		w.expect("made", made, forge.LabelChange{})
	})
	run(t, "only what was applied is reported", func(w *world) {
		l := prepare(w, "sev::low", "sev::high")
		made, err := w.changeLabels(l, nil)
		w.expectKind(err, forge.Forbidden)
		w.expect("made", made, forge.LabelChange{Add: l[1:]})
	})
	run(t, "no label is created", func(w *world) {
		l := prepare(w, "a,b", "renamed")
		for _, bad := range []forge.Label{l[0], {Name: "former", ID: l[1].ID}, {Name: "deleted", ID: "7"}, {Name: "unknown"}} {
			_, err := w.changeLabels([]forge.Label{l[1], bad}, nil)
			w.expectKind(err, forge.Rejected)
		}
		_, err := w.changeLabels(nil, l[:1])
		w.expectKind(err, forge.Rejected)
		w.expect("writes", w.fake.Writes(), "[]")
	})
}
