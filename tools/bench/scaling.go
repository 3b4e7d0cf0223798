package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"os/exec"
	"sync/atomic"
	"time"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/store/sqlite"
)

// mostGrowth is how much longer ten times the work may take.
const mostGrowth = 12

type countingStore struct {
	store.Store
	trips atomic.Int64
}

func (s *countingStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	s.trips.Add(1)
	return s.Store.Get(ctx, key)
}

func (s *countingStore) Commit(ctx context.Context, writes ...store.Write) error {
	s.trips.Add(1)
	return s.Store.Commit(ctx, writes...)
}

func (s *countingStore) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	s.trips.Add(1)
	return s.Store.List(ctx, partition)
}

// cachedSkip counts what each of a day's hourly ticks costs, once the record is full size.
func (b *bench) cachedSkip() error {
	counted := &countingStore{Store: memory.New()}
	s, err := newSteady(counted)
	if err != nil {
		return err
	}
	defer s.Close()
	s.repo.TakeCalls()
	var mostTrips int64
	for range 24 {
		s.Clock.Advance(time.Hour)
		run := s.repo.Start(sandbox.Spec{})
		counted.trips.Store(0)
		if decision, err := s.Decide(run, weekly); err != nil || decision.Code != core.NotDue {
			return errors.Join(err, fmt.Errorf("not a skip: %+v", decision))
		}
		mostTrips = max(mostTrips, counted.trips.Load())
		if err := s.Deliver(finish(run, false)); err != nil {
			return err
		}
	}
	calls := len(s.repo.TakeCalls())
	b.target(calls == 0 && mostTrips <= 2, "a cached skip: %d calls, %d store round trips (targets 0 and 2)", calls, mostTrips)
	return nil
}

func (b *bench) selectScaling() error {
	db, err := sqlite.Open(b.database("select"))
	if err != nil {
		return err
	}
	defer db.Close()
	counted := &countingStore{Store: db}
	r, err := rig.Start(rig.Options{Store: counted})
	if err != nil {
		return err
	}
	defer r.Close()
	var took []samples
	for _, size := range []int{100, 1000} {
		repo, scopes := r.GitHub.AddRepo(fmt.Sprint("acme/mono-", size)), make([]string, size)
		for i := range scopes {
			scopes[i] = fmt.Sprint("services/part-", i)
		}
		fields := rig.Fields{"candidates": scopes, "limit": size}
		maps.Copy(fields, weekly)
		// Twenty weeks fill each clock's history.
		for range 20 {
			r.Clock.Advance(7 * core.Day)
			run := repo.Start(sandbox.Spec{SHA: randomCommit()})
			_, err := r.Select(run, fields)
			if err := errors.Join(err, r.Deliver(run.Finish(audited))); err != nil {
				return err
			}
		}
		body, _ := json.Marshal(fields)
		token := repo.Start(sandbox.Spec{}).Token()
		repo.TakeCalls()
		counted.trips.Store(0)
		s, err := repeat(101, func() error {
			reply, err := r.Send(http.MethodPost, "/v1/select", token, body)
			if err == nil && bytes.Count(reply.Body, []byte(`"code":"not_due"`)) != size {
				err = fmt.Errorf("not all cached: %.200s", reply.Body)
			}
			return err
		})
		if err != nil {
			return err
		}
		calls, trips := len(repo.TakeCalls()), float64(counted.trips.Load())/float64(len(s))
		b.target(calls == 0 && trips <= 2, "a cached select of %d: %s, %d calls, %.0f store round trips (targets 0 and 2)", size, ms(s.median()), calls, trips)
		took = append(took, s)
	}
	b.growth("select", took)
	return nil
}

func (b *bench) growth(what string, took []samples) {
	times := ratio(took[1].median(), took[0].median())
	b.target(times <= mostGrowth, "%s of ten times as many takes %.1f times as long (target %d)", what, times, mostGrowth)
}

func (b *bench) status(database string) ([]byte, error) {
	command := exec.Command(b.duegate, "status", "--json")
	command.Env = environment(map[string]string{"DUEGATE_DB": database})
	return command.Output()
}

func (b *bench) fleetScaling() error {
	s, err := newSteady(nil)
	if err != nil {
		return err
	}
	defer s.Close()
	statuses, sweeps := make([]samples, 2), make([]samples, 2)
	for i, size := range []int{1000, 10_000} {
		database := b.database(fmt.Sprint("fleet-", size))
		if _, err := s.replicate(database, size); err != nil {
			return err
		}
		if statuses[i], err = repeat(7, func() error {
			out, err := b.status(database)
			if err == nil && bytes.Count(out, []byte(`"last_code"`)) != size {
				err = errors.New("status left clocks out")
			}
			return err
		}); err != nil {
			return err
		}
		peak := 0.0
		for range 7 {
			server, err := b.serve(s.GitHub, database)
			if err != nil {
				return err
			}
			mb, err := server.peakMB()
			if server.stop(); err != nil || server.swept != size {
				return errors.Join(err, fmt.Errorf("the sweep counted %d of %d", server.swept, size))
			}
			sweeps[i], peak = append(sweeps[i], server.sweep), max(peak, mb)
		}
		b.target(peak < memoryCapMB, "%d repositories: status %s; the sweep %s, peaking at %.0f MB (target %d)",
			size, ms(statuses[i].median()), ms(sweeps[i].median()), peak, memoryCapMB)
	}
	b.growth("status", statuses)
	b.growth("the sweep", sweeps)
	return nil
}
