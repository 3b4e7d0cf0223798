package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

// refusedMoney is a stage whose $5 job has just been refused by a budget that is used up.
func refusedMoney(t *testing.T) *stage {
	s := newStage(t)
	s.usePool(hundredADay)
	s.usual.Cost, s.pool.Dollars = 5*money.Dollar, hundredADay.Budget
	s.tickInLine()
	return s
}

// tickInLine is a tick whose admissions are stored in the pool.
func (s *stage) tickInLine() {
	for _, admission := range s.satisfy(s.inquire(s.begin(evidence.Schedule))).Decide().Effects.Admissions {
		*s.pool = admission.ApplyTo(*s.pool)
	}
}

func TestAWaitingJobWhoseCostChangesHasThatMuchSetAside(t *testing.T) {
	s := refusedMoney(t)
	s.usual.Cost = 8 * money.Dollar
	s.tickInLine()
	equal(t, "what the line needs", s.pool.Needed(), 8*money.Dollar)
}

func TestAJobThatARefillServedRejoinsByItsTurnAndNotByItsCron(t *testing.T) {
	s := refusedMoney(t)
	turn := s.now
	s.pool.Dollars, s.pool.Waiting[0].Turn = 0, turn
	s.wait(time.Hour)
	s.tickInLine()
	s.deliver(s.end(s.runs[2], did(s.runs[2], "audit", evidence.Success)))
	s.now, s.pool.Dollars = turn.Add(7*Day+time.Hour), hundredADay.Budget
	s.tickInLine()
	equal(t, "it has waited since", s.pool.Waiting[0].Since, turn.Add(7*Day))
}

func TestAStatusShowsAPlaceInTheLineOnlyForTwoTicks(t *testing.T) {
	s := refusedMoney(t)
	says(t, "was number 1 in the line", s.status("audit", "").Notes...)
	s.wait(3 * time.Hour)
	equal(t, "its place", s.status("audit", "").PoolPlace, nil)
	says(t, "", s.status("audit", "").Notes...)
}

func TestWhichJobsKeepTheirPlaceInAPoolsLine(t *testing.T) {
	type waiter struct {
		*clock
		id money.WaiterID
	}
	for name, c := range map[string]struct {
		change func(*waiter)
		waits  bool
	}{
		"it was refused":                 {func(*waiter) {}, true},
		"the store was too busy":         {func(w *waiter) { w.Cause.Code = Contended }, true},
		"its select's limit was reached": {func(w *waiter) { w.Cause.Code = Deferred }, true},
		"its start was left out":         {func(w *waiter) { w.Starved, w.Cause = w.Cause.At, answerAt{NotDue, 1} }, true},
		"it is no longer due":            {func(w *waiter) { w.Cause.Code = NotDue }, false},
		"it has moved to another pool":   {func(w *waiter) { w.Pool = "gpu" }, false},
		"its clock is gone":              {func(w *waiter) { w.id.Scope = "gone" }, false},
		"its gate is gone":               {func(w *waiter) { w.id.Gate++ }, false},
	} {
		s := refusedMoney(t)
		w := waiter{s.clock(""), s.pool.Waiting[0].WaiterID}
		c.change(&w)
		var want time.Time
		if c.waits {
			want = s.pool.Waiting[0].SureUntil
		}
		equal(t, name, s.w.WaitsUntil("llm", w.id), want)
	}
}

func TestAJobThatFoundTheLineFullIsNotSaidToHaveAPlaceInIt(t *testing.T) {
	s := refusedMoney(t)
	s.clock("").Waits.Place = 0
	says(t, "", s.status("audit", "").Notes...)
}
