package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

func TestAFruitlessReRunDoesNotHideTheWorkThatCounts(t *testing.T) {
	s := newStage(t)
	run := s.again(s.unasked(evidence.Schedule, evidence.Success))
	s.end(run, failedEarly(run, "audit"))
	q := s.satisfy(s.inquire(s.begin(evidence.Schedule)))
	q.Decide()
	says(t, `counts: "audit" did the work`, q.Explain()[1].Why)
}

func TestARunThatIsNoLongerWaitedForIsNamedOnlyWhenAnotherStarts(t *testing.T) {
	s := newStage(t)
	s.usual.Policy.Interval = time.Hour
	s.usePool(money.Pool{Limit: 1, Window: 7 * Day})
	s.tick()
	s.wait(7 * time.Hour)
	says(t, "", s.tick().Warnings...)
	s.pool.Used = 0
	says(t, "no longer waited for", s.tick().Warnings...)
}

func TestADoubtIsNamedOnlyIfTheAnswerTurnsOnIt(t *testing.T) {
	s := newStage(t)
	s.usual.Policy = Policy{Interval: time.Hour, Idle: []Rung{{Interval: 7 * Day}}}
	s.play(evidence.Schedule, evidence.Success)
	s.clock("").Outcomes[0].Doubtful = true
	s.wait(Day)
	says(t, "turns on a green job", s.tick().Warnings...)
	equal(t, "the code", s.clock("").LastCode, Idle)

	s = newStage(t)
	s.usual.Policy.Retry = &Retry{Interval: time.Hour, Max: 1}
	s.play(evidence.Schedule, evidence.Failure)
	s.clock("").Doubted = stampOf(opening.Add(-time.Hour))
	s.wait(Day)
	says(t, "", s.tick().Warnings...)
	equal(t, "the code", s.clock("").LastCode, Due)
}

func TestASpanIsInItsLargestUnit(t *testing.T) {
	for d, want := range map[time.Duration]string{time.Hour: "1 hour", 36 * time.Hour: "1.5 days", 2 * time.Minute: "2 minutes", -Day: "0 seconds"} {
		equal(t, d.String(), Span(d), want)
	}
}

func TestARunThatHoldsItsGrantThroughAPauseSaysSoAndNamesNoMend(t *testing.T) {
	s := newStage(t)
	s.countsOnlyTheCron()
	s.play(evidence.Schedule, evidence.Failure)
	s.play(evidence.ByHand, evidence.Success)
	run := s.begin(evidence.Schedule)
	says(t, "to confirm that the work is mended", s.ask(run).Only().Reason)
	s.pauses = Pauses{Everything: {Repository: Everything, Until: s.now.Add(Day)}}
	q := s.satisfy(s.inquire(run))
	q.Decide()
	says(t, "this attempt holds a grant", q.Unstored(false).Only().Reason)
}
