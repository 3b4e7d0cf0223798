package core

import (
	"slices"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// looking has read the first page.
func (s *stage) looking() *Inquiry {
	q := s.inquire(s.begin(evidence.Schedule))
	q.Take(Fact{Read: Read{Kind: ReadPauses}})
	q.Take(s.fetch(q.Wants()[0]))
	return q
}

func TestARateLimitEndsTheLook(t *testing.T) {
	s := newStage(t)
	s.unasked(evidence.Schedule, evidence.Success)
	newer := s.unasked(evidence.Schedule, evidence.Success)
	s.faults[jobsIn(newer)] = &Fault{FaultRateLimited, "slow down"}
	equal(t, "the code", s.tick().Code, HistoryUnreadable)
	s.wantReads(page(1), jobsIn(newer))
}

func TestAReadThatWasNeverBegunIsAGap(t *testing.T) {
	s := newStage(t)
	oldest, proof := s.unasked(evidence.Schedule, evidence.Success), s.unasked(evidence.Schedule, evidence.Success)
	s.unasked(evidence.Schedule, evidence.Success)
	q := s.looking()
	q.Take(Fact{Read: jobsIn(oldest), Fault: &Fault{FaultRateLimited, "slow down"}})
	q.Take(s.fetch(jobsIn(proof)))
	says(t, "slow down", s.satisfy(q).Decide().Warnings...)
}

func TestAGapNamesGitHubsFirstFaultBeforeTheBudget(t *testing.T) {
	denied, passing := &Fault{FaultDenied, "denied"}, &Fault{FaultPassing, "passing"}
	late, spent := &Fault{FaultOutOfBudget, "late"}, &Fault{FaultOutOfBudget, "spent"}
	deleted := &Fault{FaultNotFound, "deleted"}
	for faults, want := range map[[2]*Fault]*Fault{
		{late, passing}: passing, {passing, late}: passing, {denied, passing}: denied, {late, spent}: late, {late, deleted}: late,
	} {
		s := newStage(t)
		s.usual.Force, s.unlisted = true, map[int64]bool{1: true, 2: true}
		s.tick()
		s.tick()
		s.usual.Force = false
		q := s.looking()
		for i, read := range q.Wants() {
			q.Take(Fact{Read: read, Fault: faults[i]})
		}
		says(t, "not read: "+want.Cause, s.satisfy(q).Decide().Warnings...)
	}
}

func TestARunWithNoTimeSaysNothingOfHowFarTheListingHasGone(t *testing.T) {
	for pageSize, want := range map[int]bool{1: true, 2: false} {
		s := newStage(t)
		q := s.inquire(evidence.Run{ID: 9})
		q.look = newLook()
		runs := []evidence.Run{{ID: 2, CreatedAt: s.now.Add(-8 * Day)}, {ID: 1}}
		q.takePage(list.Newest(runs, pageSize), true)
		equal(t, "it wants another page", !q.pastHorizon(), want)
	}
}

func TestARunOnTwoPagesIsReadOnce(t *testing.T) {
	s := newStage(t)
	run := s.unasked(evidence.Schedule, evidence.Success)
	q := s.looking()
	q.Take(Fact{Read: page(2), Runs: []evidence.Run{run}})
	equal(t, "reads wanted", len(q.Wants()), 1)
}

func TestTheListingStopsAtTheProofWhateverElseIsForced(t *testing.T) {
	s := newStage(t)
	s.pageSize, s.usual.Candidates = 2, []Candidate{{}, {Scope: "api", Force: true}}
	s.unasked(evidence.Schedule, evidence.Success)
	proof := s.unasked(evidence.Schedule, evidence.Success)
	s.ask(s.begin(evidence.Schedule))
	s.wantReads(page(1), jobsIn(proof))
}

func TestAnUnlistedGrantIsReadOnlyIfItCouldMeetAnOpenRequest(t *testing.T) {
	for name, c := range map[string]struct {
		forRequest, met bool
		want            Code
	}{
		"granted for the request": {true, false, NotDue},
		"granted before it":       {false, false, Requested},
		"another run has met it":  {true, true, Due},
	} {
		s := gated(t)
		s.request()
		run := s.begin(evidence.Schedule)
		s.ask(run)
		s.end(run, did(run, "audit", evidence.Success))
		s.unlisted[run.ID], s.clock("").grantOf(run.ID).ForRequest = true, c.forRequest
		s.wait(7 * time.Hour)
		s.deliver(s.unasked(evidence.Schedule, evidence.Success))
		if c.met {
			s.usual.Force = true
			s.play(evidence.Schedule, evidence.Success)
			s.usual.Force = false
			s.wait(8 * Day)
		}
		equal(t, name, s.tick().Code, c.want)
		equal(t, name+", and read", slices.Contains(s.reads, Read{ReadRun, run.ID}), c.want == NotDue)
	}
}

func TestAReplayedLookThatDidNotSeeTheAskerSaysNothingOfIt(t *testing.T) {
	s := newStage(t)
	s.usual.Gate.Step = ""
	run := s.begin(evidence.Schedule)
	lost := s.satisfy(s.inquire(run))
	s.w = &Workflow{}
	s.inquire(run).Resume(lost)
	equal(t, "the asker", s.clock("").Asker, askerUnknown)
}

func TestAReplayedLookReadsWhatAClockKnewThatHasSinceGone(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.wait(8 * Day)
	run := s.begin(evidence.Schedule)
	first := s.satisfy(s.inquire(run))
	s.w = &Workflow{}
	second := s.inquire(run)
	second.Resume(first)
	equal(t, "the code", s.satisfy(second).Decide().Only().Code, Due)
}

func TestTheAskingRunIsReadOnlyForWorkThatAnOpenCandidateCannotTrustYet(t *testing.T) {
	for name, c := range map[string]struct {
		scopes     []string
		conclusion string
		asker      asker
		want       bool
	}{
		"its work":              {[]string{"open"}, evidence.Success, askerUnknown, true},
		"and then another's":    {[]string{"open", "forced"}, evidence.Success, askerUnknown, true},
		"only another's":        {[]string{"forced"}, evidence.Success, askerUnknown, false},
		"a skipped job":         {[]string{"open"}, evidence.Skipped, askerUnknown, false},
		"a job known to ask it": {[]string{"open"}, evidence.Success, askerSame, false},
	} {
		s := newStage(t)
		s.usual.Gate.Step, s.usual.Candidates = "", []Candidate{{Scope: "open"}, {Scope: "forced", Force: true}}
		q := s.inquire(s.begin(evidence.Schedule))
		q.look = newLook()
		s.clock("open").Asker = c.asker
		for _, scope := range c.scopes {
			run := s.begin(evidence.Schedule)
			q.takeJobs(run, []evidence.Job{did(run, "audit (scoped: "+scope+")", c.conclusion)})
		}
		equal(t, name, q.wantsOwnJobs(q.readingList(q.interests())), c.want)
	}
}

func TestALookForNoCandidateStillTeachesTheClocks(t *testing.T) {
	s := gated(t)
	run := s.unasked(evidence.Schedule, evidence.Success)
	s.selects()
	q := s.inquire(s.begin(evidence.Schedule))
	q.look = newLook()
	q.takeJobs(run, s.jobs[run.ID])
	equal(t, "outcomes", len(s.clock("").Outcomes), 1)
}

func TestADeniedLookCountsOnlyForTheClocksThatNeededIt(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.selects("", "new")
	s.faults[page(1)] = &Fault{FaultDenied, "denied"}
	s.ask(s.begin(evidence.Schedule))
	equal(t, "denied looks", [2]int{s.clock("").DeniedLooks, s.clock("new").DeniedLooks}, [2]int{0, 1})
}

func TestAYardstickIsSoughtOnce(t *testing.T) {
	s := newStage(t)
	weekly := s.usual.Policy
	s.play("push", evidence.Success)
	s.play(evidence.Schedule, evidence.Skipped)
	for _, conclusion := range []string{evidence.Skipped, evidence.Success} {
		s.wait(Day)
		s.usual.Policy.Interval = time.Hour
		s.play(evidence.Schedule, conclusion)
		s.usual.Policy = weekly
		s.play(evidence.Schedule, evidence.Skipped)
		equal(t, "the code", s.clock("").LastCode, NotDue)
		s.wantReads()
	}
}

func TestAReRunDoesNotGiveUpOnItsOwnGrant(t *testing.T) {
	s := newStage(t)
	misnamed := s.begin(evidence.Schedule)
	s.ask(misnamed)
	s.deliver(s.end(misnamed, did(misnamed, "other", evidence.Success)))
	run := s.begin(evidence.Schedule)
	s.ask(run)
	s.unlisted[run.ID] = true
	s.wait(7 * time.Hour)
	equal(t, "the code", s.ask(s.again(run)).Only().Code, FirstRun)
}

func TestAGrantIsNotDatedByAnEarlierAttemptThatIsStillListed(t *testing.T) {
	s := newStage(t)
	first := s.play(evidence.Schedule, evidence.Failure)
	s.wait(Day)
	second := s.again(first)
	s.runs[first.ID] = first
	s.ask(second)
	equal(t, "the grant's date", s.clock("").grantOf(first.ID).when(), stampOf(s.now))
}

func TestTheListingGoesOnForAReRunOfAnOldRunUnlessASkipIsProved(t *testing.T) {
	for name, prepare := range map[string]func(*stage){
		"it is due": func(s *stage) {
			s.usual.Policy = Policy{Interval: Day, Retry: &Retry{Interval: 30 * Day, Max: 1}}
			for _, conclusion := range []string{evidence.Skipped, evidence.Skipped, evidence.Success} {
				s.unasked(evidence.Schedule, conclusion)
			}
			s.wait(2 * Day)
		},
		"it backs off": func(s *stage) {
			s.usual.Policy.Backoff = &Backoff{Interval: Day, Limit: 3, Default: true}
			for range 3 {
				run := s.begin(evidence.Schedule)
				s.end(run, failedEarly(run, "audit"))
			}
		},
	} {
		s := newStage(t)
		s.pageSize = 4
		old := s.unasked(evidence.Schedule, evidence.Skipped)
		prepare(s)
		old = s.again(old)
		s.end(old, did(old, "audit", evidence.Success))
		equal(t, name, s.tick().Code, NotDue)
	}
}

func TestAnUnlistedRunThatCouldHoldNoGateIsNotRead(t *testing.T) {
	s := newStage(t)
	s.countsOnlyTheCron()
	hand := s.begin(evidence.ByHand)
	s.ask(hand)
	s.unlisted[hand.ID] = true
	s.tick()
	s.wantReads(page(1))
}

func TestAConflictCostsNoSecondLook(t *testing.T) {
	s := newStage(t)
	s.unasked(evidence.Schedule, evidence.Success)
	run := s.begin(evidence.Schedule)
	first := s.satisfy(s.inquire(run))
	s.w = &Workflow{}
	second := s.inquire(run)
	second.Resume(first)
	equal(t, "the code", s.satisfy(second).Decide().Only().Code, NotDue)
	s.wantReads()
}

func TestAnAnchorWhoseJobsLagBehindItsEndIsReadAgain(t *testing.T) {
	s := newStage(t)
	s.countsOnlyTheCron()
	run := s.begin(evidence.Schedule)
	s.ask(run)
	run = s.end(run, did(run, "audit (a)", evidence.Success), going(run, "audit (b)"))
	s.tick()
	s.show(run, did(run, "audit (a)", evidence.Success), did(run, "audit (b)", evidence.Failure))
	s.wait(time.Hour)
	says(t, "The work is red", s.tick().Reason)
}

func TestAnAnchorThatEndedLongAgoAndWillShowNoMoreIsSoughtOnce(t *testing.T) {
	s := newStage(t)
	s.countsOnlyTheCron()
	run := s.begin(evidence.Schedule)
	s.ask(run)
	// A job that is dated in the future keeps every view of its run from being the last.
	misdated := did(run, "audit (b)", evidence.Success)
	misdated.Attempt, misdated.StartedAt = 2, s.now.Add(400*Day)
	s.deliver(s.end(run, did(run, "audit (a)", evidence.Success), misdated))
	s.wait(Day)
	equal(t, "the first tick's source", s.tick().Source, FromGitHub)
	equal(t, "the next one's", s.tick().Source, FromCache)
}
