package core

import (
	"fmt"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

// withoutItsStep is a green job that skipped the costly step.
func withoutItsStep(run evidence.Run, name string) evidence.Job {
	job := failedEarly(run, name)
	job.Conclusion = evidence.Success
	return job
}

func TestWhatAGrantedAttemptCameTo(t *testing.T) {
	type books struct{ real, tried, declined, unseen bool }
	ends := func(job func(evidence.Run) evidence.Job) func(*stage, evidence.Run) evidence.Run {
		return func(s *stage, run evidence.Run) evidence.Run { return s.end(run, job(run)) }
	}
	for name, c := range map[string]struct {
		play func(*stage, evidence.Run) evidence.Run
		want books
	}{
		"it worked":        {ends(func(run evidence.Run) evidence.Job { return did(run, "audit", evidence.Success) }), books{real: true, tried: true}},
		"it died early":    {ends(func(run evidence.Run) evidence.Job { return failedEarly(run, "audit") }), books{tried: true}},
		"it was skipped":   {ends(func(run evidence.Run) evidence.Job { return did(run, "audit", evidence.Skipped) }), books{declined: true}},
		"no job matched":   {ends(func(run evidence.Run) evidence.Job { return did(run, "scan", evidence.Success) }), books{unseen: true}},
		"a job has no end": {ends(func(run evidence.Run) evidence.Job { return going(run, "prepare") }), books{}},
		"no step matched": {ends(func(run evidence.Run) evidence.Job {
			job := did(run, "audit", evidence.Success)
			job.Steps[0].Name = "Scan"
			return job
		}), books{unseen: true}},
		"it lists no jobs": {func(s *stage, run evidence.Run) evidence.Run { return s.end(run) }, books{}},
		"its work is not listed yet": {func(s *stage, run evidence.Run) evidence.Run {
			s.show(run, asked(run, "gate"))
			return run
		}, books{}},
	} {
		s := newStage(t)
		run := s.begin(evidence.Schedule)
		s.ask(run)
		run = c.play(s, run)
		s.wait(2 * time.Hour)
		s.deliver(run)
		e := s.entry(run)
		equal(t, name, books{e.Real, e.Tried, e.Declined > 0, e.Unseen}, c.want)
		equal(t, name+", with no terms, claims", len(e.Claims), 0)
	}
}

func TestATicksTimeIsWithheldOnlyByItsOwnFirstAttempt(t *testing.T) {
	for name, next := range map[string]func(s *stage, tick evidence.Run) evidence.Run{
		"a re-run that does not ask": (*stage).again,
		"a re-run that asks": func(s *stage, tick evidence.Run) evidence.Run {
			run := s.again(tick)
			s.ask(run)
			return run
		},
		"a push": func(s *stage, _ evidence.Run) evidence.Run {
			run := s.begin("push")
			s.ask(run)
			return run
		},
	} {
		s := newStage(t)
		run := next(s, s.play(evidence.Schedule, evidence.Skipped))
		s.deliver(s.end(run, did(run, "audit", evidence.Skipped)))
		equal(t, name, s.entry(run).Declined, 0)
	}
}

func TestTheCostCountsFromTheRunThatAsksFirst(t *testing.T) {
	s := newStage(t)
	s.usual.Cost = money.Dollar
	before := s.unasked(evidence.Schedule, evidence.Success)
	disobedient := s.play(evidence.Schedule, evidence.Success)
	s.deliver(before)
	for run, want := range map[evidence.Run]money.Amount{before: 0, disobedient: money.Dollar} {
		e := s.entry(run)
		equal(t, fmt.Sprint("run ", run.ID), e.Outside(), want)
	}
}

func TestOneScopeMakesAnAttemptGatedAndTried(t *testing.T) {
	// Clocks are visited in no fixed order, so each has a turn at being the one.
	scopes := []string{"a", "b", "c", "d", "e", "f", "g", "h"}
	for _, one := range scopes {
		s := newStage(t)
		s.selects(one)
		s.play(evidence.Schedule, evidence.Skipped)
		run := s.begin(evidence.Schedule)
		var jobs []evidence.Job
		for _, scope := range scopes {
			job := withoutItsStep(run, "audit (scoped: "+scope+")")
			if scope == one {
				job = did(run, job.Name, evidence.Success)
			}
			jobs = append(jobs, job)
		}
		s.end(run, jobs...)
		s.selects(scopes...)
		s.ask(s.begin(evidence.Schedule))
		equal(t, "gated and tried", [2]bool{s.entry(run).Gated, s.entry(run).Tried}, [2]bool{true, true})
	}
}

func TestWhichGreenJobsWithNoGrantAndNoStepAreRunsInTheBooks(t *testing.T) {
	for name, c := range map[string]struct {
		event      string
		asker      asker
		skipsSteps bool
		want       bool
	}{
		"a push's, which nobody told to skip": {"push", askerSeparate, true, true},
		"a tick's, which may have been":       {evidence.Schedule, askerSeparate, true, false},
		"one that may only have asked":        {"push", askerUnknown, false, false},
	} {
		s := newStage(t)
		s.countsOnlyTheCron()
		s.usual.Gate.Step = ""
		s.play(evidence.Schedule, evidence.Skipped)
		s.clock("").Asker = c.asker
		run := s.begin(c.event)
		job := did(run, "audit", evidence.Success)
		if c.skipsSteps {
			job = withoutItsStep(run, "audit")
		}
		s.deliver(s.end(run, job))
		equal(t, name, s.entry(run).Real, c.want)
	}
}
