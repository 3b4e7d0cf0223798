package simulation

import (
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/request"
)

// newPaidStage has a job that costs $10 and is due weekly, on daily ticks.
func newPaidStage(t *testing.T) *stage {
	return newStage(t, request.Fields{"job": "audit", "step": workStep, "interval": "7d", "tick": "1d", "cost": "10"})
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
	s := newStage(t, request.Fields{"job": "audit", "step": workStep, "interval": "1d", "pool": poolName})
	s.service.Pools[poolName] = money.Pool{Budget: 10 * money.Dollar, Window: 30 * day, Monthly: true}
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
