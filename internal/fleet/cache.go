package fleet

import (
	"context"
	"slices"
	"time"

	"duegate/internal/books"
	"duegate/internal/records"
)

const (
	// CacheLife is how old a large fleet's overview may be.
	CacheLife = time.Minute
	// fewClocks are read afresh each time, and kept whole.
	fewClocks = 500
	// mostMended is how many controls since the scan are made up for by reading their repositories again.
	mostMended = 20
)

// Cache keeps of a large fleet's last scan a line for each clock, and a row of figures for each workflow. It is not safe for concurrent use.
type Cache struct {
	whole Snapshot
	// logged is the id of the newest entry of the log that the scan has taken in.
	logged string
	// reused is false if the last overview made the scan.
	reused bool
}

// Scans tells whether a snapshot may have to read the whole store. An overview that does not leaves the cache alone.
func Scans(viewer Actor, selector Selector) bool {
	onlyLog := viewer.Operator && selector.NoClocks && selector.Log != nil && selector.Spend == nil
	return !onlyLog && !selector.OneRepository() && (viewer.Operator || len(viewer.Reach) > mostListed)
}

// Overview is a snapshot for pages that show many repositories. It has lines in place of clocks, and with them what each workflow
// has spent this month. They may be as old as [CacheLife], which its time says. But it has every control that is in the log,
// whichever process made it.
func (s *Service) Overview(ctx context.Context, cache *Cache, viewer Actor, selector Selector) (Snapshot, error) {
	if selector.Brief, selector.asLines = true, true; !selector.NoClocks {
		selector.Spend = &Period{spentOnly: true}
	}
	p, err := selector.compile()
	if err != nil || !Scans(viewer, selector) {
		return s.SnapshotFor(ctx, viewer, selector)
	}
	// The log is read first, so that a control during the scan is mended by the next overview.
	shared, err := s.Snapshot(ctx, Selector{NoClocks: true, Log: &LogPage{Limit: mostMended + 1}})
	if err != nil {
		return Snapshot{}, err
	}
	if err := cache.refresh(ctx, s, shared); err != nil {
		*cache = Cache{}
		return Snapshot{}, err
	}
	g := newGathering(cache.whole.At, viewer, p)
	g.Cached = cache.reused
	for _, line := range cache.whole.Lines {
		if viewer.Sees(line.RepositoryID) && g.admits(line) {
			g.Lines = append(g.Lines, line)
		}
	}
	for _, fault := range cache.whole.Faults {
		g.addFault(fault)
	}
	g.nameFaults()
	g.addShared(shared.Pauses, shared.Pools)
	if p.Spend != nil {
		g.Spend = seenOf(cache.whole.Spend, viewer)
	}
	if p.Log != nil {
		err = s.readLog(ctx, g)
	}
	return g.Snapshot, err
}

func (c *Cache) refresh(ctx context.Context, s *Service, shared Snapshot) (err error) {
	touched := map[int64]bool{}
	for i, entry := range shared.Log {
		if entry.ID == c.logged {
			break
		}
		// The id 0 stands for a change that only a scan can take in.
		touched[entry.RepositoryID], touched[0] = true, touched[0] || entry.RepositoryID == 0 || i == mostMended
	}
	if len(shared.Log) > 0 {
		c.logged = shared.Log[0].ID
	}
	if age := shared.At.Sub(c.whole.At); touched[0] || len(c.whole.Lines) <= fewClocks || age < 0 || age >= CacheLife {
		c.whole, c.reused = Snapshot{}, false // Two at once would double the memory.
		c.whole, err = s.Snapshot(ctx, Selector{Brief: true, asLines: true, Spend: &Period{spentOnly: true}})
		return err
	}
	c.reused = true
	if delete(touched, 0); len(touched) == 0 {
		return nil
	}
	mended, err := s.snapshotOf(ctx, Actor{Operator: true}, touched, picker{Selector: Selector{Brief: true, asLines: true}})
	c.whole.Lines = append(slices.DeleteFunc(c.whole.Lines, func(line *Line) bool { return touched[line.RepositoryID] }), mended.Lines...)
	c.whole.Faults = slices.DeleteFunc(c.whole.Faults, func(fault Fault) bool { return touched[records.RepositoryOf(fault.Key)] })
	for _, fault := range mended.Faults {
		if touched[records.RepositoryOf(fault.Key)] {
			c.whole.Faults = append(c.whole.Faults, fault)
		}
	}
	sortLines(c.whole.Lines)
	return err
}

// seenOf keeps of a report the workflows that the viewer sees, with their totals, whatever the selector.
// They may be the report's own.
func seenOf(whole books.Report, viewer Actor) books.Report {
	seen := books.Report{Month: whole.Month, PricesDate: whole.PricesDate, Workflows: whole.Workflows}
	if hidden := func(w books.WorkflowSpend) bool { return !viewer.Sees(w.RepositoryID) }; slices.ContainsFunc(whole.Workflows, hidden) {
		seen.Workflows = slices.DeleteFunc(slices.Clone(whole.Workflows), hidden)
	}
	for _, workflow := range seen.Workflows {
		seen.Totals = seen.Totals.Plus(workflow.Figures)
	}
	return seen
}
