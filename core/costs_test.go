package core

import (
	"fmt"
	"testing"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

// tenMinutes is what a job that [did] makes costs.
const tenMinutes = money.Dollar * 6 / 100

// entry is the zero one if the journal has none for the attempt.
func (s *stage) entry(run evidence.Run) money.Entry {
	if e := s.w.Journal.Entry(money.Attempt{Run: run.ID, Number: run.Attempt}); e != nil {
		return *e
	}
	return money.Entry{}
}

// gated has a clock, and a journal that is empty.
func gated(t *testing.T) *stage {
	s := newStage(t)
	s.play(evidence.Schedule, evidence.Skipped)
	return s
}

func TestALoopsRunnerIsSharedByTheScopesThatItServed(t *testing.T) {
	for want, names := range map[money.Amount][]string{tenMinutes / 2: {"audit"}, tenMinutes: {"audit (scoped: a)", "audit (scoped: b)"}} {
		s := newStage(t)
		s.selects("a", "b", "c")
		s.usual.Limit = 2
		run := s.begin(evidence.Schedule)
		s.ask(run)
		var jobs []evidence.Job
		for _, name := range names {
			jobs = append(jobs, did(run, name, evidence.Success))
		}
		s.deliver(s.end(run, jobs...))
		equal(t, fmt.Sprint(names), s.clock("a").LastRunner.Dollars, want)
	}
}

func TestOnlyJobsThatRanOnARunnerAreBilled(t *testing.T) {
	s := gated(t)
	run := s.begin(evidence.Schedule)
	passedOver, noRunner, gpu := did(run, "audit (a)", evidence.Skipped), did(run, "audit (b)", evidence.Success), did(run, "audit (c)", evidence.Success)
	passedOver.HadRunner, noRunner.HadRunner, gpu.Labels = true, false, []string{"gpu"}
	s.deliver(s.end(run, passedOver, noRunner, gpu, did(run, "audit (d)", evidence.Success)))
	equal(t, "jobs entered", len(s.entry(run).Jobs), 2)
	equal(t, "labels with no price", fmt.Sprint(s.entry(run).Unpriced), "[gpu]")
	equal(t, "the next reservation", s.clock("").LastRunner.Dollars, tenMinutes)
}

func TestAJobIsACopyOnlyIfItEndedBeforeItsReRunBegan(t *testing.T) {
	old := opening.Add(-time.Hour)
	for name, c := range map[string]struct {
		job    evidence.Work
		latest int
		want   bool
	}{
		"in the re-run":         {evidence.Work{Attempt: 2, StartedAt: old}, 2, true},
		"with no time":          {evidence.Work{Attempt: 2}, 2, false},
		"in an earlier attempt": {evidence.Work{Attempt: 2, StartedAt: old}, 3, false},
		"with no re-run":        {evidence.Work{Attempt: 1, StartedAt: old}, 1, false},
	} {
		x := examination{Observation: Listed(evidence.Run{Attempt: c.latest, StartedAt: opening})}
		equal(t, name, x.copied(c.job), c.want)
	}
}

func TestAnAttemptIsDatedByItsStartOrTheEarliestSignOfIt(t *testing.T) {
	at := func(hours time.Duration) time.Time { return opening.Add(hours * time.Hour) }
	jobs := []evidence.Work{{StartedAt: at(-3)}, {}, {StartedAt: at(-2)}}
	for name, c := range map[string]struct {
		number           int
		created, started time.Time
		jobs             []evidence.Work
		want             time.Time
	}{
		"the latest":            {3, at(-9), at(-1), jobs, at(-1)},
		"the first":             {1, at(-9), at(-1), jobs, at(-9)},
		"one between":           {2, at(-9), at(-1), jobs, at(-3)},
		"with no start":         {3, at(-9), time.Time{}, jobs, at(-3)},
		"started in the future": {3, at(-9), at(1), jobs, at(-3)},
		"with no creation":      {1, time.Time{}, at(-1), jobs, at(-3)},
		"created in the future": {1, at(1), at(-1), nil, opening},
	} {
		x := examination{Observation: Listed(evidence.Run{Attempt: 3, CreatedAt: c.created, StartedAt: c.started}), now: opening}
		got, _ := x.began(c.number, c.jobs)
		equal(t, name, got, c.want.Unix())
	}
}

func TestARunIsGatedIfItAskedOrCameAfterTheFirstAsk(t *testing.T) {
	s := newStage(t)
	before := s.unasked(evidence.Schedule, evidence.Success)
	s.wait(8 * Day)
	first, after := s.play(evidence.Schedule, evidence.Success), s.unasked("push", evidence.Success)
	s.deliver(after)
	for run, want := range map[evidence.Run]bool{before: false, first: true, after: true} {
		equal(t, fmt.Sprint("run ", run.ID, " is real"), s.entry(run).Real, true)
		equal(t, fmt.Sprint("run ", run.ID, " is gated"), s.entry(run).Gated, want)
	}
}

func TestOneScopesFailureFailsTheAttempt(t *testing.T) {
	scopes := []string{"a", "b", "c", "d", "e", "f", "g", "h"}
	for failing := range scopes {
		s := newStage(t)
		s.selects(scopes...)
		run := s.begin(evidence.Schedule)
		s.ask(run)
		var jobs []evidence.Job
		for _, scope := range scopes {
			jobs = append(jobs, did(run, "audit (scoped: "+scope+")", evidence.Success))
		}
		jobs[failing].Conclusion = evidence.Failure
		s.deliver(s.end(run, jobs...))
		equal(t, "failed", s.entry(run).Failed, true)
	}
}

func TestAReRunClaimsNothingUntilItsOwnJobHasRun(t *testing.T) {
	for name, job := range map[string]func(run evidence.Run, first evidence.Job) evidence.Job{
		"a copy":      copiedTo,
		"skipped":     func(run evidence.Run, _ evidence.Job) evidence.Job { return did(run, "audit", evidence.Skipped) },
		"still going": func(run evidence.Run, _ evidence.Job) evidence.Job { return going(run, "audit") },
	} {
		s := newStage(t)
		s.usual.Cost = money.Dollar
		run := s.play(evidence.Schedule, evidence.Success)
		run = s.again(run)
		s.show(run, job(run, s.jobs[run.ID][0]))
		s.deliver(run)
		equal(t, name, len(s.entry(run).Claims), 0)
	}
}

func TestWorkWithNoGrantIsClaimedByTheLegThatSpentIt(t *testing.T) {
	for _, legs := range [][2]string{{"audit (a)", "audit (b)"}, {"audit (b)", "audit (a)"}} {
		s := gated(t)
		run, fruitless := s.begin(evidence.Schedule), s.begin(evidence.Schedule)
		s.deliver(s.end(run, did(run, legs[0], evidence.Success), did(run, legs[1], evidence.Skipped)))
		s.deliver(s.end(fruitless, failedEarly(fruitless, "audit")))
		if claims := s.entry(run).Claims; len(claims) != 1 || claims[0].Work != money.DigestOf(legs[0]) {
			t.Errorf("with %s spent, the claims are %+v", legs[0], claims)
		}
		equal(t, "claims of a run that spent nothing", len(s.entry(fruitless).Claims), 0)
	}
}

func TestEachAttemptWorksOnItsOwnTerms(t *testing.T) {
	s := newStage(t)
	s.usual.Cost = money.Dollar
	first := s.play(evidence.Schedule, evidence.Failure)
	unasked := s.again(first)
	last := s.again(s.end(unasked, did(unasked, "audit", evidence.Failure)))
	s.ask(last)
	s.w.Journal = money.Journal{}
	s.deliver(s.end(last, did(last, "audit", evidence.Success)))
	// The first attempt's terms are in the books by now.
	for run, want := range map[evidence.Run]money.Amount{first: 0, unasked: money.Dollar, last: money.Dollar} {
		if claims := s.entry(run).Claims; len(claims) != 1 || claims[0].Terms.Estimate != want {
			t.Errorf("attempt %d claims %+v, want an estimate of %s", run.Attempt, claims, want)
		}
		equal(t, "over", s.entry(run).Over, true)
	}
}

func TestWhatEndsAReservation(t *testing.T) {
	onTopic := func(run evidence.Run) evidence.Run {
		run.Branch = "topic"
		return run
	}
	for name, c := range map[string]struct {
		see  func(s *stage, first, second, other evidence.Run)
		held bool
	}{
		"its end on a branch that no gate reads": {func(s *stage, _, second, _ evidence.Run) { s.w.Apply(Listed(onTopic(s.end(second))), s.now) }, false},
		"its end, before the jobs are read":      {func(s *stage, _, second, _ evidence.Run) { s.w.Apply(Listed(s.end(second)), s.now) }, true},
		"an earlier attempt's end there":         {func(s *stage, first, _, _ evidence.Run) { s.w.Apply(Listed(onTopic(first)), s.now) }, true},
		"another run's end there":                {func(s *stage, _, _, other evidence.Run) { s.w.Apply(Listed(onTopic(other)), s.now) }, true},
		"another run's jobs":                     {func(s *stage, _, _, other evidence.Run) { s.deliver(other) }, true},
		"an earlier attempt's late webhook": {func(s *stage, first, second, _ evidence.Run) {
			s.show(second, going(second, "audit"))
			s.deliver(first)
		}, true},
	} {
		s := newStage(t)
		s.usual.Cost = money.Dollar
		first := s.play(evidence.Schedule, evidence.Failure)
		second := s.again(first)
		s.ask(second)
		c.see(s, first, second, s.end(s.again(s.again(s.begin("push")))))
		equal(t, name, s.entry(second).ReservedUntil != 0, c.held)
	}
}

func TestAReportIsDatedByItsAttemptsGrant(t *testing.T) {
	s := newStage(t)
	run := s.begin(evidence.Schedule)
	s.ask(run)
	s.wait(40 * Day)
	for number, want := range map[int]time.Time{1: run.StartedAt, 2: s.now} {
		e := s.w.EnterSpend(Spend{Caller: Caller{RunID: run.ID, RunAttempt: number}, Dollars: money.Dollar}, s.now)
		equal(t, fmt.Sprint("attempt ", number), e.Began, want.Unix())
	}
}
