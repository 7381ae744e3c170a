package session

import (
	"context"
	"slices"
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/internal/joblog"
)

const (
	// maxLogs is how many jobs' logs one message waits for, and logsTimeout how long.
	maxLogs     = 5
	logsTimeout = 90 * time.Second
	maxJobs     = 10
)

// failure is a failed check that is about to be sent.
type failure struct {
	item   feedback.Item
	ref    forge.Ref
	check  forge.Check
	author forge.Author
}

// itemKey names an item within one session.
type itemKey struct{ request, id string }

func keyOf(item feedback.Item) itemKey { return itemKey{item.Request, item.ID} }

// failuresIn returns the failed checks among items that are due.
func (r *round) failuresIn(items []feedback.Item) []failure {
	var failures []failure
	for _, item := range items {
		t := r.c.target(item.Request)
		if t == nil || item.Kind != feedback.FailedCheck || item.Message != "" {
			continue
		}
		status := r.lookups.statuses.Peek(t.ref).Value
		if i := slices.IndexFunc(status.Checks, func(c forge.Check) bool { return feedback.FailureID(status.HeadCommit, c) == item.ID }); i >= 0 {
			failures = append(failures, failure{item: item, ref: t.ref, check: status.Checks[i], author: status.Author})
		}
	}
	return failures
}

// readJobs is part of a worker. What it cannot read is left out, as a failure
// is worth sending without its log.
func (s *Service) readJobs(failures []failure, gate feedback.Gate) map[itemKey][]feedback.JobReport {
	ctx, cancel := context.WithTimeout(s.running, logsTimeout)
	defer cancel()
	reports := map[itemKey][]feedback.JobReport{}
	trusted := map[forge.Ref]bool{}
	logs := 0
	for _, f := range failures {
		client, _ := s.forges.Client(f.ref.Repo.Server)
		reader, ok := client.(forge.JobReader)
		if !ok || logs >= maxLogs {
			continue
		}
		jobs, err := reader.FailedJobs(ctx, f.ref, f.check)
		s.logUnread(f.ref, err)
		if _, asked := trusted[f.ref]; !asked && len(jobs) > 0 {
			// A log is the output of the author's code, so it is the author's word.
			trusted[f.ref] = gate.Trusts(f.author, func() bool {
				canWrite, err := client.CanWrite(ctx, f.ref.Repo, f.author)
				return canWrite && err == nil
			})
		}
		for _, job := range jobs[:min(len(jobs), maxJobs)] {
			report := feedback.JobReport{Job: job}
			if trusted[f.ref] && logs < maxLogs {
				logs++
				report.Excerpt, err = readLog(ctx, reader, f.ref, job)
				s.logUnread(f.ref, err)
			}
			reports[keyOf(f.item)] = append(reports[keyOf(f.item)], report)
		}
	}
	return reports
}

func readLog(ctx context.Context, reader forge.JobReader, ref forge.Ref, job forge.Job) (string, error) {
	log, err := reader.OpenLog(ctx, ref, job)
	if err != nil {
		return "", err
	}
	defer func() { _ = log.Close() }()
	return joblog.Excerpt(log)
}

func (s *Service) logUnread(ref forge.Ref, err error) {
	if err != nil {
		s.log.Warn("cannot read a failed job", "request", ref.URL, "error", oneLine(err.Error(), maxNoticeText))
	}
}
