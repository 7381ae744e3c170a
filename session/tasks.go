package session

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/store"
	"github.com/forgewatch/forgewatch/session/internal/task"
	"github.com/forgewatch/forgewatch/session/internal/turn"
	"github.com/forgewatch/forgewatch/session/internal/write"
)

const (
	taskTool    = "report_task_result"
	taskTimeout = 20 * time.Second

	taskSchema = `{
  "type": "object",
  "required": ["task"],
  "properties": {
    "task": {"type": "string", "description": "The task_identifier in the task file's front matter."},
    "frontmatter": {"type": "object", "description": "The keys to set, such as status or phase. Others stay as they are."},
    "body": {"type": "string", "description": "Markdown for the task's Result section."}
  }
}`
	taskDescription = "Record your result in the file of a task whose ref is one of this session's targets."
	taskGuidance    = "\nIf your work came from a task file, record its result with " + taskTool + ", and do not edit the file yourself. " +
		"Set phase: human_review to hand it to a person. Its identifier, ref, trigger counts and a final status are not yours to change."
)

// openTasks returns nil unless task files are configured.
func openTasks(settings TaskSettings) *task.Folder {
	if settings.Dir == "" {
		return nil
	}
	return task.NewFolder(task.Config(settings))
}

// refersTo returns a test of whether a task's ref is one of the targets, or the issue of one.
func refersTo(targets []turn.Target, parse func(string) (forge.Ref, error)) func(string) bool {
	var refs []forge.Ref
	for _, t := range targets {
		for _, url := range []string{t.URL, t.IssueURL} {
			if ref, err := parse(url); err == nil {
				refs = append(refs, ref)
			}
		}
	}
	return func(url string) bool {
		ref, err := parse(url)
		return err == nil && slices.Contains(refs, ref)
	}
}

// reportForModel is report_task_result.
func (c *Client) reportForModel(call ToolCall) (ToolResult, error) {
	s := c.s
	var (
		folder  *task.Folder
		targets []turn.Target
		parse   func(string) (forge.Ref, error)
	)
	if err := s.do(func() {
		v := s.sessionView(call.SessionID)
		folder, targets, parse = s.tasks, v.conversation.trustedTargets(), s.parser(v)
	}); err != nil {
		return ToolResult{}, err
	}
	var report task.Report
	err := write.Fields{"task": &report.Task, "frontmatter": &report.Frontmatter, "body": &report.Body}.Decode(call.Arguments)
	if folder == nil {
		err = write.Deny("the user has not configured task files")
	}
	attempt := store.Attempt{SessionID: call.SessionID, Tool: call.Name, Summary: "result of task " + oneLine(report.Task, maxIDBytes)}
	if err != nil {
		return s.conclude(attempt, write.Refused(err)), nil
	}
	attempt.Digest = fmt.Sprintf("%x", sha256.Sum256(call.Arguments))
	return s.attempt(attempt, func(ctx context.Context, attempt *store.Attempt, _ write.History) write.Outcome {
		ctx, cancel := context.WithTimeout(ctx, taskTimeout)
		defer cancel()
		outcome, err := folder.Report(ctx, report, refersTo(targets, parse))
		if ref, unparsed := parse(outcome.Ref); unparsed == nil {
			attempt.Item = ref.URL
		}
		return reportOutcome(outcome, err)
	}), nil
}

func reportOutcome(outcome task.Outcome, err error) write.Outcome {
	switch {
	case errors.Is(err, task.ErrDenied):
		return write.Refused(write.Deny("%v", err))
	case err != nil:
		return write.Refused(err)
	}
	news := fmt.Sprintf("%q needed no change.", outcome.Path)
	if outcome.Changed {
		news = fmt.Sprintf("wrote %q.", outcome.Path)
	}
	return write.Outcome{Verdict: write.Done, Reason: strings.Join(append([]string{news}, outcome.Notes...), "\n")}
}

// countWake adds the frozen message's wake to its tasks, and to those of issue
// targets, which have no wakes of their own. No message goes until that is done.
func (s *Service) countWake(v *view) {
	c, folder := v.conversation, s.tasks
	if folder == nil || s.drained {
		return
	}
	targets, parse := c.about(c.outbox.Carried), s.parser(v)
	for _, t := range c.trustedTargets() {
		if ref, err := parse(t.URL); err == nil && ref.IsIssue {
			targets = append(targets, t)
		}
	}
	c.delivery.counting++
	s.writes.Go(func() {
		ctx, cancel := context.WithTimeout(s.alive, taskTimeout)
		defer cancel()
		triggers, err := folder.Trigger(ctx, refersTo(targets, parse), wallClock())
		_ = s.do(func() {
			c.delivery.counting--
			s.touch(v)
			if v.conversation == c {
				s.wakeCounted(v, triggers, err)
			}
		})
	})
}

func (s *Service) wakeCounted(v *view, triggers []task.Trigger, failure error) {
	c := v.conversation
	if failure != nil {
		s.notify(v, Notice{Title: "A wake was not counted in its task file", Variant: "error", Message: failure.Error()})
	}
	for _, trigger := range triggers {
		for _, note := range trigger.Notes {
			s.notify(v, Notice{Title: "Task " + oneLine(trigger.Task, maxIDBytes), Variant: "info", Message: note})
		}
	}
	i := slices.IndexFunc(triggers, func(t task.Trigger) bool { return t.Capped })
	if i < 0 || c.Wakes == 0 { // A person may have come meanwhile.
		return
	}
	if !c.parked(s.settingsOf(v)) {
		s.announceParked(v, fmt.Sprintf("Task %q has had %d of its %d triggers", triggers[i].Task, triggers[i].Count, triggers[i].Cap))
	}
	c.Capped = true
	_ = s.save(v) // It stands in memory, and a failed write is tried again.
}
