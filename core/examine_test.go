package core

import (
	"fmt"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

func TestWhenARefusedRunIsHeldToHaveIgnoredTheGate(t *testing.T) {
	askedAndWorked := func(run evidence.Run) evidence.Job {
		job := did(run, "audit", evidence.Success)
		job.StartedAt = run.StartedAt
		return job
	}
	endedFirst := func(run evidence.Run) evidence.Job {
		job := asked(run, "prepare")
		job.CompletedAt = job.StartedAt
		return job
	}
	for name, c := range map[string]struct {
		step    string
		jobs    func(run evidence.Run) []evidence.Job
		ignored bool
	}{
		"another job asked": {"", func(run evidence.Run) []evidence.Job {
			return []evidence.Job{asked(run, "gate"), did(run, "audit", evidence.Success)}
		}, true},
		"only its own job could have":     {"", func(run evidence.Run) []evidence.Job { return []evidence.Job{endedFirst(run), askedAndWorked(run)} }, false},
		"its own job, but the step tells": {"Audit", func(run evidence.Run) []evidence.Job { return []evidence.Job{askedAndWorked(run)} }, true},
	} {
		s := newStage(t)
		s.usual.Gate.Step = c.step
		s.play(evidence.Schedule, evidence.Success)
		run := s.begin(evidence.Schedule)
		s.ask(run)
		s.deliver(s.end(run, c.jobs(run)...))
		equal(t, name, s.clock("").ignored(), c.ignored)
	}
}

func TestAReRunsWorkIsNotHeldAgainstTheRefusalOfItsFirstAttempt(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	run := s.again(s.play(evidence.Schedule, evidence.Skipped))
	s.deliver(s.end(run, did(run, "audit", evidence.Success)))
	equal(t, "ignored", s.clock("").ignored(), false)
}

func TestALoopIsNotHeldToTheRefusalOfAScope(t *testing.T) {
	s := newStage(t)
	s.selects("api")
	s.play(evidence.Schedule, evidence.Success)
	s.play(evidence.Schedule, evidence.Success)
	equal(t, "the code", s.clock("api").LastCode, NotDue)
	equal(t, "ignored", s.clock("api").ignored(), false)
}

func TestAForgottenRunIsNotKnownToHaveObeyed(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	s.play(evidence.Schedule, evidence.Success)
	run := s.begin(evidence.Schedule)
	s.ask(run)
	g := s.w.Gates[0]
	g.Runs, g.Forgotten = g.Runs[:2], g.Forgotten.with(run.ID)
	run = s.end(run, did(run, "audit", evidence.Skipped))
	s.w.Apply(Listed(run), s.now)
	s.deliver(run)
	equal(t, "ignored", s.clock("").ignored(), true)
}

func TestAnUnfinishedRunThatHasWorkedGetsANoteSoThatItsEndIsSought(t *testing.T) {
	for _, open := range []bool{false, true} {
		s := gated(t)
		run := s.begin(evidence.Schedule)
		if s.show(run, going(run, "audit (b)")); open {
			s.show(run, did(run, "audit (a)", evidence.Success))
		}
		s.deliver(run)
		_, noted := s.w.Gates[0].findNote(run.ID)
		equal(t, "noted", noted, open)
	}
}

func TestAGrantIsJudgedByNoLaterAttempt(t *testing.T) {
	s := newStage(t)
	run := s.again(s.play(evidence.Schedule, evidence.Skipped))
	s.deliver(s.end(run, failedEarly(run, "audit")))
	equal(t, "declined", s.clock("").grantOf(run.ID).Skipped, true)
}

func TestOnlyTheFinalViewOfARunHasTheLastWord(t *testing.T) {
	s := newStage(t)
	s.usePool(money.Pool{Limit: 1, Window: 7 * Day})
	run := s.begin(evidence.Schedule)
	s.ask(run)
	early := s.w.Observe(run, []evidence.Job{did(run, "audit (a)", evidence.Skipped)})
	s.w.Apply(early, s.now)
	equal(t, "refunds before the run ends", len(s.w.Effects(s.now).Movements), 0)
	s.deliver(s.end(run, did(run, "audit (a)", evidence.Skipped), failedEarly(run, "audit (b)")))
	s.w.Apply(early, s.now)
	equal(t, "declined", s.clock("").grantOf(run.ID).Skipped, false)
}

func TestALateWebhookClosesItsOwnAttemptAndNoLaterOne(t *testing.T) {
	s := newStage(t)
	s.selects("api")
	first := s.begin(evidence.Schedule)
	s.ask(first)
	first = s.end(first, asked(first, "gate"), did(first, "audit (a)", evidence.Failure))
	second := s.again(first)
	s.ask(second)
	s.show(second, did(second, "audit (a)", evidence.Success))
	s.wait(2 * time.Minute)
	s.deliver(first)
	equal(t, "the loop counts before its attempt is over", s.status("audit", "api").LastRunAt != nil, false)

	s.w.Gates[0].Runs[0].Examined = 0
	s.show(second, going(second, "audit (a)"))
	s.deliver(first)
	equal(t, "the attempt examined", s.w.Gates[0].note(first.ID).Examined, 1)
}

func TestAJobWithNoConclusionYetLeavesALoopUndecided(t *testing.T) {
	s := newStage(t)
	s.selects("api")
	run := s.begin(evidence.Schedule)
	s.ask(run)
	s.deliver(s.end(run, did(run, "audit (a)", evidence.Success), did(run, "audit (b)", "")))
	equal(t, "the attempt examined", s.w.Gates[0].note(run.ID).Examined, 0)
	equal(t, "outcomes", len(s.clock("api").Outcomes), 0)
}

func TestAnUnfinishedRunWithNoStartMayBeOfAnyAge(t *testing.T) {
	run := evidence.Run{Status: "queued", UpdatedAt: opening.Add(-Day)}
	equal(t, "its newest anchor", run.NewestAnchor(opening), opening)
}

func TestOnlyAJobThatHadARunnerCanHaveLostItsSteps(t *testing.T) {
	for _, hadRunner := range []bool{false, true} {
		jobs := evidence.Gate{Job: "audit"}.WorkIn(evidence.Run{}, []evidence.Job{{Name: "audit", Conclusion: evidence.Success, HadRunner: hadRunner}})
		equal(t, fmt.Sprint("with a runner: ", hadRunner), jobs[0].Doubtful, hadRunner)
	}
}

func TestAReRunOfFailedJobsIsNotHeldAgainstThatRefusalEither(t *testing.T) {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Success)
	run := s.begin(evidence.Schedule)
	s.ask(run)
	gate := asked(run, "gate")
	run = s.again(s.end(run, gate, did(run, "audit", evidence.Skipped)))
	s.deliver(s.end(run, copiedTo(run, gate), did(run, "audit", evidence.Success)))
	equal(t, "ignored", s.clock("").ignored(), false)
}

