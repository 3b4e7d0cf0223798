package core_test

import (
	"errors"
	"testing"
	"time"

	"duegate/core"
)

// No request to the service reaches these cases.

var noon = time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)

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

func TestAnAskWithNoCandidatesExplainsNothing(t *testing.T) {
	q := (&core.Workflow{}).Ask(core.Ask{Gate: core.Gate{Branch: "main"}}, noon)
	if q.Decide(); len(q.Wants()) > 0 || q.Explain() != nil {
		t.Errorf("got %v", q.Explain())
	}
}

func TestAGrantOfNoPoolGivesNothingBack(t *testing.T) {
	w := &core.Workflow{}
	w.Ask(core.Ask{
		Caller: core.Caller{RunID: 1}, Gate: core.Gate{Job: "audit", Branch: core.AnyBranch}, Candidates: []core.Candidate{{}}, Limit: 1,
	}, noon).Decide()
	w.Apply(w.Observe(core.Run{ID: 1, Status: "completed"}, []core.Job{{Name: "audit", Conclusion: "skipped"}}), noon)
	if refunds := w.Effects(noon).Movements; len(refunds) > 0 {
		t.Errorf("got %v", refunds)
	}
}
