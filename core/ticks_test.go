package core

import (
	"fmt"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

const hourInSeconds = 3600

// tally takes what the journal has counted since it was last taken, as a fold does.
func (s *stage) tally() (newest money.Tally) {
	for _, tally := range s.w.Journal.Tallies {
		newest = tally
	}
	s.w.Journal.Tallies = nil
	return newest
}

// worked has done its work at the opening, and it is now an hour later, with nothing counted.
func worked(t *testing.T) *stage {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.tally()
	s.now = opening.Add(time.Hour)
	return s
}

var (
	hourSkipped  = money.Cover{Seconds: hourInSeconds, Skipped: hourInSeconds, Skips: 1}
	hourWithheld = money.Cover{Seconds: hourInSeconds, Withheld: hourInSeconds, Holds: 1}
	hourGranted  = money.Cover{Seconds: hourInSeconds, Grants: 1}
)

func TestWhatBecomesOfATicksTime(t *testing.T) {
	for want, codes := range map[money.Cover][]Code{
		hourSkipped:              {NotDue, Idle, BackingOff},
		hourWithheld:             {Paused, PoolSpent, Unproven, Contended},
		hourGranted:              {Due, FirstRun, Bypassed},
		{Seconds: hourInSeconds}: {InFlight},
	} {
		for _, code := range codes {
			equal(t, string(code), fateOf(code).cover(hourInSeconds), want)
		}
	}
}

func TestOnlyATicksFirstAttemptStandsForAnyTime(t *testing.T) {
	for name, c := range map[string]struct {
		run  func(*stage) evidence.Run
		want money.Cover
	}{
		"a tick":                        {func(s *stage) evidence.Run { return s.begin(evidence.Schedule) }, hourSkipped},
		"a push":                        {func(s *stage) evidence.Run { return s.begin("push") }, money.Cover{}},
		"a re-run that is first to ask": {func(s *stage) evidence.Run { return s.again(s.begin(evidence.Schedule)) }, money.Cover{}},
	} {
		s := worked(t)
		s.ask(c.run(s))
		equal(t, name, s.tally().Cover, c.want)
	}
}

func TestAFirstTickThatSkipsSavesOneTickAndASilentCronTwo(t *testing.T) {
	s := newStage(t)
	s.unasked(evidence.Schedule, evidence.Success)
	s.tick()
	equal(t, "the first", s.tally().Cover, hourSkipped)
	s.wait(3 * Day)
	s.tick()
	equal(t, "after three silent days", s.tally().Cover.Skipped, 2*hourInSeconds)
}

func TestAFirstTickThatRunsStandsForABaselineWhicheverOfItsAsksIsGranted(t *testing.T) {
	s := newStage(t)
	s.unasked(evidence.Schedule, evidence.Success)
	run := s.begin(evidence.Schedule)
	s.ask(run)
	s.selects("due")
	s.ask(run)
	equal(t, "its time", s.tally().Cover, money.Cover{Seconds: 24 * hourInSeconds, Grants: 1})
}

func TestATickThatAsksAgainChangesItsTimeOnlyIfItIsTheNewestAndSavesLess(t *testing.T) {
	askForMore := func(s *stage, run evidence.Run) {
		s.pause("a drill")
		s.selects("due")
		s.ask(run)
	}
	for name, c := range map[string]struct {
		then func(s *stage, run evidence.Run)
		want money.Cover
	}{
		"it is held back from other work": {askForMore, hourWithheld},
		"and then skips again": {func(s *stage, run evidence.Run) {
			askForMore(s, run)
			s.selects("")
			s.ask(run)
		}, hourWithheld},
		"a later tick has come": {func(s *stage, run evidence.Run) {
			s.now = opening.Add(2 * time.Hour)
			s.tick()
			askForMore(s, run)
		}, hourSkipped.Plus(hourSkipped)},
	} {
		s := worked(t)
		run := s.begin(evidence.Schedule)
		s.ask(run)
		c.then(s, run)
		equal(t, name, s.tally().Cover, c.want)
	}
}

func TestATickThatAsksAgainAfterMidnightTakesNothingOffTheNewMonth(t *testing.T) {
	s := newStage(t)
	s.usual.Policy.Interval = 60 * Day
	s.play(evidence.Schedule, evidence.Success)
	s.now = time.Date(2026, 3, 31, 23, 59, 0, 0, time.UTC)
	run := s.begin(evidence.Schedule)
	s.ask(run)
	s.tally()
	s.wait(time.Minute)
	s.selects("due")
	s.ask(run)
	equal(t, "April's time", s.tally().Cover, money.Cover{})
}

func TestTheBooksHaveTheNewestTicksCronAndItsPool(t *testing.T) {
	s := worked(t)
	s.usual.Policy.Tick = 2 * time.Hour
	s.tick()
	tally := s.tally()
	equal(t, "the tick", tally.Tick, 2*hourInSeconds)
	equal(t, "pools, with none", len(tally.Pools), 0)
	s.usePool(hundredADay)
	s.tick()
	equal(t, "pools", fmt.Sprint(s.tally().Pools), "[llm]")
}

func TestASelectsTickIsPricedAtNoMoreThanItsLimit(t *testing.T) {
	for limit, want := range map[int]money.Amount{2: 10 * money.Dollar, 9: 15 * money.Dollar} {
		s := newStage(t)
		s.selects("a", "b", "c")
		s.usual.Limit, s.usual.Cost = limit, 5*money.Dollar
		s.ask(s.begin(evidence.Schedule))
		equal(t, fmt.Sprint("with a limit of ", limit), s.tally().Typical, want)
	}
}

func TestStartsThatWereLeftOutAreSavedOnlyUntilTheFirstWorkFellDue(t *testing.T) {
	s := keptStage(t, hourly)
	for day, scope := range []string{"early", "late"} {
		s.now = opening.Add(time.Duration(day) * Day)
		s.selects(scope)
		s.play(evidence.Schedule, evidence.Success)
	}
	s.tally()
	s.now = opening.Add(9 * Day)
	s.selects("early", "late")
	s.ask(s.begin(evidence.Schedule))
	// From the second tick's ask, until a week after the first less the slack.
	equal(t, "the time saved", time.Duration(s.tally().Cover.Skipped)*time.Second, 6*Day-30*time.Minute-5*time.Second)
}

func TestAGateWithNoTickBesideAStartedOneCoversNoTime(t *testing.T) {
	s := keptStage(t, hourly)
	s.play(evidence.Schedule, evidence.Success)
	s.wait(Day)
	equal(t, "the time", s.w.cover(2, tickSkipped, Policy{}, s.now, s.now).Seconds, 0)
}
