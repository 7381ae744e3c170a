package task

import (
	"fmt"
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/session/internal/task/internal/document"
)

// draft collects the changes to one task's front matter.
type draft struct {
	config  Config
	file    *document.Document
	changes []document.Field
	notes   []string
}

// draft begins a write, which gives the task a vault if it has none.
func (f *Folder) draft(file *document.Document) *draft {
	d := &draft{config: f.config, file: file}
	if f.config.Vault != "" && file.Get(keyVault).Blank() {
		d.set(keyVault, document.Text(f.config.Vault))
	}
	return d
}

// get returns what key will hold.
func (d *draft) get(key string) document.Value {
	if i := indexOf(d.changes, key); i >= 0 {
		return d.changes[i].Value
	}
	return d.file.Get(key)
}

func (d *draft) set(key string, value document.Value) {
	if i := indexOf(d.changes, key); i >= 0 {
		d.changes[i].Value = value
		return
	}
	d.changes = append(d.changes, document.Field{Key: key, Value: value})
}

// discard tells the agent, unless the file says the same anyway.
func (d *draft) discard(key string, sent document.Value, reason string) {
	kept := d.get(key)
	if kept.Equal(sent) || kept.Blank() && sent.Blank() {
		return
	}
	stands := "The task keeps " + shown(kept.String())
	if kept.Blank() {
		stands = "The task has none"
	}
	d.notes = append(d.notes, fmt.Sprintf("Discarded %s: %s, because %s. %s.", key, shown(sent.String()), reason, stands))
}

// merge applies the rules to what an agent sent.
func (d *draft) merge(sent []document.Field) {
	assignment := d.judgeAssignment(sent)
	for _, field := range sent {
		switch key, value := document.Fold(field.Key), field.Value; key {
		case keyIdentifier, keyRef, keyCount, keyCap, keyCluster, keyVault:
			d.discard(key, value, "an agent cannot set it")
		case keyStatus:
			if is(d.file.Get(key), "completed") || is(d.file.Get(key), "aborted") {
				d.discard(key, value, "the task's status is final")
			} else {
				d.set(key, value)
			}
		case keyAssignee, keyPrevious, keyType:
			d.assign(key, value, assignment)
		case keyReassign:
			if value.Kind != document.Bool && value.Kind != document.Null {
				d.notes = append(d.notes, fmt.Sprintf("Discarded reassign: %s, because it must be true or false.", shown(value.String())))
			}
		case keyTurns, keyInteractions:
			d.add(key, value)
		case keyPhase:
			d.set(key, value)
		default:
			d.set(field.Key, value)
		}
	}
	if assignment.inReview {
		if agent := d.handOver(); !agent.Blank() {
			d.notes = append(d.notes, fmt.Sprintf("Handed over for human review: %s is now previous_assignee.", shown(agent.String())))
		}
	}
}

func (d *draft) add(key string, sent document.Value) {
	have := d.file.Get(key)
	a, haveNumber := have.Rat()
	b, sentNumber := sent.Rat()
	switch {
	case have.Kind == document.Null:
		d.set(key, sent)
	case haveNumber && sentNumber:
		d.set(key, document.Decimal(a.Add(a, b)))
	default:
		d.discard(key, sent, "only two numbers can be added")
	}
}

func indexOf(fields []document.Field, key string) int {
	name := document.Fold(key)
	return slices.IndexFunc(fields, func(f document.Field) bool { return document.Fold(f.Key) == name })
}

func is(value document.Value, word string) bool { return strings.EqualFold(value.Word(), word) }
