package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

// passOver is the timer's visit, with the stage's pauses and its pool.
func (s *stage) passOver() bool {
	return s.w.PassOverStart(s.pauses, func(string) *money.PoolUse { return s.pool }, s.now)
}

func (s *stage) pause(reason string) {
	s.pauses = Pauses{Everything: {Repository: Everything, Reason: reason, Until: opening.Add(30 * Day)}}
}

func TestAPushPutsAStartOffOnlyIfItIsKnownToCount(t *testing.T) {
	for name, c := range map[string]struct {
		job      string
		namesJob bool
		want     time.Duration
	}{
		"the gate counts pushes":             {"finder", true, 7*Day + time.Hour},
		"it is the reference's gate":         {"", false, 7*Day + time.Hour},
		"an older format did not store that": {"finder", false, 7 * Day},
	} {
		s := keptStage(t, hourly)
		s.usual.Gate.Job, s.usual.Policy.NamesJob = c.job, c.namesJob
		tick := s.begin(evidence.Schedule)
		s.ask(tick)
		s.deliver(s.end(tick, did(tick, "finder", evidence.Success)))
		s.now = opening.Add(time.Hour)
		push := s.begin("push")
		s.deliver(s.end(push, did(push, "finder", evidence.Success)))
		equal(t, name, s.nextStart(), opening.Add(c.want))
	}
}

func TestARunByHandAfterARedBringsAStartUntilItIsKnownToHaveFailed(t *testing.T) {
	s := keptStage(t, hourly)
	s.countsOnlyTheCron()
	s.play(evidence.Schedule, evidence.Failure)
	hand := s.begin(evidence.ByHand)
	s.ask(hand)
	equal(t, "while it has not reported", s.nextStart(), opening.Add(time.Hour))
	s.deliver(s.end(hand, did(hand, "audit", evidence.Failure)))
	equal(t, "once it has failed", s.nextStart(), opening.Add(7*Day))
}

func TestAStartWaitsInLineForWhatItsJobWouldReserve(t *testing.T) {
	for rules, want := range map[money.Pool]money.Amount{hundredADay: 5*money.Dollar + tenMinutes, {Limit: 1, Window: Day}: 0} {
		s := keptStage(t, hourly)
		s.usePool(rules)
		s.usual.Cost = 5 * money.Dollar
		s.play(evidence.Schedule, evidence.Success)
		s.wait(7 * Day)
		s.pool.Dollars = 99 * money.Dollar
		equal(t, "left out", s.passOver(), true)
		equal(t, "its place", s.clock("").placeAt(s.now), poolPlace{1, want})
	}
}

func TestAStartGoesOutIfItsPoolCannotBeRead(t *testing.T) {
	s := keptStage(t, hourly)
	s.usePool(money.Pool{Limit: 1, Window: 30 * Day})
	s.play(evidence.Schedule, evidence.Success)
	s.wait(7 * Day)
	s.pool = nil
	equal(t, "left out", s.passOver(), false)
}

func TestAStarvedStartIsNotSentForAClockThatWouldNotRun(t *testing.T) {
	s := keptStage(t, hourly)
	s.usual.Candidates = []Candidate{{Scope: "only asked by a push"}}
	s.play("push", evidence.Skipped)

	tick := s.begin(evidence.Schedule)
	s.usual.Candidates, s.usual.Policy.Interval = []Candidate{{Scope: "not due"}}, 30*Day
	s.ask(tick)
	s.usePool(money.Pool{Limit: 1, Window: 30 * Day})
	s.usual.Candidates, s.usual.Policy.Interval = []Candidate{{Scope: "starved"}}, 7*Day
	s.ask(tick)
	s.deliver(s.end(tick, did(tick, "audit", evidence.Success)))
	s.wait(7 * Day)
	equal(t, "left out", s.passOver(), true)
}

func TestAStartThatAPauseHoldsIsShownAndItsTimeIsWithheldOnlyIfItWasDue(t *testing.T) {
	for wait, want := range map[time.Duration]int64{Day: 0, 7 * Day: 3600} {
		s := keptStage(t, hourly)
		s.play(evidence.Schedule, evidence.Success)
		s.wait(wait)
		s.pause("a drill")
		equal(t, "left out", s.passOver(), true)
		equal(t, "seconds withheld", s.tally().Cover.Withheld, want)
		equal(t, "stretches of held starts", len(s.status("audit", "").HeldStarts), 1)
	}
}
