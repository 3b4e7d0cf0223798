package core_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"duegate/core"
)

// These are promises to other programs, which no request to the service reaches.

var noon = time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)

func TestContendersAreTheFinishedRunsOfTheRelease(t *testing.T) {
	run := func(id int64, sha, status, conclusion string) core.Run {
		return core.Run{ID: id, Event: "push", Branch: "main", SHA: sha, Status: status, Conclusion: conclusion}
	}
	page := []core.Run{
		run(4, "a", "in_progress", ""), run(3, "b", "completed", "success"), run(2, "a", "completed", "cancelled"), run(1, "a", "completed", "failure"),
	}
	release := core.Release{Branch: "main", Events: []string{"push"}, Commits: []string{"a"}}
	for job, want := range map[string][]core.Run{"": page[3:], "suite": page[2:]} {
		if got := release.Contenders(core.Check{Job: job}, page); !slices.Equal(got, want) {
			t.Errorf("with the job %q they are %v", job, got)
		}
	}
}

func TestAReleaseWithNoChecksIsRefused(t *testing.T) {
	if got := core.Conclude(nil).Verdict; got != core.Refuse {
		t.Errorf("the verdict is %s", got)
	}
}

func TestBadInputFailsOpen(t *testing.T) {
	if d := core.FailOpen(core.Day, errors.New("a typo")); !d.ShouldRun || d.Code != core.BadInput {
		t.Errorf("got %+v", d)
	}
}

func TestWhichHealthsNeedAPerson(t *testing.T) {
	for _, h := range core.Healths() {
		if fine := h == core.HealthOK || h == core.HealthPaused || h == core.HealthRetired; h.Unhealthy() == fine {
			t.Errorf("%s is unhealthy: %t", h, h.Unhealthy())
		}
	}
}

func TestALonePatternLeavesNothingOutAndNoStepMatchesNone(t *testing.T) {
	if gate := (core.Gate{Job: "!audit"}); !gate.Matches("!audit") || gate.MatchesStep("") {
		t.Error("the name should match, and the blank step should not")
	}
}

func TestAnAskWithNoCandidatesExplainsNothing(t *testing.T) {
	q := (&core.Workflow{}).Ask(core.Ask{Gate: core.Gate{Branch: "main"}}, noon)
	q.BeginLook()
	run := core.Run{ID: 1, Branch: "main"}
	q.SawPage([]core.Run{run})
	if q.SawJobs(run, nil); q.Explain() != nil {
		t.Errorf("got %v", q.Explain())
	}
}

func TestAGrantOfNoPoolGivesNothingBack(t *testing.T) {
	w := &core.Workflow{}
	w.Ask(core.Ask{
		Caller: core.Caller{RunID: 1}, Gate: core.Gate{Job: "audit", Branch: core.AnyBranch}, Candidates: []core.Candidate{{}}, Limit: 1,
	}, noon).Decide()
	w.Apply(w.Observe(core.Run{ID: 1, Status: "completed"}, []core.Job{{Name: "audit", Conclusion: "skipped"}}), noon)
	if refunds := w.TakeRefunds(); len(refunds) > 0 {
		t.Errorf("got %v", refunds)
	}
}
