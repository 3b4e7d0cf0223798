package usecases_test

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
)

// fleetStore notes the size of the last commit, and can let something happen after the first document of a listing.
type fleetStore struct {
	store.Store
	lastWrites int
	midway     func()
}

func (s *fleetStore) Commit(ctx context.Context, writes ...store.Write) error {
	s.lastWrites = len(writes)
	return s.Store.Commit(ctx, writes...)
}

func (s *fleetStore) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	midway := s.midway
	if s.midway = nil; midway == nil {
		return s.Store.List(ctx, partition)
	}
	return func(yield func(store.Document, error) bool) {
		var first store.Document
		for doc, err := range s.Store.List(ctx, partition) {
			first = must(doc, err)
			break
		}
		midway()
		yield(first, nil)
		for doc, err := range s.Store.List(ctx, partition) {
			if doc.Key.Name > first.Key.Name {
				yield(doc, err)
			}
		}
	}
}

func (w *world) withBudget(budget money.Amount) *fleetStore {
	db := &fleetStore{Store: w.db}
	w.Store, w.Pools = db, map[string]money.Pool{"llm": {Budget: budget, Window: 30 * core.Day, Monthly: true, Strict: true}}
	return db
}

// runLegs lets a new repository reserve a dollar, and report one for each of its legs.
func (w *world) runLegs(legs int) core.Code {
	id := w.lastRun.Load()
	own := records.Target{Repository: history.Repository{ID: id, Name: fmt.Sprint("acme/r", id)}, File: "audit.yml"}
	code := w.askOf(own, request.Fields{"pool": "llm", "cost": "1"}).Only().Code
	for leg := range legs {
		caller := core.Caller{Repository: own.Repository.Name, RunID: id + 1, Event: "schedule", Branch: "main"}
		must(w.Books().Spend(w.t.Context(), own, core.Spend{Caller: caller, Key: fmt.Sprint(leg), Dollars: money.Dollar}))
	}
	return code
}

// wantUsed also counts the documents beside the pool.
func (w *world) wantUsed(month money.Month, dollars money.Amount) (pile int) {
	w.t.Helper()
	if got := must(w.PoolsIn(w.t.Context(), month))[0].Dollars; got != dollars*money.Dollar {
		w.t.Errorf("%s has %s used, want $%d", month, got, dollars)
	}
	for _, doc := range w.documents() {
		if strings.HasPrefix(doc.Key.Name, "use/") {
			pile++
		}
	}
	return pile
}

func TestAnAskAfterManyReportsIsASmallCommitAndEachCountsOnceInItsMonth(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		db, month := w.withBudget(1000*money.Dollar), money.MonthOf(time.Now())
		w.runLegs(100)
		time.Sleep(time.Until(month.End().Add(time.Hour)))
		if w.runLegs(0); db.lastWrites > 8 {
			t.Errorf("the ask made %d writes", db.lastWrites)
		}
		w.wantUsed(month, 100)
		w.runLegs(50)
		w.runLegs(0)
		w.wantUsed(month+1, 52)
		must(0, w.TendPools(t.Context()))
		if pile := w.wantUsed(month+1, 52); pile > 0 {
			t.Errorf("the sweep left %d documents", pile)
		}
	})
}

func TestAskersKeepThePileOfReportsSmallWithNoSweep(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.withBudget(1000 * money.Dollar)
		for range 150 {
			w.runLegs(5)
		}
		if pile := w.wantUsed(money.MonthOf(time.Now()), 750); pile > 100 {
			t.Errorf("%d documents have piled up", pile)
		}
	})
}

func TestAFoldInTheMiddleOfAnAskersListingLosesAndRepeatsNothing(t *testing.T) {
	for _, first := range []string{"the pool", "the pauses"} {
		inWorld(t, func(t *testing.T, w *world) {
			db := w.withBudget(1000 * money.Dollar)
			w.Serial = true // The others are as if in another process, and so wait for no turn.
			if w.runLegs(0); first == "the pauses" {
				must(0, w.Fleet().Pause(t.Context(), core.Pause{Repository: "acme/other"}))
			}
			db.midway = func() {
				w.runLegs(10)
				w.runLegs(0)
			}
			if code := w.runLegs(0); code != core.FirstRun {
				t.Errorf("after %s: got %s", first, code)
			}
			w.wantUsed(money.MonthOf(time.Now()), 13)
		})
	}
}
