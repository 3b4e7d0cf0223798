package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
)

func TestAnAttemptDidNotAskIfItCopiedEveryJobThatCouldHave(t *testing.T) {
	gate := evidence.Work{Name: "gate", Attempt: 1, StartedAt: opening, Lasted: time.Minute}
	copyOf := func(name string, number int) evidence.Work {
		return evidence.Work{Name: name, Attempt: number, StartedAt: opening, Lasted: time.Minute, Carried: true}
	}
	for name, c := range map[string]struct {
		job  evidence.Work
		want bool
	}{
		"a copy of it":          {copyOf("gate", 2), true},
		"a copy of another job": {copyOf("lint", 2), false},
		"another attempt's":     {copyOf("gate", 3), false},
		"it ran again":          {evidence.Work{Name: "gate", Attempt: 2, StartedAt: opening.Add(time.Hour)}, false},
	} {
		x := examination{Observation: Observation{allJobs: []evidence.Work{gate, c.job}}}
		equal(t, name, x.carriesAsker(&grant{At: stampOf(opening)}, 2), c.want)
	}
}

func TestWhichJobOfAReRunMayHaveAsked(t *testing.T) {
	for name, c := range map[string]struct {
		step string
		job  evidence.Work
		want bool
	}{
		"a copy":                          {"Audit", evidence.Work{Attempt: 2, Carried: true, MayHaveAsked: true}, false},
		"one that nothing ran before":     {"Audit", evidence.Work{Attempt: 2}, false},
		"but with no step, it may itself": {"", evidence.Work{Attempt: 2}, true},
	} {
		x := examination{gate: &gateState{Gate: evidence.Gate{Job: "audit", Step: c.step}}}
		equal(t, name, x.mayHaveAsked(&clock{}, nil, []evidence.Work{c.job}).has(2), c.want)
	}
}

func TestARunThatAskedAboutTheWholeIsNoLoop(t *testing.T) {
	s := newStage(t)
	run := s.again(s.play(evidence.Schedule, evidence.Skipped))
	s.w.Gates[0].Loops = true
	s.deliver(s.end(run, asked(run, "gate"), did(run, "audit", evidence.Success)))
	equal(t, "outcomes", len(s.clock("").Outcomes), 1)
}

func TestACopyOfWorkIsNoOutcomeOfItsOwn(t *testing.T) {
	s := newStage(t)
	run := s.again(s.play(evidence.Schedule, evidence.Success))
	s.deliver(s.end(run, copiedTo(run, s.jobs[run.ID][0])))
	equal(t, "outcomes", len(s.clock("").Outcomes), 1)
}

func TestOnlyACalledJobHasCallers(t *testing.T) {
	jobs := []weighed{{Work: evidence.Work{Name: "audit"}}, {Work: evidence.Work{Name: "nightly / audit"}}}
	equal(t, "the callers", callersOf(jobs), "nightly")
}
