package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

func (s *stage) outlook() Outlook { return s.status("audit", "").Outlook }

func TestAStartedClockIsExpectedAtATimeOfItsCron(t *testing.T) {
	s := keptStage(t, "0 12 * * *")
	s.play(evidence.Schedule, evidence.Success)
	s.w.planStart(s.now)
	equal(t, "the outlook", s.outlook(), Outlook{ExpectedAt: time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)})
}

func TestWithNoTickAClockIsExpectedWhenItIsDue(t *testing.T) {
	s := newStage(t)
	s.usual.Policy = Policy{Interval: time.Hour}
	s.play(evidence.Schedule, evidence.Success)
	equal(t, "the outlook", s.outlook(), Outlook{ExpectedAt: opening.Add(time.Hour)})
}

func TestAFruitlessGrantFromBeforeTheAnchorMakesNothingLate(t *testing.T) {
	s := gated(t)
	s.clock("").Grants[0].Skipped = false
	s.deliver(s.unasked(evidence.Schedule, evidence.Success))
	s.wait(7 * Day)
	holder := s.begin("push")
	s.show(holder, going(holder, "audit"))
	equal(t, "the code", s.tick().Code, InFlight)
	equal(t, "late since", s.outlook().LateSince, time.Time{})
}

func TestARequestIsExpectedToBeMetOnlyByAGrantMadeForIt(t *testing.T) {
	s := newStage(t)
	s.tick()
	s.request()
	equal(t, "before a grant for it", s.outlook().ExpectedAt, s.now.Add(time.Hour))
	s.wait(7 * time.Hour)
	s.unlisted[1] = true
	s.end(s.runs[1])
	equal(t, "the code", s.tick().Code, Requested)
	equal(t, "after one", s.outlook().ExpectedAt, s.now.Add(7*Day))
}

func TestAnOverrideDoesNotHideThatAClockIsOverdue(t *testing.T) {
	s := newStage(t)
	s.usePool(money.Pool{Window: 30 * Day})
	s.tick()
	s.wait(3 * Day)
	s.tick()
	s.w.SetOverride(&Override{Interval: Day}, s.now)
	equal(t, "the health", s.status("audit", "").Health, HealthOverdue)
}

func TestARequestThatWasMetUnderAnOverrideStaysMetWhenItEnds(t *testing.T) {
	s := newStage(t)
	s.usual.Policy.Interval = 60 * Day
	whole := s.begin(evidence.Schedule)
	s.ask(whole)
	s.deliver(s.end(whole, did(whole, "audit (1)", evidence.Success), did(whole, "audit (2)", evidence.Success)))
	s.wait(40 * Day)
	s.w.SetOverride(&Override{Interval: 7 * Day}, s.now)
	s.request()
	s.play("push", evidence.Success)
	equal(t, "under the override", s.tick().Code, NotDue)
	s.w.SetOverride(nil, s.now)
	equal(t, "after it", s.tick().Code, NotDue)
}
