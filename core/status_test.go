package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

func TestAClockIsHeldByAPauseOnlyIfThatPauseGaveItsNewestAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*stage)
		want bool
	}{
		"it stands":                         {func(*stage) {}, true},
		"it has been lifted":                {func(s *stage) { s.pauses = nil }, false},
		"another has replaced it":           {func(s *stage) { s.pause("an audit") }, false},
		"format 1 kept only the code":       {func(s *stage) { s.clock("").Answers = nil }, true},
		"that code is another":              {func(s *stage) { s.clock("").Answers, s.clock("").LastCode = nil, NotDue }, false},
		"that code's pause has been lifted": {func(s *stage) { s.clock("").Answers, s.pauses = nil, nil }, false},
	} {
		s := newStage(t)
		s.pause("a drill")
		s.tick()
		c.then(s)
		equal(t, name, s.w.Statuses(s.pauses, s.now)[0].HeldByPause, c.want)
	}
}

func TestFromWhenTheRecentRunsAreAllThatThereWere(t *testing.T) {
	day := func(n int64) time.Time { return opening.Add(time.Duration(n) * Day) }
	for name, c := range map[string]struct {
		// Run n was on day n.
		runs, firstAsked, trimmedTo, want int64
	}{
		"there have been none":           {0, 0, 0, 0},
		"all came after the first ask":   {3, 0, 0, 0},
		"one came before it":             {3, 2, 0, 1},
		"there are as many as are kept":  {keptHistory, 0, 0, 1},
		"some may have been dropped":     {4, 0, 2, 3},
		"any but the last may have been": {4, 0, 9, 4},
	} {
		var recent []Attempt
		for n := range c.runs {
			recent = append(recent, Attempt{RunID: n + 1, At: day(n + 1)})
		}
		asked := clock{FirstAsked: stampOf(day(c.firstAsked)), refusals: refusals{TrimmedTo: c.trimmedTo}}
		equal(t, name, asked.wholeSince(recent), day(c.want))
	}
}

func TestARunIsUnderWayUntilItShowsWorkOrIsNoLongerWaitedFor(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*stage, evidence.Run)
		want bool
	}{
		"it has just been granted": {func(*stage, evidence.Run) {}, true},
		"nothing is heard of it":   {func(s *stage, _ evidence.Run) { s.wait(longestJob) }, false},
		"a leg has done the work": {func(s *stage, run evidence.Run) {
			s.show(run, did(run, "audit (a)", evidence.Success), going(run, "audit (b)"))
			s.deliver(run)
		}, false},
	} {
		s := newStage(t)
		run := s.begin(evidence.Schedule)
		s.ask(run)
		c.then(s, run)
		equal(t, name, s.status("audit", "").UnderWay.RunID == run.ID, c.want)
	}
}

func TestAPoolsRefusalIsShownOnlyWhileItIsWhyTheClockWaits(t *testing.T) {
	for name, c := range map[string]struct {
		clock        clock
		anchor, want stamp
	}{
		"its tick was refused":      {clock{Cause: answerAt{PoolSpent, 5}}, 1, 5},
		"its start was left out":    {clock{Cause: answerAt{NotDue, 3}, Starved: 5}, 1, 5},
		"it waits for another run":  {clock{Cause: answerAt{InFlight, 5}}, 1, 0},
		"it has been granted since": {clock{Cause: answerAt{Due, 7}, Starved: 5}, 1, 0},
		"the work has been done":    {clock{Cause: answerAt{PoolSpent, 5}}, 7, 0},
	} {
		equal(t, name, checkup{clock: &c.clock, cadence: cadence{last: outcome{At: c.anchor}}}.refusedAt(), c.want.time())
	}
}

func TestAReportOfNothingIsNotedOnlyIfItReplacedTheCostOfTheLastRun(t *testing.T) {
	cost := money.Terms{Estimate: money.Dollar}
	for name, c := range map[string]struct {
		clock clock
		want  string
	}{
		"it did":              {clock{Terms: cost, LastRunner: runnerCost{Run: 7}, LastOutside: outsideCost{Run: 7}}, "Run 7 did the work and reported $0"},
		"there is no cost":    {clock{LastRunner: runnerCost{Run: 7}, LastOutside: outsideCost{Run: 7}}, ""},
		"another has run":     {clock{Terms: cost, LastRunner: runnerCost{Run: 8}, LastOutside: outsideCost{Run: 7}}, ""},
		"nothing has run yet": {clock{Terms: cost}, ""},
	} {
		t.Run(name, func(t *testing.T) { says(t, c.want, c.clock.poolNotes(opening)...) })
	}
}
