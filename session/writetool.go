package session

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/plain"
	"github.com/forgewatch/forgewatch/session/internal/store"
	"github.com/forgewatch/forgewatch/session/internal/write"
)

const maxReasonText = 2000

// unfinished stands in the record while a write is under way, and after a crash.
var unfinished = write.Outcome{Verdict: write.Unknown, Reason: "it was begun, and its end is not on record"}

// writeForModel runs a tool that writes to a forge. Once begun, a write goes on
// even if its caller leaves, so that its outcome is known.
func (c *Client) writeForModel(call ToolCall) (ToolResult, error) {
	s := c.s
	rights, err := ask(s, func() (write.Rights, error) { return s.rights(s.sessionView(call.SessionID)), nil })
	if err != nil {
		return ToolResult{}, err
	}
	plan, err := write.Prepare(call.Name, call.Arguments, rights)
	attempt := store.Attempt{SessionID: call.SessionID, Item: plan.Item.URL, Tool: call.Name, Summary: plan.Summary}
	var client forge.Client
	if err == nil {
		client, err = s.forges.Client(plan.Item.Repo.Server)
	}
	if err != nil {
		return s.conclude(attempt, write.Refused(err)), nil
	}
	attempt.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(plan.Item.URL+"\x00"+call.Name+"\x00"+plan.Identity)))
	return s.attempt(attempt, func(ctx context.Context, _ *store.Attempt, history write.History) write.Outcome {
		return plan.Make(forge.Urgent(ctx), client, history)
	}), nil
}

// attempt records a write, makes it, and records its outcome. What cannot be recorded is not made.
func (s *Service) attempt(attempt store.Attempt, makeWrite func(context.Context, *store.Attempt, write.History) write.Outcome) ToolResult {
	history, err := ask(s, func() (write.History, error) {
		switch {
		case s.stopping():
			return write.History{}, ErrStopped
		case s.writing[attempt.Digest]:
			return write.History{}, errors.New("the same call is still under way; wait for its result")
		}
		earlier, err := s.store.Attempts(attempt.Item)
		if err == nil {
			err = s.recordAttempt(&attempt, unfinished)
		}
		if err == nil {
			s.writing[attempt.Digest] = true
			s.writes.Add(1)
		}
		return historyOf(attempt.Digest, earlier), err
	})
	if err != nil {
		attempt.Digest = ""
		return s.conclude(attempt, write.Refused(err))
	}
	defer s.writes.Done()
	defer func() { _ = s.do(func() { delete(s.writing, attempt.Digest) }) }()
	outcome := makeWrite(s.alive, &attempt, history)
	return s.conclude(attempt, outcome)
}

func historyOf(digest string, earlier []store.Attempt) (history write.History) {
	for _, old := range earlier {
		switch verdict := write.Verdict(old.Verdict); {
		case verdict == write.Done:
			if history.Made = append(history.Made, old.URL); old.Digest == digest {
				history.Doubted = time.Time{}
			}
		case verdict == write.Unknown && old.Digest == digest && history.Doubted.IsZero():
			history.Doubted = old.Time
		}
	}
	return history
}

// conclude records an outcome, and words it for the model.
func (s *Service) conclude(attempt store.Attempt, outcome write.Outcome) ToolResult {
	_ = s.do(func() { _ = s.recordAttempt(&attempt, outcome) }) // A failure raises a notice, and the model must still be told.
	heading := map[write.Verdict]string{
		write.Done: "Done", write.Denied: "Denied, and nothing was written", write.Failed: "Nothing was written",
		write.Partial: "Only part was written", write.Unknown: "The outcome is unknown",
	}[outcome.Verdict]
	text := heading + ": " + outcome.Reason + "\n" + plain.URL(outcome.URL, "")
	return ToolResult{Text: strings.TrimSpace(text), IsError: outcome.Verdict != write.Done}
}

// recordAttempt files a call that names no item under the session's first target.
func (s *Service) recordAttempt(attempt *store.Attempt, outcome write.Outcome) error {
	if attempt.ID == 0 {
		attempt.Time = wallClock()
	}
	if targets := s.sessionView(attempt.SessionID).conversation.targets; attempt.Item == "" && len(targets) > 0 {
		attempt.Item = targets[0].URL
	}
	attempt.Summary = oneLine(attempt.Summary, maxReasonText)
	attempt.Verdict, attempt.Reason, attempt.URL = string(outcome.Verdict), oneLine(outcome.Reason, maxReasonText), plain.URL(outcome.URL, "")
	var id int64
	err := s.write(func(tx *store.Tx) (err error) {
		id, err = tx.PutAttempt(*attempt)
		return err
	})
	if err == nil {
		attempt.ID = id
	}
	if outcome != unfinished {
		s.log.Info("write", "session", attempt.SessionID, "tool", attempt.Tool, "item", attempt.Item, "verdict", attempt.Verdict)
	}
	return err
}

// recordChildWrite records that a subagent or child session was refused a write.
func (s *Service) recordChildWrite(call ToolCall) {
	if call.Name == taskTool || write.IsTool(call.Name) {
		attempt := store.Attempt{SessionID: cmp.Or(s.sessionView(call.SessionID).conversation.parentID, call.SessionID), Tool: call.Name, Summary: call.Name}
		_ = s.recordAttempt(&attempt, write.Refused(write.Deny("a subagent or child session may not write"))) // A failure raises a notice.
	}
}
