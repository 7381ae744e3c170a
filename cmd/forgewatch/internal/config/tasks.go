package config

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml/token"

	"github.com/forgewatch/forgewatch/session"
)

func (n node) tasks() session.TaskSettings {
	var tasks session.TaskSettings
	if n.isEmpty() {
		return tasks
	}
	n.record("{dir: ~/vault/tasks}", map[string]reader{
		"dir":    into(&tasks.Dir, func(n node) string { return filepath.Clean(n.path("folder")) }),
		"vault":  into(&tasks.Vault, node.name),
		"humans": into(&tasks.Humans, node.people),
	}, func() error {
		if tasks.Dir == "" {
			return errors.New("tasks needs a dir: the folder of the task files")
		}
		return nil
	})
	return tasks
}

// people returns names as task files spell them, which need not be accounts.
func (n node) people() []string {
	var names []string
	for _, item := range n.list() {
		name := item.text()
		if name == "" || strings.Contains(name, ",") && item.value.GetToken().Type == token.StringType {
			item.fail(`must list names, one in each item, as in [ann, Zoë Müller]; put quotes around a name that has a comma`)
		}
		names = append(names, name)
	}
	return names
}
