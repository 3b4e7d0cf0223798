package simulation

import (
	"context"
	"slices"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/release"
	"duegate/internal/request"
	"duegate/internal/store"
)

func (s *stage) pause(d time.Duration) {
	s.t.Helper()
	if err := s.service.Fleet().Pause(s.t.Context(), core.Pause{Repository: core.Everything, Until: s.now.Add(d)}); err != nil {
		s.t.Fatal(err)
	}
}

func TestARefusedRerunOfAJobThatAsksAndWorksIsNoWork(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit"})
	s.expect(1, nil, core.FirstRun)
	s.deliver(s.end(1, shown("audit", failure)))
	s.pause(time.Minute)
	s.expect(1, nil, core.Paused)
	s.deliver(s.end(1, shown("audit", success)))
	s.expect(2, nil, core.FirstRun)
}

func TestAGrantToARerunDoesNotMakeWorkOfTheSkipBeforeIt(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit"})
	s.pause(time.Minute)
	s.expect(1, nil, core.Paused)
	s.deliver(s.end(1, shown("audit", success)))
	s.expect(1, nil, core.FirstRun)
	s.deliver(s.end(1, shown("audit", failure)))
	s.expect(2, nil, core.FirstRun)
}

func TestARerunLoopStandsOnlyForWhatItWasToldThisTime(t *testing.T) {
	for name, candidates := range map[string]string{"deferred": "api,web", "no longer a candidate": "web"} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, request.Fields{"job": "audit", "step": workStep, "candidates": "api,web", "limit": "1"})
			s.expect(1, nil, core.FirstRun, core.Deferred)
			s.deliver(s.end(1, shown("audit", failure)))
			if again := s.ask(1, request.Fields{"candidates": candidates}); again.Selected[0] != "web" {
				t.Fatalf("the re-run selected %q, want web", again.Selected)
			}
			s.deliver(s.end(1, shown("audit", success)))
			s.expect(2, nil, core.FirstRun, core.NotDue)
		})
	}
}

func TestARerunOfFailedJobsActsOnTheGrantThoughAnotherJobRunsBeforeTheWork(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "candidates": "api"})
	timed := func(name, conclusion string, attempt int, start time.Time) evidence.Job {
		j := shown(name, conclusion)
		j.Attempt, j.StartedAt, j.CompletedAt = attempt, start, start.Add(5*time.Second)
		return j
	}
	asked, later := s.now, 10*time.Second
	s.expect(1, nil, core.FirstRun)
	s.jobs[1] = []evidence.Job{timed("gate", success, 1, asked), timed("build", failure, 1, asked.Add(later))}
	s.wait(day)
	s.begin(1)
	rerun := s.end(1)
	s.jobs[1] = append(s.jobs[1],
		timed("gate", success, 2, asked), timed("build", success, 2, rerun.StartedAt), timed("audit", success, 2, rerun.StartedAt.Add(later)))
	s.deliver(rerun)
	s.expect(2, nil, core.NotDue)
}

func TestASlowSkipOfAJobThatAsksAndWorksIsNotTakenToIgnoreTheGate(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit"})
	s.expect(1, nil, core.FirstRun)
	s.deliver(s.end(1, shown("audit", success)))
	s.expect(2, nil, core.NotDue)
	s.wait(5 * time.Minute)
	slow := shown("audit", success)
	slow.CompletedAt = s.now
	s.deliver(s.end(2, slow))
	if answer := s.ask(3, nil); len(answer.Warnings) > 0 {
		t.Errorf("it warns %q", answer.Warnings)
	}
}

func TestALaggingListOfOwnJobsDoesNotMakeTheAskerSeparate(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit"})
	s.begin(1)
	s.end(1, shown("audit", success))
	s.begin(2)
	s.list(2, shown("audit", "queued"))
	s.expect(2, nil, core.HistoryUnreadable)
}

func TestALoopIsNotSpentWhileALaggingListShowsAJobGoing(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "candidates": "api"})
	s.expect(1, nil, core.FirstRun)
	s.deliver(s.end(1, shown("audit (1)", success), shown("audit (2)", "in_progress")))
	s.list(1, shown("audit (1)", success), shown("audit (2)", failure))
	s.expect(2, nil, core.FirstRun)
}

func TestALateWebhookDoesNotEndTheJobsOfARerun(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "candidates": "api"})
	s.expect(1, nil, core.FirstRun)
	late := s.end(1, shown("audit (1)", failure), shown("audit (2)", failure))
	s.wait(2 * time.Hour)
	s.begin(1)
	s.list(1, shown("audit (1)", success), shown("audit (2)", "in_progress"))
	s.deliver(late)
	s.deliver(s.end(1, shown("audit (1)", success), shown("audit (2)", failure)))
	s.expect(2, nil, core.FirstRun)
}

func TestARunIsReadAgainIfItsListStoppedAtTheGate(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep})
	s.expect(1, nil, core.FirstRun)
	s.deliver(s.end(1, shown("gate", "in_progress")))
	s.list(1, shown("gate", success), shown("audit", success))
	s.expect(2, nil, core.NotDue)
}

func TestWorkThatRecordCouldNotTrustIsReadOnceItCan(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit"})
	s.expect(1, request.Fields{"scope": "web"}, core.FirstRun)
	s.deliver(s.end(1, shown("audit (scoped: web)", skipped)))
	s.begin(2)
	s.end(2, shown("audit (scoped: api)", success))
	s.begin(3)
	s.list(3, shown("gate", "in_progress"))
	s.expect(3, request.Fields{"scope": "api"}, core.NotDue)
	s.end(3)

	s.begin(4)
	s.deliver(s.end(4, shown("audit (scoped: web)", success)))
	s.begin(5)
	s.list(5, shown("gate", "in_progress"))
	s.expect(5, request.Fields{"scope": "web"}, core.NotDue)
}

