package core

import (
	"testing"
	"time"
)

func TestAnAttemptDidNotAskIfItCopiedEveryJobThatCouldHave(t *testing.T) {
	gate := work{name: "gate", attempt: 1, startedAt: opening, lasted: time.Minute}
	copyOf := func(name string, number int) work {
		return work{name: name, attempt: number, startedAt: opening, lasted: time.Minute, carried: true}
	}
	for name, c := range map[string]struct {
		job  work
		want bool
	}{
		"a copy of it":          {copyOf("gate", 2), true},
		"a copy of another job": {copyOf("lint", 2), false},
		"another attempt's":     {copyOf("gate", 3), false},
		"it ran again":          {work{name: "gate", attempt: 2, startedAt: opening.Add(time.Hour)}, false},
	} {
		x := examination{Observation: Observation{allJobs: []work{gate, c.job}}}
		equal(t, name, x.carriesAsker(&grant{At: stampOf(opening)}, 2), c.want)
	}
}

func TestWhichJobOfAReRunMayHaveAsked(t *testing.T) {
	for name, c := range map[string]struct {
		step string
		job  work
		want bool
	}{
		"a copy":                          {"Audit", work{attempt: 2, carried: true, mayHaveAsked: true}, false},
		"one that nothing ran before":     {"Audit", work{attempt: 2}, false},
		"but with no step, it may itself": {"", work{attempt: 2}, true},
	} {
		x := examination{gate: &gateState{Gate: Gate{Job: "audit", Step: c.step}}}
		equal(t, name, x.mayHaveAsked(&clock{}, nil, []work{c.job}).has(2), c.want)
	}
}

func TestARunThatAskedAboutTheWholeIsNoLoop(t *testing.T) {
	s := newStage(t)
	run := s.again(s.play(schedule, skipped))
	s.w.Gates[0].Loops = true
	s.deliver(s.end(run, asked(run, "gate"), did(run, "audit", success)))
	equal(t, "outcomes", len(s.clock("").Outcomes), 1)
}

func TestACopyOfWorkIsNoOutcomeOfItsOwn(t *testing.T) {
	s := newStage(t)
	run := s.again(s.play(schedule, success))
	s.deliver(s.end(run, copiedTo(run, s.jobs[run.ID][0])))
	equal(t, "outcomes", len(s.clock("").Outcomes), 1)
}

func TestOnlyACalledJobHasCallers(t *testing.T) {
	jobs := []weighed{{work: work{name: "audit"}}, {work: work{name: "nightly / audit"}}}
	equal(t, "the callers", callersOf(jobs), "nightly")
}
