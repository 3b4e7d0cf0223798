// Package scan estimates what an owner's scheduled workflows cost, and what a gate would save. It only reads.
//
// A tick is a finished scheduled run in the period. A sample is a tick whose jobs were read; it stands for the ticks that
// lasted about as long. A replay asks the real rules about each tick, under one policy, and adds up those refused.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/github"
)

// Scanner reads GitHub with a plain token.
type Scanner struct {
	GitHub *github.Client
	Prices money.Prices
	Now    func() time.Time
	Sleep  func(context.Context, time.Duration) error
	// Progress, if set, is told of each step, never by two goroutines at once.
	Progress func(Progress)
}

// Query says what to scan.
type Query struct {
	// Owners are organisations or people, all of whose repositories are scanned.
	Owners       []string
	Repositories []string
	Since        time.Time
}

// Progress is how far a scan has come.
type Progress struct {
	Read, Repositories, Calls int
	// WaitsUntil is the end of the rate limit that is being waited out, or zero.
	WaitsUntil time.Time
}

// survey is one scan under way.
type survey struct {
	*reader
	since time.Time

	mu     sync.Mutex
	report Report
}

// Scan reads all that it can, and names the rest in the report. It fails only if it is interrupted.
func (s Scanner) Scan(ctx context.Context, query Query) (Report, error) {
	run := &survey{reader: newReader(s), since: query.Since, report: newReport(query.Since, s.Now())}
	repositories := run.repositories(ctx, query)
	run.advance(func(p *Progress) { p.Repositories = len(repositories) })
	each(repositories, func(repository github.Repository) {
		if ctx.Err() == nil {
			run.scanRepository(ctx, repository)
			run.advance(func(p *Progress) { p.Read++ })
		}
	})
	run.report.Repositories = len(repositories)
	run.report.finish()
	return run.report, ctx.Err()
}

// each works on a few items at a time, which bounds how many repositories' runs are in memory.
func each[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for _, item := range items {
		group.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = group.Wait() // No work fails.
}

func (s *survey) note(change func(*Report)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.report)
}

func (s *survey) scanRepository(ctx context.Context, repository github.Repository) {
	ticks, err := s.ticks(ctx, repository.Name, s.since)
	if err != nil {
		s.unread(repository.Name, "its runs", err)
		if len(ticks) == 0 {
			return
		}
	}
	states, err := s.workflowStates(ctx, repository.Name)
	if err != nil {
		s.unread(repository.Name, "its workflows", err)
	}
	for file, state := range states {
		if state == stateInactive {
			s.note(func(r *Report) { r.Disabled = append(r.Disabled, Place{repository.Name, file}) })
		}
	}
	each(slices.Collect(maps.Keys(ticks)), func(file string) {
		workflow, measured := s.measure(ctx, repository, file, ticks[file])
		if !measured {
			return
		}
		if states != nil {
			workflow.State = cmp.Or(states[file], stateDeleted)
		}
		s.note(func(r *Report) { r.Workflows = append(r.Workflows, workflow) })
	})
}

func (s *survey) workflowStates(ctx context.Context, repository string) (map[string]string, error) {
	states := map[string]string{}
	for workflows, err := range pages(ctx, s.reader, func(ctx context.Context, page int) ([]github.Workflow, bool, error) {
		return s.GitHub.Workflows(ctx, repository, page)
	}) {
		if err != nil {
			return nil, err
		}
		for _, workflow := range workflows {
			states[workflow.File] = cmp.Or(workflow.State, stateActive)
		}
	}
	return states, nil
}

// measure gives no figures for a workflow of which no run's jobs could be read: its cost is unknown, not nothing.
func (s *survey) measure(ctx context.Context, repository github.Repository, file string, runs []evidence.Run) (w Workflow, measured bool) {
	ticks, err := estimate(runs, func(run evidence.Run) (sample, error) {
		jobs, err := s.jobs(ctx, repository.Name, run.ID)
		return sampleOf(run, jobs, s.Prices, repository.Public), err
	})
	if err != nil {
		s.unread(repository.Name, "the jobs of "+file, err)
	}
	if ticks == nil {
		return w, false
	}
	w = Workflow{Place: Place{repository.Name, file}, Public: repository.Public, State: stateUnknown}
	w.count(ticks)
	asking := s.Prices.Job([]string{money.SlimLabel}, time.Minute, repository.Public)
	refused := make([]money.Cost, len(policies))
	var replays errgroup.Group
	for i, policy := range policies {
		replays.Go(func() (err error) {
			refused[i], err = replay(ctx, ticks, policy)
			return err
		})
	}
	if err := replays.Wait(); err != nil {
		s.unread(repository.Name, "the history of "+file, fmt.Errorf("the replay failed: %w", err))
		return w, false
	}
	for i, policy := range policies {
		w.save(policy, refused[i], asking)
	}
	return w, true
}