func TestARunWhoseJobsLagBehindItsEndGetsANoteToo(t *testing.T) {
	s := gated(t)
	run := s.begin(evidence.Schedule)
	s.deliver(s.end(run, did(run, "audit (a)", evidence.Success), going(run, "audit (b)")))
	_, noted := s.w.Gates[0].findNote(run.ID)
	equal(t, "noted", noted, true)
}

func TestALateWebhookDoesNotReopenTheReRunThatFollowedIt(t *testing.T) {
	s := newStage(t)
	first := s.play(evidence.Schedule, evidence.Failure)
	second := s.again(first)
	second = s.end(second, did(second, "audit", evidence.Success))
	s.deliver(second)
	s.deliver(first)
	equal(t, "its jobs are wanted again", s.w.WantsJobs(second), false)
}

func TestALateWebhookLeavesAReRunsWorkToTheReRun(t *testing.T) {
	s := gated(t)
	first := s.begin(evidence.Schedule)
	first = s.end(first, did(first, "audit (scoped: new)", evidence.Skipped))
	second := s.again(first)
	s.show(second, going(second, "audit (scoped: new)"))
	s.deliver(first)
	s.selects("new")
	s.inquire(s.begin(evidence.Schedule))
	equal(t, "a new clock wants the first attempt's jobs", s.w.WantsJobs(first), false)
}

func TestALegInDoubtCountsOnlyTowardsTheYardstickOfItsOwnTick(t *testing.T) {
	for event, want := range map[string][2]int{evidence.Schedule: {2, 1}, "push": {1, 1}} {
		s := newStage(t)
		s.usual.Gate.Step = ""
		s.play(evidence.Schedule, evidence.Skipped)
		s.clock("").Asker = askerSeparate
		run := s.begin(event)
		run = s.again(s.end(run, did(run, "audit (a)", evidence.Success), withoutItsStep(run, "audit (b)")))
		s.deliver(s.end(run, did(run, "audit (a)", evidence.Success)))
		outcomes := s.clock("").Outcomes
		equal(t, event, [2]int{outcomes[0].Legs, outcomes[1].Legs}, want)
	}
}

func TestAWebhookThatComesTwiceChangesNoOutcome(t *testing.T) {
	s := newStage(t)
	run := s.play(evidence.Schedule, evidence.Success)
	first := s.clock("").Outcomes[0]
	s.deliver(run)
	equal(t, "the outcome", s.clock("").Outcomes[0], first)
}

func TestARunByHandIsNoMendWhileALegMayStillFail(t *testing.T) {
	s := newStage(t)
	s.countsOnlyTheCron()
	s.play(evidence.Schedule, evidence.Failure)
	hand := s.begin(evidence.ByHand)
	s.show(hand, did(hand, "audit (a)", evidence.Success), going(hand, "audit (b)"))
	s.deliver(hand)
	equal(t, "the code", s.tick().Code, NotDue)
}
