package gate

import (
	"context"
	"errors"
	"slices"

	"duegate/core"
	"duegate/internal/gate/history"
)

// read names one thing that a look fetches.
type read struct {
	kind readKind
	id   int64
}

type readKind int

const (
	pageOfRuns readKind = iota
	ownJobs
	jobsOfRun
	missingRun
)

// task is a read with the means to make it. fetch runs concurrently; the function that it returns applies the result.
type task struct {
	read
	fetch func(context.Context) (apply func(), err error)
}

type taskResult struct {
	read
	apply func()
	err   error
}

// looker fetches what an inquiry wants, as its wants change. Only fetching is concurrent.
type looker struct {
	inquiry *core.Inquiry
	reader  *reader
	file    string
	ownRun  int64

	// nextPage is zero once the listing has ended.
	nextPage int
	running  map[read]bool
	// ended has every finished read, with its error.
	ended map[read]error
}

// look reads the history that nobody has examined, until nothing that is left could change the answer.
func (s *Service) look(ctx context.Context, q *core.Inquiry, r *reader, file string, ownRun int64) *core.Look {
	ctx, cancel := lookContext(ctx)
	defer cancel()
	look := q.BeginLook()
	l := &looker{inquiry: q, reader: r, file: file, ownRun: ownRun, nextPage: 1, running: map[read]bool{}, ended: map[read]error{}}
	results := make(chan taskResult)
	wanted := l.plan()
	for l.pending(wanted) {
		for _, t := range wanted {
			if _, ended := l.ended[t.read]; !ended && !l.running[t.read] && len(l.running) < s.parallelReads() {
				l.running[t.read] = true
				go func() {
					apply, err := t.fetch(ctx)
					results <- taskResult{t.read, apply, err}
				}()
			}
		}
		result := <-results
		delete(l.running, result.read)
		if l.ended[result.read] = result.err; result.err == nil {
			result.apply()
		}
		if wanted = l.plan(); outOfBudget(result.err) {
			l.abandon(wanted, result.err)
		}
	}
	cancel()
	for range l.running {
		<-results
	}
	q.EndLook(l.gap(wanted))
	return look
}

// plan lists what is still wanted, most useful first. Reads that failed stay on it for as long as they matter.
func (l *looker) plan() []task {
	var tasks []task
	if l.nextPage > 0 {
		tasks = append(tasks, l.pageTask(l.nextPage))
	}
	if l.inquiry.WantsOwnJobs() {
		tasks = append(tasks, l.ownJobsTask())
	}
	recent, older := l.inquiry.Wanted()
	for _, run := range recent {
		tasks = append(tasks, l.jobsTask(run))
	}
	if l.pending(tasks) {
		return tasks
	}
	if l.nextPage == 0 {
		for _, id := range l.inquiry.Missing() {
			tasks = append(tasks, l.missingRunTask(id))
		}
	}
	for _, run := range older {
		tasks = append(tasks, l.jobsTask(run))
	}
	return tasks
}

func (l *looker) pending(tasks []task) bool {
	return slices.ContainsFunc(tasks, func(t task) bool {
		_, ended := l.ended[t.read]
		return !ended
	})
}

// abandon fails at once the reads that the budget will not let start.
func (l *looker) abandon(tasks []task, cause error) {
	for _, t := range tasks {
		if _, ended := l.ended[t.read]; !ended && !l.running[t.read] {
			l.ended[t.read] = cause
		}
	}
}

// gap says why reads that still matter were not made, naming a fault of GitHub's before the budget.
func (l *looker) gap(wanted []task) (code core.Code, cause string) {
	for _, t := range wanted {
		switch err := l.ended[t.read]; {
		case err == nil:
		case !outOfBudget(err):
			return core.HistoryUnreadable, err.Error()
		case code == "":
			code, cause = core.HistoryIncomplete, err.Error()
		}
	}
	return code, cause
}

func (l *looker) pageTask(page int) task {
	return task{read{pageOfRuns, int64(page)}, func(ctx context.Context) (func(), error) {
		runs, more, err := l.reader.runs(ctx, l.file, page)
		return func() {
			l.nextPage = 0
			if l.inquiry.SawPage(runs) && more {
				l.nextPage = page + 1
			}
		}, err
	}}
}

func (l *looker) jobsTask(run core.Run) task {
	return task{read{jobsOfRun, run.ID}, func(ctx context.Context) (func(), error) {
		jobs, err := l.reader.jobs(ctx, run.ID)
		return func() { l.inquiry.SawJobs(run, jobs) }, err
	}}
}

func (l *looker) ownJobsTask() task {
	return task{read{ownJobs, l.ownRun}, func(ctx context.Context) (func(), error) {
		jobs, err := l.reader.jobs(ctx, l.ownRun)
		switch {
		case history.NotFound(err):
			err = nil // No run is asking, as when a person tries check by hand.
		case err == nil && l.inquiry.Lagging(jobs):
			err = errors.New("GitHub does not list the asking run's jobs yet")
		}
		return func() { l.inquiry.SawOwnJobs(jobs) }, err
	}}
}

func (l *looker) missingRunTask(id int64) task {
	return task{read{missingRun, id}, func(ctx context.Context) (func(), error) {
		run, err := l.reader.run(ctx, id)
		if history.NotFound(err) {
			return func() {}, nil // Deleted or expired, which is no fault of GitHub's.
		}
		return func() { l.inquiry.SawRun(run) }, err
	}}
}
