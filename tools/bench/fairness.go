package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	port "duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store/memory"
	"duegate/internal/testkit/past"
	"duegate/internal/usecases"
)

const (
	sharers      = 200
	sharedBudget = 1000 * money.Dollar
	// sharerLength ends each job before the next one's tick. With its gate's cost of $8, a run costs sharerCost.
	sharerLength = 5 * time.Minute
	sharerCost   = 8*money.Dollar + 3*money.Cent
)

// sharing is a fleet on one budget. It keeps its own count of what ran.
type sharing struct {
	service   *usecases.Set
	clock     *rig.Clock
	db        *meteredStore
	histories [sharers]past.History
	lastRun   int64
	runs      [sharers]int
	spent     map[money.Month]money.Amount
	// skipTrips is the most round trips that a cached skip took.
	skips, skipTrips int
}

// fairness gives weekly jobs a seventh of what they would spend, for a year on a virtual clock. Their daily crons are
// spread over the day, so first come, first served would starve the late ones.
func (b *bench) fairness() error {
	s := &sharing{clock: &rig.Clock{}, db: &meteredStore{Store: memory.New()}, spent: map[money.Month]money.Amount{}}
	pools := map[string]money.Pool{"llm": {Budget: sharedBudget, Window: 30 * core.Day, Monthly: true, Strict: true}}
	s.service = &usecases.Set{DB: records.DB{Store: s.db, Pools: pools, Serial: true, Now: s.clock.Now, Sleep: s.clock.Sleep}}
	random, began := rand.New(rand.NewPCG(1, 2)), time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	for day := began; day.Year() == began.Year(); day = day.Add(core.Day) {
		for job := range sharers {
			s.clock.Set(day.Add(time.Duration(job)*7*time.Minute + time.Duration(random.Int64N(int64(time.Minute)))))
			if err := s.tick(job); err != nil {
				return err
			}
		}
	}
	months := slices.Collect(maps.Values(s.spent))
	if len(months) != 12 || slices.Min(months) < sharedBudget-2*sharerCost {
		return fmt.Errorf("jobs were refused though there was room: the months spent %v", s.spent)
	}
	fewest, most := slices.Min(s.runs[:]), slices.Max(s.runs[:])
	b.target(most-fewest <= 1, "%d weekly $8 jobs on %s a month: each ran %d to %d times in a year (at most 1 apart)", sharers, sharedBudget, fewest, most)
	b.target(slices.Max(months) <= sharedBudget, "the months spent %s to %s (at most the budget)", slices.Min(months), slices.Max(months))
	b.target(s.skips > 0 && s.skipTrips <= 2, "%d cached skips in that pool took at most %d round trips each (target 2)", s.skips, s.skipTrips)
	return nil
}

// tick plays one run of a job, from its ask to its webhook.
func (s *sharing) tick(job int) error {
	ctx, history, now := context.Background(), &s.histories[job], s.clock.Now()
	s.lastRun++
	s.service.History, s.db.trips = history, 0
	target := records.Target{Repository: port.Repository{ID: int64(job + 1), OwnerID: 1, Name: fmt.Sprint("acme/", job)}, File: sandbox.DefaultFile}
	run := evidence.Run{ID: s.lastRun, Attempt: 1, Event: "schedule", Branch: "main", Status: "in_progress", CreatedAt: now, StartedAt: now}
	history.Put(run)
	ask, err := request.Decide(request.Fields{"job": "finder", "interval": "7d", "pool": "llm", "cost": "8"},
		core.Caller{Repository: target.Repository.Name, RunID: run.ID, RunAttempt: 1, Event: run.Event, Branch: run.Branch, Attested: true})
	if err != nil {
		return err
	}
	answer, err := s.service.Gate().Decide(ctx, target, ask)
	if err != nil || answer.Degraded {
		return errors.Join(err, fmt.Errorf("job %d at %s was warned %q", job, now, answer.Warnings))
	}
	work := evidence.Job{Name: "finder", Attempt: 1, Status: "completed", Conclusion: "skipped", Labels: []string{"ubuntu-latest"}, StartedAt: now, CompletedAt: now}
	if d := answer.Only(); d.ShouldRun {
		s.runs[job]++
		s.spent[money.MonthOf(now)] += sharerCost
		work.Conclusion, work.HadRunner, work.CompletedAt = "success", true, now.Add(sharerLength)
	} else if d.Code == core.NotDue && answer.Calls == 0 {
		s.skips, s.skipTrips = s.skips+1, max(s.skipTrips, s.db.trips)
	}
	s.clock.Set(work.CompletedAt)
	run.Status, run.Conclusion = "completed", "success"
	history.Put(run, work)
	_, err = s.service.Gate().Record(ctx, target, run)
	return err
}
