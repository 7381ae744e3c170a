// Package task keeps a folder of task files: Markdown with YAML front matter,
// which people edit too. It decides what an agent may change in them.
package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/forgewatch/forgewatch/session/internal/plain"
	"github.com/forgewatch/forgewatch/session/internal/task/internal/document"
)

// The keys that have rules, as document.Fold spells them.
const (
	keyIdentifier   = "task_identifier"
	keyRef          = "ref"
	keyCount        = "trigger_count"
	keyCap          = "max_triggers"
	keyCluster      = "cluster"
	keyStatus       = "status"
	keyAssignee     = "assignee"
	keyPrevious     = "previous_assignee"
	keyReassign     = "reassign"
	keyType         = "task_type"
	keyTurns        = "metrics_agent_turns"
	keyInteractions = "metrics_interaction_count"
	keyVault        = "target_vault"
	keyPhase        = "phase"
)

// The sections that forgewatch writes.
const (
	resultTitle     = "Result"
	escalationTitle = "Trigger Cap Escalation"
)

// ErrDenied is wrapped by the errors for a task that is not the session's, or is another vault's.
var ErrDenied = errors.New("denied")

// Config says where the tasks are, and who is a person.
type Config struct {
	Dir, Vault string
	Humans     []string
}

// Folder is safe for concurrent use. It does nothing between calls.
type Folder struct {
	config Config
	busy   chan struct{} // a lock that a context can give up on; it guards index
	index  map[string]indexed

	afterRead, beforeReplace func(path string) // seams for tests
}

// NewFolder touches no disk.
func NewFolder(config Config) *Folder {
	return &Folder{
		config: config, busy: make(chan struct{}, 1),
		afterRead: func(string) {}, beforeReplace: func(string) {},
	}
}

// within runs work alone, confined to the folder.
func (f *Folder) within(ctx context.Context, work func(*os.Root) error) error {
	select {
	case f.busy <- struct{}{}:
		defer func() { <-f.busy }()
	case <-ctx.Done():
		return ctx.Err()
	}
	root, err := os.OpenRoot(f.config.Dir)
	if err != nil {
		return fmt.Errorf("the task folder cannot be opened (%w); the user must correct tasks.dir in config.yaml", err)
	}
	defer root.Close()
	return work(root)
}

func (f *Folder) inOtherVault(doc *document.Document) bool {
	vault := doc.Get(keyVault)
	return f.config.Vault != "" && !vault.Blank() && !strings.EqualFold(vault.Word(), strings.TrimSpace(f.config.Vault))
}

// inFile puts the file, and the line if there is one, before err.
func inFile(path string, err error) error {
	if fault, ok := errors.AsType[*document.Error](err); ok {
		return fmt.Errorf("%s:%d: %s", shown(path), fault.Line, shown(fault.Problem))
	}
	return fmt.Errorf("%s: %w", shown(path), err)
}

// shown makes a name or a value fit for a message.
func shown(s string) string { return plain.Line(s, 200) }
