package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

func TestASpentPoolSaysWhatItAllows(t *testing.T) {
	for name, c := range map[string]struct {
		rules           money.Pool
		cost            money.Amount
		reason, warning string
	}{
		"a count":            {money.Pool{Limit: 2, Window: Day}, money.Dollar, "(2 in 1 day) has no run left", ""},
		"a budget":           {money.Pool{Budget: 5 * money.Dollar, Window: 30 * Day, Monthly: true}, 3 * money.Dollar, "($5.00 a month) has $1.00 left", ""},
		"too small a budget": {money.Pool{Budget: 5 * money.Dollar, Window: Day}, 6 * money.Dollar, "would reserve $6.00", "more than all of the pool"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.usePool(c.rules)
			s.usual.Cost, s.pool.Used, s.pool.Dollars = c.cost, 2, 4*money.Dollar
			d := s.tick()
			says(t, c.reason, d.Reason)
			says(t, c.warning, d.Warnings...)
		})
	}
}

func TestACountIsChargedAndABudgetIsReserved(t *testing.T) {
	for rules, charged := range map[money.Pool]int{{Limit: 2, Window: Day, Strict: true}: 1, {Budget: money.Dollar, Window: Day, Strict: true}: 0} {
		s := newStage(t)
		s.usePool(rules)
		equal(t, "the code", s.tick().Code, FirstRun)
		equal(t, "runs charged", s.pool.Used, charged)
		equal(t, "reservations", len(s.w.Journal.Entries), 1-charged)
	}
}

func TestARepeatedAskEntersNothing(t *testing.T) {
	s := newStage(t)
	s.usual.Cost = money.Dollar
	run := s.begin(evidence.Schedule)
	s.ask(run)
	heldUntil := s.w.Journal.Entries[0].ReservedUntil
	s.w.Journal.Tallies, s.unlisted[run.ID] = nil, true
	s.wait(time.Hour)
	s.ask(run)
	equal(t, "the reservation's end", s.w.Journal.Entries[0].ReservedUntil, heldUntil)
	equal(t, "tallies", len(s.w.Journal.Tallies), 0)
}

func TestPushesGiveTheTickUntilACronDoesAndNeverSpeakForStarts(t *testing.T) {
	s := keptStage(t, hourly)
	s.play("push", evidence.Success)
	s.play("push", evidence.Skipped)
	equal(t, "the tick in seconds", s.w.Journal.Tallies[0].Tick, 3600)
	equal(t, "the quiet time", s.w.Journal.Tallies[0].Quiet, 0)
}

func TestAReRunReadsItsOwnJobsOnlyToFreeItsOwnReservation(t *testing.T) {
	budget := money.Pool{Budget: money.Dollar, Window: Day}
	for name, c := range map[string]struct {
		rules money.Pool
		entry money.Entry
		reads bool
	}{
		"its earlier attempt's": {budget, money.Entry{Attempt: money.Attempt{Run: 1, Number: 1}, ReservedUntil: 1}, true},
		"with no budget":        {money.Pool{Limit: 1, Window: Day}, money.Entry{Attempt: money.Attempt{Run: 1, Number: 1}, ReservedUntil: 1}, false},
		"one that has ended":    {budget, money.Entry{Attempt: money.Attempt{Run: 1, Number: 1}}, false},
		"this attempt's":        {budget, money.Entry{Attempt: money.Attempt{Run: 1, Number: 2}, ReservedUntil: 1}, false},
		"another run's":         {budget, money.Entry{Attempt: money.Attempt{Run: 9, Number: 1}, ReservedUntil: 1}, false},
	} {
		s := newStage(t)
		s.usePool(c.rules)
		s.w.Journal.Entries = []money.Entry{c.entry}
		q := s.inquire(s.again(s.begin(evidence.Schedule)))
		q.look = newLook()
		equal(t, name, q.wantsOwnJobs(q.readingList(q.interests())), c.reads)
	}
}

func TestAnEarlierAttemptCostsOnlyTheGatesOfItsBranch(t *testing.T) {
	s := newStage(t)
	s.usePool(money.Pool{Budget: 5 * money.Dollar, Window: Day})
	s.w.register(evidence.Gate{Job: "deploy", Branch: "release"})
	run := s.begin(evidence.Schedule)
	s.ask(run)
	s.ask(s.again(s.end(run, did(run, "audit", evidence.Failure), did(run, "deploy", evidence.Success))))
	equal(t, "jobs entered", len(s.entry(run).Jobs), 1)
}

func TestAPoolRemembersOnlyAWindowThatEndedAndWasUsed(t *testing.T) {
	thirtyDays := money.Pool{Budget: 9 * money.Dollar, Window: 30 * Day}
	monthly := thirtyDays
	monthly.Monthly = true
	used := money.PoolUse{}.At(monthly, opening)
	used.Dollars = money.Dollar

	changed := used.At(thirtyDays, opening)
	equal(t, "the end, when the window is redefined", changed.Ends, money.PoolUse{}.At(thirtyDays, opening).Ends)
	equal(t, "its use", changed.Dollars, money.Dollar)

	idle := used.At(monthly, used.Ends).At(monthly, used.Ends.Add(30*Day))
	equal(t, "past dollars, two windows on", idle.PastDollars, money.Dollar)
}
