package simulation

import (
	"context"
	"errors"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
)

// newPaidStage has a job that costs $10 and is due weekly, on daily ticks.
func newPaidStage(t *testing.T) *stage {
	return newStage(t, request.Fields{"job": "audit", "step": workStep, "interval": "7d", "tick": "1d", "cost": "10"})
}

// newBudgetStage has a daily job with no cost of its own, on a monthly budget.
func newBudgetStage(t *testing.T, dollars money.Amount) *stage {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep, "interval": "1d", "pool": poolName})
	s.service.Pools[poolName] = money.Pool{Budget: dollars * money.Dollar, Window: 30 * day, Monthly: true}
	return s
}

func (s *stage) report(run int64, key string, dollars money.Amount) {
	s.t.Helper()
	caller := core.Caller{Repository: stageTarget.Repository.Name, RunID: run, RunAttempt: 1}
	if _, err := s.service.Books().Spend(s.t.Context(), stageTarget, core.Spend{Caller: caller, Key: key, Dollars: dollars * money.Dollar}); err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) totals() money.Figures {
	s.t.Helper()
	report, err := s.service.Books().Report(s.t.Context(), books.Query{})
	if err != nil {
		s.t.Fatal(err)
	}
	return report.Totals
}

func TestARerunOfATickTakesNoTimeFromTheNext(t *testing.T) {
	s := newPaidStage(t)
	s.expect(1, nil, core.FirstRun)
	s.deliver(s.end(1, shown("audit", success)))
	s.wait(day)
	s.expect(2, nil, core.NotDue)
	s.end(2)
	s.wait(23 * time.Hour)
	s.expect(2, nil, core.NotDue)
	s.end(2)
	s.wait(time.Hour)
	s.expect(3, nil, core.NotDue)
	if saved := s.totals().SavedDollars; saved < 19*money.Dollar || saved > 20*money.Dollar {
		t.Errorf("two skipped days saved %s, want $20 less the ticks' minutes", saved)
	}
}

func TestAMonthWithNoRunOfASelectIsPricedAtItsLimit(t *testing.T) {
	s := newPaidStage(t)
	s.fields["candidates"], s.fields["limit"], s.fields["interval"] = "api,web", "1", "90d"
	for i, scope := range []string{"api", "web"} {
		s.ask(int64(i+1), nil)
		s.deliver(s.end(int64(i+1), shown("audit (scoped: "+scope+")", success)))
	}
	s.wait(35 * day)
	s.expect(3, nil, core.NotDue, core.NotDue)
	if saved := s.totals().SavedDollars; saved < 9*money.Dollar || saved > 10*money.Dollar {
		t.Errorf("one skipped tick saved %s, want the $10 of one candidate, less the tick's minute", saved)
	}
}

func TestARunnerWithNoPriceDoesNotHideWhatTheOthersCost(t *testing.T) {
	s := newBudgetStage(t, 10)
	leg := func(name, label string) evidence.Job {
		j := shown(name, success)
		j.Labels, j.HadRunner, j.CompletedAt = []string{label}, true, s.now.Add(100*time.Minute)
		return j
	}
	s.expect(1, nil, core.FirstRun)
	legs := []evidence.Job{leg("audit (1)", "macos-15"), leg("audit (2)", "own-gpu")}
	s.wait(100 * time.Minute)
	s.deliver(s.end(1, legs...))
	s.wait(day)
	s.expect(2, nil, core.PoolSpent) // It last cost $6.20, and $3.80 is left.
}

func TestALookBooksAGrantedRunThatALaterOneHasOvertaken(t *testing.T) {
	s := newPaidStage(t)
	s.attested = true
	s.expect(1, nil, core.FirstRun)
	s.end(1, shown("audit", success))
	s.wait(time.Hour)
	s.expect(2, request.Fields{"force": true}, core.Bypassed)
	s.deliver(s.end(2, shown("audit", success)))
	s.wait(7 * day)
	s.expect(3, nil, core.Due)
	if spent := s.totals().Dollars; spent != 20*money.Dollar {
		t.Errorf("two runs of $10 cost %s", spent)
	}
}

// noBooks is a store that cannot read the books.
type noBooks struct{ store.Store }

func (s noBooks) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if records.HoldsBook(key) {
		return store.Document{}, errors.New("the store is down")
	}
	return s.Store.Get(ctx, key)
}

func TestALateReportWithTheBooksOutOfReachLowersNoReservation(t *testing.T) {
	s := newBudgetStage(t, 100)
	s.expect(1, nil, core.FirstRun)
	s.report(1, "first leg", 60)
	s.deliver(s.end(1, shown("audit", success)))
	sound := s.service.Store
	s.service.Store = noBooks{sound}
	s.report(1, "second leg", 1)
	s.service.Store = sound
	s.wait(day)
	s.expect(2, nil, core.PoolSpent)
}
