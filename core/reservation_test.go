package core

import (
	"testing"

	"duegate/core/evidence"
	"duegate/core/money"
)

var hundredADay = money.Pool{Budget: 100 * money.Dollar, Window: Day}

// didOnGPU is a job whose runner has no price.
func didOnGPU(run evidence.Run, name string) evidence.Job {
	job := did(run, name, evidence.Success)
	job.Labels = []string{"gpu"}
	return job
}

func TestWhatAJobWithNoCostReserves(t *testing.T) {
	const dollar = money.Dollar
	priced := runnerCost{At: 1, Run: 7, Dollars: dollar}
	for name, c := range map[string]struct {
		clock clock
		want  money.Amount
	}{
		"nothing is known":                {clock{}, 10 * dollar},
		"its runners are":                 {clock{LastRunner: priced}, dollar},
		"one of them has no price":        {clock{LastRunner: runnerCost{At: 1, Run: 7, Dollars: dollar, Unpriced: "gpu"}}, 10 * dollar},
		"only its report is known":        {clock{LastOutside: outsideCost{7, 3 * dollar}}, 3 * dollar},
		"its last run reported":           {clock{LastRunner: priced, LastOutside: outsideCost{7, 3 * dollar}}, 4 * dollar},
		"only an earlier run has done so": {clock{LastRunner: priced, LastOutside: outsideCost{6, 3 * dollar}}, dollar},
	} {
		equal(t, name, c.clock.reservation(0, hundredADay.Budget), c.want)
	}
}

func TestTheRunnersThatAreReservedAreThoseOfTheNewestCountedRunInFull(t *testing.T) {
	s := gated(t)
	s.countsOnlyTheCron()
	s.tick()
	legs := func(run evidence.Run, names ...string) evidence.Run {
		var jobs []evidence.Job
		for _, name := range names {
			jobs = append(jobs, did(run, name, evidence.Success))
		}
		return s.end(run, jobs...)
	}
	older := legs(s.begin(evidence.Schedule), "audit (a)", "audit (b)", "audit (c)")
	newest := s.begin(evidence.Schedule)
	half := s.w.Observe(newest, []evidence.Job{did(newest, "audit (a)", evidence.Success)})
	s.w.Apply(half, s.now)
	s.deliver(legs(newest, "audit (a)", "audit (b)"))
	equal(t, "once it has ended", s.clock("").LastRunner.Dollars, 2*tenMinutes)

	s.w.Apply(half, s.now)
	s.deliver(older)
	s.deliver(legs(s.begin("push"), "audit (a)"))
	equal(t, "after a stale view, an older run and a push", s.clock("").LastRunner.Dollars, 2*tenMinutes)
}

func TestARunnerWithNoPriceIsNamedUntilItHasOneOrIsNoLongerUsed(t *testing.T) {
	prices, err := money.ParsePrices("gpu=0.05")
	equal(t, "the error", err, nil)
	for name, c := range map[string]struct {
		then func(s *stage, half Observation)
		want string
	}{
		"nothing changes":             {func(*stage, Observation) {}, `"gpu" has no price`},
		"a stale view lacks that leg": {func(s *stage, half Observation) { s.w.Apply(half, s.now) }, `"gpu" has no price`},
		"it is given a price":         {func(s *stage, _ Observation) { s.w.PriceBy(money.Tariff{Prices: prices}) }, ""},
		"a later run uses another":    {func(s *stage, _ Observation) { s.deliver(s.unasked(evidence.Schedule, evidence.Success)) }, ""},
		"its pool counts only runs":   {func(s *stage, _ Observation) { s.usePool(money.Pool{Limit: 1, Window: Day}) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.usePool(hundredADay)
			run := s.begin(evidence.Schedule)
			s.ask(run)
			priced := did(run, "audit (a)", evidence.Success)
			half := s.w.Observe(run, []evidence.Job{priced})
			s.deliver(s.end(run, priced, didOnGPU(run, "audit (b)")))
			c.then(s, half)
			says(t, c.want, s.tick().Warnings...)
		})
	}
}

func TestAJobWhoseRunnersArePricedNeedsNoCost(t *testing.T) {
	s := newStage(t)
	s.usePool(hundredADay)
	s.play(evidence.Schedule, evidence.Success)
	s.wait(7 * Day)
	s.pool.Dollars = hundredADay.Budget
	says(t, "would reserve $0.06", s.tick().Reason)
}

func TestABudgetWarnsOnlyTheJobsThatAskForItsMoney(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*stage)
		want   string
	}{
		"its cost is unknown": {func(*stage) {}, "give a `cost`"},
		"it costs too much":   {func(s *stage) { s.usual.Cost = 2 * hundredADay.Budget }, "more than all of the pool"},
		"the store is down":   {func(s *stage) { s.usual.Cost, s.usual.PoolRules.Strict, s.pool = money.Dollar, true, nil }, "which is strict"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.selects("done")
			s.play(evidence.Schedule, evidence.Success)
			s.clock("done").LastRunner = runnerCost{}
			s.usePool(hundredADay)
			s.pool.Dollars = hundredADay.Budget
			c.change(s)
			s.selects("done", "due")
			decisions := s.ask(s.begin(evidence.Schedule)).Decisions
			says(t, "", decisions[0].Warnings...)
			says(t, c.want, decisions[1].Warnings...)
		})
	}
}

func TestAFullJournalHoldsBackOnlyWhatWouldReserveMoney(t *testing.T) {
	for rules, want := range map[money.Pool]string{hundredADay: "too many reservations open", {Limit: 1, Window: Day}: "Running"} {
		s := newStage(t)
		s.usePool(rules)
		claims := make([]money.Claim, s.w.Journal.Room(s.now))
		claims[0].Terms.Pool = "llm"
		s.w.Journal.Entries = []money.Entry{{ReservedUntil: s.now.Add(Day).Unix(), Claims: claims}}
		d := s.tick()
		says(t, want, d.Reason)
		equal(t, "its place in the line", d.PoolPlace, nil)
	}
}

func TestWorkWithNoGrantReservesAsATickWouldIfItHasABudget(t *testing.T) {
	for rules, want := range map[money.Pool]money.Amount{hundredADay: tenMinutes, {Limit: 9, Window: Day}: 0} {
		s := newStage(t)
		s.usePool(rules)
		s.usual.Cost = money.Dollar
		s.play(evidence.Schedule, evidence.Success)
		push := s.unasked("push", evidence.Success)
		s.deliver(push)
		equal(t, "beyond its cost", s.entry(push).Claims[0].Margin, want)
	}
}
