package usecases_test

import (
	"context"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/usecases"
	"duegate/internal/wait"
)

// crowdedStore serves one request at a time, so every wasted try slows all the others.
type crowdedStore struct {
	store.Store
	busy    chan struct{}
	commits atomic.Int32
}

func (s *crowdedStore) serve(ctx context.Context, length time.Duration) error {
	s.busy <- struct{}{}
	time.Sleep(length)
	<-s.busy
	return ctx.Err()
}

func (s *crowdedStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if err := s.serve(ctx, 8*time.Millisecond); err != nil {
		return store.Document{}, err
	}
	return s.Store.Get(ctx, key)
}

func (s *crowdedStore) Commit(ctx context.Context, writes ...store.Write) error {
	s.commits.Add(1)
	if err := s.serve(ctx, 48*time.Millisecond); err != nil {
		return err
	}
	return s.Store.Commit(ctx, writes...)
}

func (s *crowdedStore) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	if err := s.serve(ctx, 24*time.Millisecond); err != nil {
		return func(yield func(store.Document, error) bool) { yield(store.Document{}, err) }
	}
	return s.Store.List(ctx, partition)
}

func TestAskersInManyProcessesSpreadOutOverABusyStore(t *testing.T) {
	t.Run("alone", func(t *testing.T) { askInACrowd(t, 0) })
	t.Run("behind a jam", func(t *testing.T) { askInACrowd(t, 5*time.Second) })
}

func askInACrowd(t *testing.T, jam time.Duration) {
	const askers = 30
	inWorld(t, func(t *testing.T, w *world) {
		db := &crowdedStore{Store: w.db, busy: make(chan struct{}, 1)}
		db.busy <- struct{}{}
		time.AfterFunc(jam, func() { <-db.busy })
		pools := map[string]money.Pool{"llm": {Budget: 1000 * money.Dollar, Window: core.Day, Strict: true}}
		var group sync.WaitGroup
		for i := range askers {
			own := target
			own.Repository.ID, own.Repository.Name = int64(i+1), fmt.Sprint("acme/", i)
			process := &usecases.Set{DB: records.DB{Store: db, Pools: pools, Now: time.Now, Sleep: wait.Sleep}, History: w.github}
			group.Go(func() {
				if answer := w.askThrough(process, own, request.Fields{"pool": "llm", "cost": "10"}); !answer.ShouldRun || answer.Degraded {
					t.Errorf("a due ask got %+v", answer.Only())
				}
			})
		}
		if group.Wait(); db.commits.Load() > 5*askers {
			t.Errorf("%d asks took %d writes", askers, db.commits.Load())
		}
	})
}
