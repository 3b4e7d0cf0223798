package core

import (
	"slices"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/format1"
)

func TestEachProofOfFormat1KeepsItsMeaning(t *testing.T) {
	for _, c := range []struct {
		proof string
		ended int
		want  grant
	}{
		{"", 0, grant{State: held}},
		{"", 1, grant{State: ended}},
		{"spent", 0, grant{State: held, Spent: true}},
		{"skipped", 1, grant{State: settled, Skipped: true}},
		{"unspent", 1, grant{State: settled}},
		{"unreadable", 0, grant{State: lapsed, Doubt: doubtUnreadable}},
		{"no_job", 1, grant{State: unproven, Doubt: doubtNoJob}},
	} {
		c.want.Replies.Granted = attempt(1)
		if got := grantFromFormat1(format1.Grant{First: 1, Attempt: 1, Ended: c.ended, Proof: c.proof}); got != c.want {
			t.Errorf("%q, ended in %d, became %+v", c.proof, c.ended, got)
		}
	}
}

func TestEachNoteOfFormat1KeepsItsMeaning(t *testing.T) {
	g := gateFromFormat1(format1.Gate{
		Clocks: []format1.Clock{{Scope: "api", Grants: []format1.Grant{{Run: 3, First: 1, Attempt: 1}}}},
		Notes: []format1.Note{
			{ID: 1}, {ID: 2, Flags: format1.Asked}, {ID: 3, Flags: format1.Asked}, {ID: 4, Flags: format1.Asked | format1.GrantedWhole},
		},
	})
	for i, want := range []given{neverAsked, refusedAll, grantedScopes, grantedWhole} {
		if got := g.Runs[i].Given; got != want {
			t.Errorf("run %d stands at %d, want %d", i+1, got, want)
		}
	}
	if got := g.Clocks["api"].AskedBy; !slices.Equal(got, runSpans{{2, 4}}) {
		t.Errorf("it answered %v", got)
	}
}

func TestAFailureOfFormat1NamesNoEventOrBranch(t *testing.T) {
	w := fromFormat1(format1.Workflow{Gates: []format1.Gate{{
		Job: "suite", Branch: "main", Clocks: []format1.Clock{{Outcomes: []format1.Outcome{{Run: 1, Failure: "failure", SHA: "a"}}}},
	}}})
	want := []RecordedRed{{Run: evidence.Run{ID: 1, SHA: "a", Conclusion: evidence.Failure}, Gate: w.Gates[0].Gate}}
	if got := w.Recorded().Reds; !slices.Equal(got, want) {
		t.Errorf("its reds are %+v", got)
	}
}

func TestAnOutcomeWhoseLegsWereNotCountedIsAYardstickAndNeverPartial(t *testing.T) {
	night, push := outcome{Run: 1, At: 1, Spent: true, Scheduled: true}, outcome{Run: 2, At: 2, Spent: true}
	if got := (track{outcomes: []outcome{night, push}}).yardstick(push); got != night || push.mayBePartial() {
		t.Errorf("the yardstick is %+v", got)
	}
}

func TestAScheduledClockOfFormat1IsNotTidiedBeforeThreeTicksHavePassedItOver(t *testing.T) {
	w := fromFormat1(format1.Workflow{Gates: []format1.Gate{{Clocks: []format1.Clock{{LastScheduled: 1}}}, {}}})
	if w.LastRun = 9; w.tidy(time.Unix(1000, 0)) || len(w.Gates) != 1 {
		t.Errorf("%d gates are left, the first with %d clocks", len(w.Gates), len(w.Gates[0].Clocks))
	}
}

func TestAClockOfFormat1HasRetriesOnlyIfItHadThem(t *testing.T) {
	for _, retries := range []bool{false, true} {
		equal(t, "retries", clockFromFormat1(format1.Clock{Retries: retries}, runSpan{}).Policy.Retry != nil, retries)
	}
}

func TestAnAnchorOfAnOlderFormatProvesASkipUnlessItIsKnownToBeUnscheduled(t *testing.T) {
	for name, c := range map[string]struct {
		stored outcome
		event  string
		want   Code
	}{
		"a tick of format 2":          {outcome{Legs: 1, Scheduled: true}, "", NotDue},
		"another run of format 2":     {outcome{Legs: 1}, "", FirstRun},
		"which was a push":            {outcome{Legs: 1}, "push", FirstRun},
		"which was a counted release": {outcome{Legs: 1}, "release", NotDue},
		"a run of format 1":           {outcome{}, "", NotDue},
	} {
		s := newStage(t)
		s.usual.Policy.NamesJob, s.usual.Policy.Uncounted = true, Events{AllBut: true, Names: []string{"release"}}
		run := s.play(c.event, evidence.Success)
		c.stored.Run, c.stored.Attempt, c.stored.At, c.stored.Spent = run.ID, 1, stampOf(run.StartedAt), true
		s.clock("").Outcomes, s.unlisted[run.ID] = []outcome{c.stored}, c.event == ""
		s.wait(Day)
		equal(t, name, s.tick().Code, c.want)
	}
}
