package fleet

import (
	"context"
	"slices"
	"time"

	"duegate/core"
	"duegate/internal/books"
	"duegate/internal/records"
)

const (
	// CacheLife is how old a large fleet's overview may be.
	CacheLife = time.Minute
	// fewClocks are read afresh each time.
	fewClocks = 500
	// mostMended is how many controls since the scan are made up for by reading their repositories again.
	mostMended = 20
)

// Cache keeps the last scan of a large fleet. It is not safe for concurrent use.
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

// Overview is a brief snapshot with what each workflow has spent this month, for pages that show many repositories. Its clocks may be
// as old as [CacheLife], which its time says. But it has every control that is in the log, whichever process made it.
func (s *Service) Overview(ctx context.Context, cache *Cache, viewer Actor, selector Selector) (Snapshot, error) {
	selector.Brief, selector.Spend = true, &Period{}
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
	for _, clock := range cache.whole.Clocks {
		if viewer.Sees(clock.RepositoryID) {
			g.addClock(clock)
		}
	}
	for _, fault := range cache.whole.Faults {
		g.addFault(fault)
	}
	g.addShared(shared.Pauses, shared.Pools)
	g.Spend = seenOf(cache.whole.Spend, viewer)
	return g.Snapshot, nil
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
	if age := shared.At.Sub(c.whole.At); touched[0] || len(c.whole.Clocks) <= fewClocks || age < 0 || age >= CacheLife {
		c.whole, c.reused = Snapshot{}, false // Two at once would double the memory.
		c.whole, err = s.Snapshot(ctx, Selector{Brief: true, Spend: &Period{spentOnly: true}})
		return err
	}
	c.reused = true
	if delete(touched, 0); len(touched) == 0 {
		return nil
	}
	mended, err := s.snapshotOf(ctx, Actor{Operator: true}, touched, picker{Selector: Selector{Brief: true}})
	c.whole.Clocks = append(slices.DeleteFunc(c.whole.Clocks, func(clock core.Status) bool { return touched[clock.RepositoryID] }), mended.Clocks...)
	c.whole.Faults = slices.DeleteFunc(c.whole.Faults, func(fault Fault) bool { return touched[records.RepositoryOf(fault.Key)] })
	for _, fault := range mended.Faults {
		if touched[records.RepositoryOf(fault.Key)] {
			c.whole.Faults = append(c.whole.Faults, fault)
		}
	}
	SortClocks(c.whole.Clocks)
	return err
}

// seenOf keeps of a report the workflows that the viewer sees, with their totals.
func seenOf(whole books.Report, viewer Actor) books.Report {
	seen := books.Report{Month: whole.Month, PricesDate: whole.PricesDate}
	for _, workflow := range whole.Workflows {
		if viewer.Sees(workflow.RepositoryID) {
			seen.Workflows, seen.Totals = append(seen.Workflows, workflow), seen.Totals.Plus(workflow.Figures)
		}
	}
	return seen
}
