package storetest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"duegate/internal/store"
)

const (
	racers = 8
	rounds = 5
)

// race starts the racers together, and returns those that succeeded. The others must have met a conflict.
func (s subject) race(run func(racer int) error) (winners []int) {
	s.Helper()
	var errs [racers]error
	var group sync.WaitGroup
	start := make(chan struct{})
	for racer := range racers {
		group.Go(func() {
			<-start
			errs[racer] = run(racer)
		})
	}
	close(start)
	group.Wait()
	for racer, err := range errs {
		if err == nil {
			winners = append(winners, racer)
		} else if !errors.Is(err, store.ErrConflict) {
			s.Fatalf("racer %d: %v", racer, err)
		}
	}
	return winners
}

// oneWinner races to create a document in its first round, and to replace it in the others.
func oneWinner(s subject) {
	for range rounds {
		read := s.get(key("a"))
		read.Format = 1
		winners := s.race(func(racer int) error { return s.store.Commit(s.Context(), replace(read, fmt.Sprint(racer))) })
		if len(winners) != 1 {
			s.Fatalf("racers %v won, want exactly one", winners)
		}
		s.wantBody(read.Key, fmt.Sprint(winners[0]))
	}
}

func noLostUpdates(s subject) {
	s.commit(fresh(key("tally"), ""))
	s.race(func(int) error {
		for {
			read, err := s.store.Get(s.Context(), key("tally"))
			if err == nil {
				err = s.store.Commit(s.Context(), replace(read, string(read.Body)+"|"))
			}
			if !errors.Is(err, store.ErrConflict) {
				return err
			}
		}
	})
	s.wantBody(key("tally"), strings.Repeat("|", racers))
}

// lastOfAPool has each racer write a grant of its own together with one shared document.
func lastOfAPool(s subject) {
	s.commit(fresh(key("pool"), ""))
	for round := range rounds {
		pool := s.get(key("pool"))
		grants := numbered(fmt.Sprint("round#", round), racers)
		winners := s.race(func(racer int) error {
			writes := []store.Write{grants[racer], replace(pool, fmt.Sprint(racer))}
			if racer%2 == 0 {
				slices.Reverse(writes)
			}
			return s.store.Commit(s.Context(), writes...)
		})
		if len(winners) != 1 {
			s.Fatalf("racers %v won, want exactly one", winners)
		}
		won := grants[winners[0]].Key
		s.wantBody(pool.Key, fmt.Sprint(winners[0]))
		if stored := s.list(won.Partition); len(stored) != 1 || stored[0].Key != won {
			s.Errorf("the grants are %+v, want only %v", stored, won)
		}
	}
}
