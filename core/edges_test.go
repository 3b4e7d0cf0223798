package core_test

import (
	"errors"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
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
	q := (&core.Workflow{}).Ask(core.Ask{Gate: evidence.Gate{Branch: "main"}}, noon)
	if q.Decide(); len(q.Wants()) > 0 || q.Explain() != nil {
		t.Errorf("got %v", q.Explain())
	}
}

func TestAGrantOfNoPoolGivesNothingBack(t *testing.T) {
	w := &core.Workflow{}
	w.Ask(core.Ask{
		Caller: core.Caller{RunID: 1}, Gate: evidence.Gate{Job: "audit", Branch: evidence.AnyBranch}, Candidates: []core.Candidate{{}}, Limit: 1,
	}, noon).Decide()
	w.Apply(w.Observe(evidence.Run{ID: 1, Status: "completed"}, []evidence.Job{{Name: "audit", Conclusion: "skipped"}}), noon)
	if refunds := w.Effects(noon).Movements; len(refunds) > 0 {
		t.Errorf("got %v", refunds)
	}
}

func TestAnUnknownEventIsInEverySetButTheEmptyOne(t *testing.T) {
	for name, events := range map[string]core.Events{"none": {}, "all": {AllBut: true}, "some": {Names: []string{"push"}}} {
		if has := events.Has(""); has != (name != "none") {
			t.Errorf("%s has it: %t", name, has)
		}
	}
}

func TestOnlyTheCaseOfItsJobMayDifferInTwoNamesOfAClock(t *testing.T) {
	id := core.ClockID{Job: "audit", Step: "Audit", Branch: "main", Scope: "api"}
	for other, want := range map[core.ClockID]bool{
		{Job: "AUDIT", Step: "Audit", Branch: "main", Scope: "api"}: true,
		{Job: "scan", Step: "Audit", Branch: "main", Scope: "api"}:  false,
		{Job: "audit", Step: "audit", Branch: "main", Scope: "api"}: false,
		{Job: "audit", Step: "Audit", Branch: "Main", Scope: "api"}: false,
		{Job: "audit", Step: "Audit", Branch: "main", Scope: "API"}: false,
	} {
		if id.Same(other) != want {
			t.Errorf("%+v is the same: %t", other, !want)
		}
	}
}
