package core

import (
	"fmt"
	"testing"
	"time"

	"duegate/core/evidence"
)

func TestARedHasEndedAfterTwoSuccessesOrOneThatHasStoodForThreeDays(t *testing.T) {
	const red, green = evidence.Failure, evidence.Success
	for _, c := range []struct {
		results []string
		wait    time.Duration
		lately  bool
	}{
		{[]string{green}, 0, false},
		{[]string{green, red}, 30 * Day, true},
		{[]string{red, green}, 3*Day - time.Hour, true},
		{[]string{red, green}, 3 * Day, false},
		{[]string{red, green, green}, 0, false},
	} {
		s := newStage(t)
		s.usual.Policy.Interval = 0
		for _, result := range c.results {
			s.play(evidence.Schedule, result)
		}
		s.wait(c.wait)
		equal(t, fmt.Sprint(c.results, " and ", c.wait), s.status("audit", "").RedLately, c.lately)
	}
}

func TestWhichRetiredClocksAreMissed(t *testing.T) {
	for name, c := range map[string]struct {
		selects bool
		// next is what the workflow asks about once it has left a and c, and then b too.
		next   func(*Ask)
		missed string
	}{
		"scopes that were asked about singly": {false, func(ask *Ask) { ask.Candidates = []Candidate{{Scope: "new"}} }, "abc"},
		"a select that has no candidates":     {true, func(ask *Ask) { ask.Candidates = nil }, ""},
		"a select that has stopped":           {true, func(ask *Ask) { ask.Gate.Job = "scan" }, "b"},
	} {
		s := newStage(t)
		for _, scope := range []string{"a", "c", "b"} {
			s.usual.Select, s.usual.Candidates = c.selects, []Candidate{{Scope: scope}}
			s.play(evidence.Schedule, evidence.Success)
		}
		s.wait(4 * Day)
		c.next(&s.usual)
		s.play(evidence.Schedule, evidence.Success)
		missed := ""
		for _, scope := range []string{"a", "b", "c"} {
			status := s.status("audit", scope)
			if equal(t, name, status.Health, HealthRetired); !status.Unmissed {
				missed += scope
			}
		}
		equal(t, name, missed, c.missed)
	}
}

func TestACandidateAwaitsItsFirstTurnEvenIfItsAnswersHaveBeenTrimmedAway(t *testing.T) {
	s := newStage(t)
	s.selects("a", "b", "c")
	s.usual.Limit = 1
	s.play(evidence.Schedule, evidence.Success)
	s.wait(2 * Day)
	s.play(evidence.Schedule, evidence.Success)
	s.clock("c").Answers = nil
	equal(t, "the health", s.status("audit", "c").Health, HealthOK)
}

func TestACandidateThatHasNotRetiredIsNotUnmissed(t *testing.T) {
	s := newStage(t)
	s.selects("a")
	s.play(evidence.Schedule, evidence.Success)
	equal(t, "unmissed", s.status("audit", "a").Unmissed, false)
}
