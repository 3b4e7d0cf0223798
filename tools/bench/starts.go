package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"math/rand/v2"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/start"
	port "duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/testkit/past"
	"duegate/internal/usecases"
)

// starts runs on a virtual clock, so its figures do not depend on the machine.
func (b *bench) starts() error {
	return errors.Join(b.startedYear(false), b.startedYear(true), b.startedFleet(1), b.startedFleet(10))
}

// startedYear plays a weekly job that takes 90 minutes, on an hourly start_cron. The timer's event comes at any second of
// its minute, a run waits up to a minute for a runner, and the backstop is up to six hours late.
func (b *bench) startedYear(backstop bool) error {
	const jobLength, startMinute = 90 * time.Minute, 17 * time.Minute
	r, err := rig.Start(rig.Options{Settings: map[string]string{"DUEGATE_STARTS": "true"}})
	if err != nil {
		return err
	}
	defer r.Close()
	fields := rig.Fields{"job": "finder", "step": "Run finder", "interval": "7d", "start_cron": "17 * * * *", "gated_events": "schedule"}
	repo, random, began := r.GitHub.AddRepo("acme/started"), rand.New(rand.NewPCG(1, 2)), r.Clock.Now()
	within := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	ticks, realRuns, latest := 0, 0, time.Duration(0)
	waiting, ending := []*sandbox.Run{repo.Start(sandbox.Spec{})}, map[*sandbox.Run]time.Time{}
	sunday := began.Add(6 * core.Day)
	backstopAt := sunday
	for minute := began; minute.Before(began.Add(365 * core.Day)); minute = minute.Add(time.Minute) {
		r.Clock.Set(minute)
		if backstop && !minute.Before(backstopAt) {
			sunday = sunday.Add(7 * core.Day)
			waiting, backstopAt = append(waiting, repo.Start(sandbox.Spec{})), sunday.Add(within(6*time.Hour))
		}
		for _, run := range waiting {
			decision, askErr := r.Decide(run, fields)
			if ticks++; decision.ShouldRun {
				realRuns, ending[run] = realRuns+1, minute.Add(jobLength)
			} else {
				askErr = errors.Join(askErr, r.Deliver(run.Finish(skipped)))
			}
			err = errors.Join(err, askErr)
		}
		for run, end := range ending {
			if !minute.Before(end) {
				err = errors.Join(err, r.Deliver(run.Finish(audited).Lasted(jobLength)))
				delete(ending, run)
			}
		}
		r.Clock.Advance(within(time.Minute))
		if waiting, err = nil, errors.Join(err, r.Timer()); err != nil {
			return err
		}
		for _, sent := range repo.TakeDispatches() {
			sinceTime := sent.At.Add(-startMinute)
			waiting, latest = append(waiting, sent.Run), max(latest, sinceTime.Sub(sinceTime.Truncate(time.Hour)))
		}
	}
	if realRuns < 52 || realRuns > 53 {
		return fmt.Errorf("a weekly job ran %d times in a year", realRuns)
	}
	each := float64(ticks) / float64(realRuns)
	if backstop {
		fmt.Printf("         with the weekly backstop: %d ticks for %d real runs, %.2f each\n", ticks, realRuns, each)
		return nil
	}
	b.target(each <= 1.1, "a weekly job on an hourly start_cron: %d ticks for %d real runs, %.2f each (at most 1.1)", ticks, realRuns, each)
	b.target(latest <= 90*time.Second, "the latest start was sent %.0f s after its time (at most 90)", latest.Seconds())
	return nil
}

// meteredStore counts round trips as DynamoDB's adapter makes them, a page of 100 to a listing.
type meteredStore struct {
	store.Store
	trips, workflowsRead int
}

func (s *meteredStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if s.trips++; strings.HasPrefix(key.Partition, "repository/") {
		s.workflowsRead++
	}
	return s.Store.Get(ctx, key)
}

func (s *meteredStore) Commit(ctx context.Context, writes ...store.Write) error {
	s.trips++
	return s.Store.Commit(ctx, writes...)
}

