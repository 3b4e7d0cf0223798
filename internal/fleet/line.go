package fleet

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"duegate/core"
	"duegate/internal/records"
)

// Line is as much of a clock as it takes to find, count and sort it: about a tenth of its status.
type Line struct {
	Clock
	Pool string
	// Worst is the health that it is shown as first.
	Health, UnderlyingHealth, Worst                            core.Health
	IntervalDays                                               float64
	AskedAt, RanAt, FailedAt, ExpectedAt, LateSince, RefusedAt Second
	// PoolPlace is zero unless it waits in its pool's line.
	PoolPlace int
	// Shared is true if its workflow has other clocks.
	Shared bool
	// Status is nil in a large fleet's overview, until [Service.Open] reads it.
	Status *core.Status
}

// Second is a time in a third of the room. Zero is none.
type Second int64

func secondOf(t time.Time) Second {
	if t.IsZero() {
		return 0
	}
	return Second(t.Unix())
}

func lineOf(clock core.Status, shared bool) Line {
	return Line{
		Clock: ClockOf(clock), Pool: clock.Pool, Shared: shared, IntervalDays: clock.EffectiveIntervalDays,
		Health: clock.Health, UnderlyingHealth: clock.UnderlyingHealth, Worst: worstOf(clock),
		AskedAt: secondOf(orZero(clock.LastAskedAt)), RanAt: secondOf(orZero(clock.LastRunAt)), FailedAt: secondOf(orZero(clock.LastFailedAt)),
		ExpectedAt: secondOf(clock.Outlook.ExpectedAt), LateSince: secondOf(clock.Outlook.LateSince), RefusedAt: secondOf(clock.RefusedAt),
		PoolPlace: orZero(clock.PoolPlace),
	}
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// ShownAs is [ShownAs] of its clock.
func (l *Line) ShownAs() []core.Health { return shownAs(l.Worst, l.Health) }

// Rank is [Rank] of its clock.
func (l *Line) Rank() int { return slices.Index(shown, l.Worst) }

func sortLines(lines []*Line) {
	slices.SortFunc(lines, func(a, b *Line) int {
		if worse := a.Rank() - b.Rank(); worse != 0 {
			return worse
		}
		return compareNames(a.Clock, b.Clock)
	})
}

// Outline has a line for each of the snapshot's clocks, worst first. The caller may reorder it.
func (s Snapshot) Outline() []*Line {
	lines, clocks := slices.Clone(s.Lines), map[Workflow]int{}
	for _, clock := range s.Clocks {
		clocks[WorkflowOf(clock)]++
	}
	for i, clock := range s.Clocks {
		line := lineOf(clock, clocks[WorkflowOf(clock)] > 1)
		line.Status, lines = &s.Clocks[i], append(lines, &line)
	}
	return lines
}

// Open returns the lines with their statuses. It reads those that are missing as they are now, and leaves out a clock that has gone.
func (s *Service) Open(ctx context.Context, lines []*Line) ([]*Line, error) {
	opened, unread := make([]*Line, len(lines)), map[int64][]*Line{}
	for i, line := range lines {
		if opened[i] = new(*line); line.Status == nil {
			unread[line.RepositoryID] = append(unread[line.RepositoryID], opened[i])
		}
	}
	if len(unread) == 0 {
		return opened, nil
	}
	pauses, _, err := s.openPauses(ctx)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers())
	for id, wanted := range unread {
		group.Go(func() error {
			reports, err := s.ReportOnRepository(ctx, id, pauses)
			for _, report := range reports {
				fillIn(wanted, report)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(opened, func(line *Line) bool { return line.Status == nil }), nil
}

func fillIn(lines []*Line, report records.Report) {
	for _, line := range lines {
		if i := slices.IndexFunc(report.Clocks, func(clock core.Status) bool { return clock.Workflow == line.File && clock.Same(line.ClockID) }); i >= 0 {
			line.Status = new(report.Clocks[i])
		}
	}
}
