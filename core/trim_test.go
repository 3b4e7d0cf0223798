package core

import (
	"slices"
	"testing"
	"time"

	"duegate/core/evidence"
)

func TestNotesGoWhenTheyAreOldOrTooManyButNotOffTheFirstPage(t *testing.T) {
	const since, runs = 100, pageOfNotes + 6
	g := &gateState{Clocks: map[string]*clock{"": {Grants: []grant{{Run: 2}}, Outcomes: []outcome{{Run: 1}, {Run: 3, Open: true}}}}}
	for id := range int64(runs) {
		g.Runs = append(g.Runs, runNote{ID: id + 1})
	}
	for _, recent := range []int{1, 4, 5} {
		g.Runs[recent-1].At = since
	}
	g.trimNotes(since, runs-2)
	var left []int64
	for _, n := range g.Runs[:5] {
		left = append(left, n.ID)
	}
	if !slices.Equal(left, []int64{2, 3, 4, 5, 7}) || g.Forgotten != (runSpan{1, 6}) {
		t.Errorf("the oldest notes are %v, and %v is forgotten", left, g.Forgotten)
	}
}

func TestOnlyGrantsThatMayStillHoldTheGateOutlastTheHistory(t *testing.T) {
	now := time.Unix(1000, 0)
	c := &clock{Grants: []grant{{Run: 1, At: 1000}, {Run: 2, At: 1000, Spent: true}, {Run: 3, At: 1000, State: ended}, {Run: 4}}}
	c.trim(depth{history: 1, awaited: 8}, now)
	if len(c.Grants) != 3 || c.Grants[0].Run != 1 || c.Grants[1].Run != 2 {
		t.Errorf("%+v are left", c.Grants)
	}
}

func TestSpansJoinOnlyTheirNeighboursAndCloseTheirOldestGaps(t *testing.T) {
	spans := runSpans{{1, 2}, {5, 6}, {20, 21}}.with(8, runSpan{6, 10})
	if !slices.Equal(spans, runSpans{{1, 2}, {5, 8}, {20, 21}}) {
		t.Fatalf("got %v", spans)
	}
	if spans = spans.without(5).without(21).atMost(2); !slices.Equal(spans, runSpans{{1, 8}, {20, 20}}) {
		t.Errorf("got %v", spans)
	}
}

func TestAMendIsKeptForARerunOfTheRunThatConfirmedIt(t *testing.T) {
	c := &clock{Policy: Policy{NamesJob: true, Uncounted: Events{AllBut: true, Names: []string{evidence.Schedule}}}, Outcomes: []outcome{
		{Run: 1, At: 10, Spent: true, Legs: 1, Scheduled: true, Failure: evidence.Failure},
		{Run: 2, At: 20, Spent: true, Legs: 1, Event: evidence.ByHand},
		{Run: 3, At: 30, Spent: true, Legs: 1, Scheduled: true},
	}}
	c.trim(depth{history: 1}, opening)
	equal(t, "the mend", c.track(c.Policy, 3).mend().Run, 2)
}

func TestTwoViewsOfAnAttemptMergeTheSameEitherWay(t *testing.T) {
	for _, c := range [][3]outcome{
		{{At: 9, FailedAnew: true, Open: true}, {At: 5, Spent: true, Doubtful: true, Scheduled: true}, {At: 5, Spent: true, Doubtful: true, FailedAnew: true, Scheduled: true}},
		{{At: 9, Spent: true, Doubtful: true}, {At: 5, Spent: true}, {At: 9, Spent: true}},
		{{At: 5, MaybeSpent: true}, {At: 5}, {At: 5, MaybeSpent: true}},
		{{At: 5, Event: "workflow_dispatch"}, {At: 5, Scheduled: true}, {At: 5, Scheduled: true}},
	} {
		if one, other := c[0].merged(c[1]), c[1].merged(c[0]); one != c[2] || other != c[2] {
			t.Errorf("got %+v and %+v, want %+v", one, other, c[2])
		}
	}
}

func TestTheFailuresOfABackoffOutlastTheHistoryAndOlderOnesDoNot(t *testing.T) {
	c := &clock{Policy: Policy{Interval: Day, Backoff: &Backoff{Interval: Day, Limit: 5}}}
	for run := range int64(8) {
		c.add(outcome{Run: run + 1, Attempt: 1, At: stampOf(opening), Failure: evidence.Failure, Scheduled: true})
	}
	c.trim(leanDepth(1), opening)
	equal(t, "failures kept", len(c.Outcomes), 5)
}

func TestARequestStaysMetWhenTheGrantThatMetItIsDropped(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.request()
	s.play(evidence.Schedule, evidence.Success)
	s.w.trim(fullDepth(pageOfNotes), s.now)
	s.clock("").Grants = nil
	equal(t, "the code", s.tick().Code, NotDue)
}
