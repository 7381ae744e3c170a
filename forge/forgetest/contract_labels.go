package forgetest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/forgewatch/forgewatch/forge"
)

var labelContract = []clause{
	{"labels are put on and taken off, whatever their names", func(s *scene) {
		names := []string{"..", "50% done?", "area/ui #1", "très urgent"}
		for _, name := range append(names, "stays") {
			s.writeStage().AddLabels(s.repo, Label{Name: name})
		}
		for _, s.ref = range s.items() {
			s.expect("at first", s.applied(), "[]")
			s.changeLabels(s.labels(), names, nil)
			s.expect("added", s.applied(), names)
			s.changeLabels(s.labels(), []string{"stays"}, names)
			s.expect("swapped", s.applied(), "[stays]")
			s.expect("labels", len(s.labels()), len(names)+1)
		}
	}},
	{"a label that was added meanwhile stays, and a change can be made twice", func(s *scene) {
		s.writeStage().AddLabels(s.repo, Label{Name: "old"}, Label{Name: "new"}, Label{Name: "theirs"})
		s.changeLabels(s.labels(), []string{"old"}, nil)
		stale := s.labels()
		s.changeLabels(stale, []string{"theirs"}, nil)
		for range 2 {
			s.changeLabels(stale, []string{"new"}, []string{"old"})
			s.expect("applied", s.applied(), "[new theirs]")
		}
	}},
	{"labels are read past their first page, with those that are inherited", func(s *scene) {
		const n = 105
		for i := range n {
			s.writeStage().AddLabels(s.repo, Label{Name: fmt.Sprintf("label %03d", i)})
		}
		s.writeStage().AddLabels(s.repo, Label{Name: "shared", Inherited: true})
		s.expect("labels", len(s.labels()), n+1)
		s.changeLabels(s.labels(), []string{"label 104", "shared"}, nil)
		s.expect("applied", s.applied(), "[label 104 shared]")
		s.changeLabels(s.labels(), nil, []string{"shared"})
		s.expect("applied", s.applied(), "[label 104]")
	}},
	{"an exclusive label displaces the others of its scope", func(s *scene) {
		// These have one scope, whether a forge ends it with a slash or with two colons.
		const low, high = "sev/x::low", "sev/x::high"
		s.writeStage().AddLabels(s.repo, Label{Name: low, Scope: "sev/x"}, Label{Name: high, Scope: "sev/x"}, Label{Name: "sev/plain"})
		labels := s.labels()
		s.expect("scopes", []any{labels[low].Scope == "", labels[high].Scope, labels["sev/plain"].Scope},
			[]any{s.traits.NoExclusiveLabels, labels[low].Scope, ""})
		s.changeLabels(labels, []string{low, "sev/plain"}, nil)
		s.changeLabels(s.labels(), []string{high}, []string{low})
		s.expect("applied", s.applied(), []string{"sev/plain", high})
	}},
	{"what is missing has no labels", func(s *scene) {
		for _, ref := range []forge.Ref{s.repo.Request(999), s.repo.Issue(999)} {
			_, err := s.labeler().Labels(s.Context(), ref)
			s.expectNotFound("labels", err)
		}
	}},
}

func (s *scene) labeler() forge.Labeler {
	labeler, _ := s.stage.Client().(forge.Labeler)
	return labeler
}

// labels returns them by their names.
func (s *scene) labels() map[string]forge.Label {
	s.Helper()
	all, err := s.labeler().Labels(s.Context(), s.ref)
	if err != nil {
		s.Fatal(err)
	}
	labels := map[string]forge.Label{}
	for _, l := range all {
		labels[l.Name] = l
	}
	s.expect("distinct labels", len(labels), len(all))
	return labels
}

func (s *scene) applied() []string {
	s.Helper()
	labels := s.labels()
	return filter(slices.Sorted(maps.Keys(labels)), func(name string) bool { return labels[name].Applied })
}

// changeLabels expects all of the change to be made.
func (s *scene) changeLabels(labels map[string]forge.Label, add, remove []string) {
	s.Helper()
	var change forge.LabelChange
	for _, name := range add {
		change.Add = append(change.Add, labels[name])
	}
	for _, name := range remove {
		change.Remove = append(change.Remove, labels[name])
	}
	made, err := s.labeler().ChangeLabels(s.Context(), s.ref, change)
	s.expect("made, error", []any{made, err}, []any{change, nil})
}