func (s *meteredStore) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	return func(yield func(store.Document, error) bool) {
		s.trips++
		listed := 0
		for doc, err := range s.Store.List(ctx, partition) {
			if listed++; listed > 100 && listed%100 == 1 {
				s.trips++
			}
			if strings.HasPrefix(doc.Key.Partition, "repository/") {
				s.workflowsRead++
			}
			if !yield(doc, err) {
				return
			}
		}
	}
}

// dispatchLog accepts every dispatch at once.
type dispatchLog struct {
	clock   *rig.Clock
	byOwner map[int64][]time.Time
	started map[int64]bool
}

func (*dispatchLog) HasApp(context.Context) bool { return true }

func (*dispatchLog) App(context.Context) (port.App, error) {
	return port.App{Bot: sandbox.Bot, MayStart: true}, nil
}

func (d *dispatchLog) Dispatch(_ context.Context, repo port.Repository, _, _ string) (int64, error) {
	d.byOwner[repo.OwnerID], d.started[repo.ID] = append(d.byOwner[repo.OwnerID], d.clock.Now()), true
	return 0, nil
}

// startedFleet has a tenth of 10,000 repositories fall due at 03:00, and the rest at noon.
func (b *bench) startedFleet(installations int64) error {
	const repositories, due = 10_000, 1000
	ctx, quiet, clock, db := context.Background(), slog.New(slog.DiscardHandler), &rig.Clock{}, &meteredStore{Store: memory.New()}
	sent := &dispatchLog{clock, map[int64][]time.Time{}, map[int64]bool{}}
	service := &usecases.Set{DB: records.DB{Store: db, Serial: true, Now: clock.Now}, History: &past.History{}, Dispatcher: sent}
	service.Sleep = func(_ context.Context, d time.Duration) error {
		clock.Advance(d)
		return nil
	}
	dueAt := time.Date(2026, time.March, 2, 3, 0, 0, 0, time.UTC)
	clock.Set(dueAt.Add(-time.Hour))
	for id := int64(1); id <= repositories; id++ {
		fields := request.Fields{"job": "finder", "interval": "0", "start_cron": "0 12 * * *"}
		if id <= due {
			fields["start_cron"] = "0 3 * * *"
		}
		repo := port.Repository{ID: id, OwnerID: 1 + id%installations, Name: fmt.Sprint("acme/", id)}
		ask, err := request.Decide(fields, core.Caller{Repository: repo.Name, RunID: id, Event: "schedule", Branch: "main", Attested: true})
		if err == nil {
			_, err = service.Gate().Decide(ctx, records.Target{Repository: repo, File: sandbox.DefaultFile}, ask)
		}
		if err != nil {
			return err
		}
	}
	for minute := -1; minute < 15; minute++ {
		clock.Set(dueAt.Add(time.Duration(minute)*time.Minute + 5*time.Second))
		db.trips, db.workflowsRead = 0, 0
		if round, err := service.Timer().Run(ctx, quiet); err != nil || round.Faults > 0 {
			return errors.Join(err, fmt.Errorf("the timer had %d faults", round.Faults))
		}
		if minute < 0 && installations == 1 {
			b.target(db.trips <= 3 && db.workflowsRead == 0, "%d repositories, nothing due: %d round trips (at most 3), and %d workflows read",
				repositories, db.trips, db.workflowsRead)
		}
	}
	dispatches, busiest, last := 0, 0, time.Duration(0)
	for _, times := range sent.byOwner {
		first := 0
		for i, at := range times {
			for at.Sub(times[first]) >= time.Minute {
				first++
			}
			dispatches, busiest, last = dispatches+1, max(busiest, i-first+1), max(last, at.Sub(dueAt))
		}
	}
	b.target(dispatches == due && len(sent.started) == due && busiest <= start.MostAMinute,
		"%d due at once, %d to an installation: %d dispatches to %d workflows, the last after %s, at most %d a minute (at most 100)",
		due, due/installations, dispatches, len(sent.started), last, busiest)
	return nil
}