func TestAHiddenSuccessGivesTheRetriesBack(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep, "retry_interval": "1d", "max_retries": "1"})
	forced := request.Fields{"force": true}
	s.expect(1, forced, core.Bypassed)
	s.deliver(s.end(1, shown("audit", failure)))
	s.expect(2, forced, core.Bypassed)
	s.end(2, shown("audit", success))
	s.expect(3, forced, core.Bypassed)
	s.deliver(s.end(3, shown("audit", failure)))
	s.wait(day)
	s.expect(4, nil, core.Due)
}

func TestARunSeenHalfDoneIsReadAgainForItsFailure(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep, "retry_interval": "1d"})
	s.begin(1)
	s.list(1, shown("audit (1)", success), shown("audit (2)", "in_progress"))
	s.expect(2, nil, core.NotDue)
	s.end(1, shown("audit (1)", success), shown("audit (2)", failure))
	s.wait(day)
	s.expect(3, nil, core.Due)
}

func TestAGrantedRerunBeyondTheListedPagesIsFollowed(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep, "interval": "2d"})
	s.expect(1, nil, core.FirstRun)
	s.deliver(s.end(1, shown("audit", success)))
	for id := range int64(pageSize) {
		s.begin(id + 2)
		s.end(id+2, shown("audit", skipped))
	}
	s.wait(5 * day)
	s.expect(1, nil, core.FirstRun)
	s.end(1, shown("audit", success))
	s.wait(day)
	s.expect(200, nil, core.NotDue)
}

// fullStore reads, and loses every write.
type fullStore struct{ store.Store }

func (fullStore) Commit(context.Context, ...store.Write) error { return errStoreDown }

func TestAHolderWhoseRefusalCannotBeStoredIsToldToRun(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit"})
	s.expect(1, nil, core.FirstRun)
	s.pause(time.Hour)
	s.service.Store = fullStore{s.service.Store}
	if answer := s.ask(1, nil); !answer.ShouldRun {
		t.Errorf("it was told %s, and its green job would count for the stored grant", answer.Decisions[0].Code)
	}
}

func TestARunThatWasSeenHalfDoneIsNotForgottenBeforeItEnds(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep})
	s.service.Bounds = core.Bounds{Notes: 2}
	s.begin(1)
	older := s.end(1, shown("audit (a)", skipped))
	s.begin(2)
	s.list(2, shown("audit (a)", success), shown("audit (b)", "queued"))
	for id := range int64(6) {
		s.expect(id+3, nil, core.NotDue)
		s.end(id + 3)
		s.deliver(older) // The forgotten runs then lie on both sides of it.
	}
	s.deliver(s.end(2, shown("audit (a)", success), shown("audit (b)", "failure")))
	s.expect(9, request.Fields{"retry_interval": "1m", "tick": "1m"}, core.Due)
}

func TestALongRunThatProvesTheSkipSparesTheShortOnes(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep})
	s.begin(1)
	s.wait(time.Hour)
	s.end(1, shown("audit", success))
	for id := range int64(50) {
		s.begin(id + 2)
		s.end(id+2, shown("audit", skipped))
	}
	var reads []string
	s.fail = func(read string) error {
		reads = append(reads, read)
		return nil
	}
	if s.expect(60, nil, core.NotDue); !slices.Equal(reads, []string{"runs/1", "jobs/1/1"}) {
		t.Errorf("it read %q", reads)
	}
}

func TestVerifyWaitsForTheJobsOfTheLatestAttempt(t *testing.T) {
	s := newStage(t, nil)
	s.begin(1)
	s.end(1, shown("audit", success))
	s.begin(1)
	s.end(1)
	got := s.verify(request.Fields{"workflows": `{"file": "audit.yml", "job": "audit"}`}, mainBranch)
	if got.Verdict != release.NotMeasured {
		t.Errorf("the verdict is %s, want not_measured. %s", got.Verdict, got.Reason)
	}
}

func TestARecordThatDropsItsOnlyScheduledGateSaysSo(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep, "scope": "api"})
	s.service.Bounds = core.Bounds{Gates: 1}
	s.expect(1, nil, core.FirstRun)
	s.askAs(evidence.Run{ID: 2, Attempt: 1, Event: push, Branch: "topic", SHA: stageCommit}, nil)
	s.expectHealth(core.HealthMiswired)
}

func TestPartialRunsDoNotPushOutTheSuccessThatConfirmedARecovery(t *testing.T) {
	s := newStage(t, request.Fields{"job": "audit", "step": workStep, "interval": "0", "counted_events": "push"})
	for _, attempt := range []struct {
		run        int64
		conclusion string
	}{{1, failure}, {2, success}, {2, success}} {
		s.ask(attempt.run, nil)
		s.deliver(s.end(attempt.run, shown("audit (a)", attempt.conclusion), shown("audit (b)", success)))
	}
	for id := range int64(25) {
		s.begin(id + 3)
		push := s.end(id+3, shown("audit (a)", success))
		push.Event = "push"
		s.deliver(push)
	}
	for report := range s.service.Fleet().SurveyRepository(t.Context(), stageTarget.Repository.ID) {
		if clock := report.Clocks[0]; clock.RedLately {
			t.Errorf("its recovery is still in doubt: %+v", clock)
		}
	}
}
