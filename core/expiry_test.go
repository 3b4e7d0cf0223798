package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
)

func TestARecordLivesAsLongAsItsClocksAndItsOverride(t *testing.T) {
	for name, c := range map[string]struct {
		override *Override
		want     time.Time
	}{
		"no override":         {nil, opening.Add(90 * Day)},
		"one that ends soon":  {&Override{Until: opening.Add(Day)}, opening.Add(90 * Day)},
		"one that ends later": {&Override{Until: opening.Add(200 * Day)}, opening.Add(200 * Day)},
		"one that stands":     {&Override{}, time.Time{}},
	} {
		w := &Workflow{}
		w.Ask(askFor("audit", evidence.Schedule, ""), opening).Decide()
		w.SetOverride(c.override, opening)
		equal(t, name, w.ExpiresAt(), c.want)
	}
}

func TestAnOverrideAloneIsWorthStoringUntilItEnds(t *testing.T) {
	w := &Workflow{Override: &Override{Until: opening.Add(Day)}}
	equal(t, "empty, before its end", w.Empty(opening), false)
	equal(t, "empty, after it", w.Empty(opening.Add(Day)), true)
}

func TestAnOverrideIsForgottenWithTheLastClock(t *testing.T) {
	s := newStage(t)
	s.selects("a", "b")
	s.play(evidence.Schedule, evidence.Success)
	s.w.SetOverride(&Override{Interval: Day}, s.now)
	for _, scope := range []string{"a", "b"} {
		s.w.Forget(func(id ClockID) bool { return id.Scope == scope })
		equal(t, "it stands without "+scope, s.w.Override != nil, scope == "a")
	}
}

func TestForgettingAClockReopensNoRunButItsOwn(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.play(evidence.Schedule, evidence.Skipped)
	g := s.w.Gates[0]
	g.Runs = g.Runs[1:]
	s.w.Forget(func(ClockID) bool { return true })
	equal(t, "the other run's untaken work", g.Runs[0].Untaken, scopeKinds{})
}
