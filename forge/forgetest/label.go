package forgetest

import "slices"

type label struct {
	id   ID
	name string
	// scope is empty unless the label is exclusive.
	scope string
	// inherited says that it is the organization's or group's.
	inherited bool
}

// Label describes a label of a repository.
type Label struct {
	Name string
	// Scope makes it exclude the others of that scope, on a forge that can do
	// so. The name must start with the scope and the forge's separator.
	Scope string
	// Inherited makes it the organization's or group's, on a forge that has such.
	Inherited bool
}

// AddLabels gives the repository labels that its issues and pull requests can bear.
func (r *Repo) AddLabels(labels ...Label) {
	defer r.forge.lock()()
	for _, l := range labels {
		r.addLabel(l)
	}
}

// Labels returns the names of the repository's labels, oldest first.
func (r *Repo) Labels() []string {
	defer r.forge.lock()()
	return labelNames(r.labels)
}

// Label puts labels on, as a person would. It makes those that the repository lacks.
func (pr *PR) Label(names ...string) {
	defer pr.forge.lock()()
	for _, name := range names {
		pr.putOn(pr.repo.addLabel(Label{Name: name}))
	}
}

// Labels returns the sorted names of the labels that it bears.
func (pr *PR) Labels() []string {
	defer pr.forge.lock()()
	return slices.Sorted(slices.Values(labelNames(pr.labels)))
}

// addLabel returns the label of that name, making it if need be.
func (r *Repo) addLabel(l Label) *label {
	if r.findLabel(l.Name) == nil {
		r.labels = append(r.labels, &label{r.forge.nextID(), l.Name, l.Scope, l.Inherited})
	}
	return r.findLabel(l.Name)
}

func (r *Repo) findLabel(name string) *label {
	if i := slices.IndexFunc(r.labels, func(l *label) bool { return l.name == name }); i >= 0 {
		return r.labels[i]
	}
	return nil
}

// putOn displaces the other labels of an exclusive scope.
func (pr *PR) putOn(l *label) {
	stays := func(other *label) bool { return other != l && (l.scope == "" || other.scope != l.scope) }
	pr.labels = append(filter(pr.labels, stays), l)
}

func (pr *PR) takeOff(l *label) {
	pr.labels = filter(pr.labels, func(other *label) bool { return other != l })
}

func labelNames(labels []*label) []string {
	var names []string
	for _, l := range labels {
		names = append(names, l.name)
	}
	return names
}
