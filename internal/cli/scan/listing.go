package scan

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/internal/github"
)

const (
	schedule = "schedule"
	// mostPassedOver is how many runs of other events are read before a filtered listing is worth its risk.
	mostPassedOver = 200
)

// listing gathers one repository's ticks.
//
// Only the unfiltered listing is sure to be current, so it comes first, and a quiet repository needs no other. In a busy
// one, where a month may be hundreds of pages of pull requests, the rest is read from GitHub's search index, but only once
// that has shown that it is not behind.
type listing struct {
	*reader
	repository string
	since      time.Time

	ticks map[int64]github.WorkflowRun
	// oldest is the last run read, oldestScheduled the last scheduled one, and passedOver counts the other events'.
	oldest, oldestScheduled evidence.Run
	passedOver              int
}

// ticks returns the finished scheduled runs of the period by workflow file, oldest first, and those read before a fault.
func (r *reader) ticks(ctx context.Context, repository string, since time.Time) (map[string][]evidence.Run, error) {
	l := &listing{reader: r, repository: repository, since: since, ticks: map[int64]github.WorkflowRun{}}
	err := l.read(ctx)
	byFile := map[string][]evidence.Run{}
	for _, tick := range l.ticks {
		byFile[tick.File] = append(byFile[tick.File], tick.Run)
	}
	for _, runs := range byFile {
		slices.SortFunc(runs, func(a, b evidence.Run) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	}
	return byFile, err
}

func (l *listing) pages(ctx context.Context, filter github.RunFilter) iter.Seq2[[]github.WorkflowRun, error] {
	return pages(ctx, l.reader, func(ctx context.Context, page int) ([]github.WorkflowRun, bool, error) {
		return l.GitHub.RepositoryRuns(ctx, l.repository, filter, page)
	})
}

func (l *listing) read(ctx context.Context) error {
	triedIndex := false
	for runs, err := range l.pages(ctx, github.RunFilter{}) {
		if err != nil {
			return err
		}
		if l.take(runs); l.reachedTheStart() {
			break
		}
		if l.passedOver >= mostPassedOver && !triedIndex {
			if triedIndex = true; l.readIndex(ctx) {
				break
			}
		}
	}
	return nil
}

func (l *listing) reachedTheStart() bool {
	return l.oldest.ID != 0 && l.oldest.CreatedAt.Before(l.since)
}

// take keeps ticks by their ids, since a run that begins meanwhile pushes others onto the next page.
func (l *listing) take(runs []github.WorkflowRun) {
	for _, run := range runs {
		if run.CreatedAt = cmp.Or(run.CreatedAt, run.StartedAt); run.CreatedAt.IsZero() {
			continue
		}
		if l.oldest = run.Run; run.Event != schedule {
			l.passedOver++
			continue
		}
		l.oldestScheduled = run.Run
		if run.File != "" && run.Conclusion != "" && !run.CreatedAt.Before(l.since) {
			l.ticks[run.ID] = run
		}
	}
}

// readIndex tells whether the index gave all the ticks that are older than those read. If not, for whatever reason, the
// unfiltered listing goes on.
func (l *listing) readIndex(ctx context.Context) (whole bool) {
	// A scheduled run that was just read must be listed again. With none, a run of another event tests the index.
	witness := cmp.Or(l.oldestScheduled, l.oldest)
	if witness.Event != schedule && !l.indexReaches(ctx, witness) {
		return false
	}
	window := &listing{reader: l.reader, repository: l.repository, since: l.since, ticks: l.ticks}
	current := witness.Event != schedule
	for to := witness.CreatedAt; ; to = window.oldest.CreatedAt {
		listed := 0
		for runs, err := range window.pages(ctx, github.RunFilter{Event: schedule, From: l.since, To: to}) {
			if current = current || reaches(runs, witness); err != nil || !current {
				return false
			}
			listed += len(runs)
			if window.take(runs); window.reachedTheStart() {
				return true
			}
		}
		if cutOff := listed == github.MostFilteredRuns; !cutOff || !window.oldest.CreatedAt.Before(to) {
			return !cutOff
		}
	}
}

func (l *listing) indexReaches(ctx context.Context, witness evidence.Run) bool {
	for runs, err := range l.pages(ctx, github.RunFilter{Event: witness.Event, From: witness.CreatedAt, To: witness.CreatedAt}) {
		return err == nil && reaches(runs, witness)
	}
	return false
}

func reaches(runs []github.WorkflowRun, witness evidence.Run) bool {
	return slices.ContainsFunc(runs, func(run github.WorkflowRun) bool { return !run.CreatedAt.Before(witness.CreatedAt) })
}
