package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
)

func TestAGrantsTransitions(t *testing.T) {
	proven := func(g *grant) { g.judge(finding{}) }
	doubted := func(g *grant) { g.judge(finding{doubt: doubtNoJob}) }
	type step = func(*grant)
	end, giveUp, spend := (*grant).end, func(g *grant) { g.giveUp(doubtUnreadable) }, (*grant).spend
	awaitApproval := func(g *grant) { g.giveUp(doubtApproval) }
	for name, c := range map[string]struct {
		steps []step
		state grantState
		doubt doubt
	}{
		"its run ends":                    {[]step{end}, ended, ""},
		"nothing shows its end":           {[]step{giveUp}, lapsed, doubtUnreadable},
		"a look shows why it lapsed":      {[]step{giveUp, awaitApproval}, lapsed, doubtApproval},
		"a failed look leaves that cause": {[]step{awaitApproval, giveUp}, lapsed, doubtApproval},
		"it ends after it lapsed":         {[]step{giveUp, end}, unproven, doubtUnreadable},
		"its jobs cannot be read":         {[]step{end, giveUp}, unproven, doubtUnreadable},
		"its jobs show no work":           {[]step{end, proven, giveUp}, settled, ""},
		"its jobs show nothing":           {[]step{end, doubted}, unproven, doubtNoJob},
		"a leg is spent after it lapsed":  {[]step{giveUp, spend}, held, ""},
		"it ends after a leg was spent":   {[]step{spend, end}, settled, ""},
		"a re-run does the work":          {[]step{doubted, spend}, settled, ""},
		"work outweighs a finding":        {[]step{spend, doubted}, settled, ""},
	} {
		var g grant
		for _, step := range c.steps {
			step(&g)
		}
		if g.State != c.state || g.Doubt != c.doubt {
			t.Errorf("%s: the state is %d with the doubt %q, want %d with %q", name, g.State, g.Doubt, c.state, c.doubt)
		}
	}
}

func TestAGrantThatHasFailedStaysSoAfterAGreenReRun(t *testing.T) {
	s := newStage(t)
	run := s.again(s.play(evidence.Schedule, evidence.Failure))
	s.deliver(s.end(run, did(run, "audit", evidence.Success)))
	equal(t, "failed", s.clock("").grantOf(run.ID).Failed, true)
}

func TestALapsedGrantIsPutDownToApprovalOnlyIfItsOwnRunWaits(t *testing.T) {
	for status, want := range map[string]doubt{"waiting": doubtApproval, "in_progress": doubtUnfinished} {
		s := newStage(t)
		s.usual.Policy.Interval = time.Hour
		granted := s.begin(evidence.Schedule)
		s.ask(granted)
		granted.Status = status
		s.show(granted, asked(granted, "gate"))
		other := s.begin(evidence.Schedule)
		s.show(other, evidence.Job{Name: "audit", Attempt: 1, Status: "waiting"})
		s.wait(longestJob)
		s.tick()
		equal(t, status, s.clock("").grantOf(granted.ID).Doubt, want)
	}
}

func TestAStartIsATickEvenIfNoRecordOfItsDispatchIsLeft(t *testing.T) {
	s := newStage(t)
	s.countsOnlyTheCron()
	run, ask := s.begin(evidence.ByHand), s.usual
	ask.Caller = Caller{RunID: run.ID, RunAttempt: 1, Event: run.Event, Branch: run.Branch, Started: true}
	s.satisfy(s.w.Ask(ask, s.now)).Decide()
	equal(t, "the next tick", s.tick().Code, InFlight)
	equal(t, "the event that could pass for a mend by hand", s.clock("").grantOf(run.ID).Event, "")
}
