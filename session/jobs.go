package session

import (
	"context"
	"errors"
	"fmt"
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
	// jobsLifetime is how long a failure's jobs serve the other sessions that have its pull request.
	jobsLifetime = 10 * time.Minute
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
	logsLeft := maxLogs
	for _, f := range failures {
		if logsLeft == 0 {
			break
		}
		read := s.jobs.Get(ctx, jobsKey{keyOf(f.item), logsLeft, fmt.Sprintf("%#v", gate)}, func() (jobsRead, bool) {
			return s.readFailure(ctx, f, gate, logsLeft)
		})
		if logsLeft -= read.logs; len(read.reports) > 0 {
			reports[keyOf(f.item)] = read.reports
		}
	}
	return reports
}

// jobsKey is all that the reading of a failure's jobs depends on.
type jobsKey struct {
	failure itemKey
	logs    int
	gate    string
}

// jobsRead are the jobs of one failure, and how many of their logs were asked for.
type jobsRead struct {
	reports []feedback.JobReport
	logs    int
}

func (s *Service) readFailure(ctx context.Context, f failure, gate feedback.Gate, logs int) (read jobsRead, whole bool) {
	client, _ := s.forges.Client(f.ref.Repo.Server)
	reader, ok := client.(forge.JobReader)
	if !ok {
		return read, false
	}
	jobs, problem := reader.FailedJobs(ctx, f.ref, f.check)
	// A log is the output of the author's code, so it is the author's word.
	trusted := len(jobs) > 0 && gate.Trusts(f.author, func() bool {
		canWrite, err := client.CanWrite(ctx, f.ref.Repo, f.author)
		problem = errors.Join(problem, err)
		return canWrite && err == nil
	})
	for _, job := range jobs[:min(len(jobs), maxJobs)] {
		report := feedback.JobReport{Job: job}
		if trusted && read.logs < logs {
			var err error
			report.Excerpt, err = readLog(ctx, reader, f.ref, job)
			read.logs, problem = read.logs+1, errors.Join(problem, err)
		}
		read.reports = append(read.reports, report)
	}
	if problem != nil {
		s.log.Warn("cannot read a failed job", "request", f.ref.URL, "error", oneLine(problem.Error(), maxNoticeText))
	}
	return read, problem == nil
}

func readLog(ctx context.Context, reader forge.JobReader, ref forge.Ref, job forge.Job) (string, error) {
	log, err := reader.OpenLog(ctx, ref, job)
	if err != nil {
		return "", err
	}
	defer func() { _ = log.Close() }()
	return joblog.Excerpt(log)
}
