package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/records"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// tickIn plays a whole tick of a repository, and returns its answer.
func (s *shop) tickIn(repo *sandbox.Repo, fields rig.Fields) core.Decision {
	s.t.Helper()
	run := repo.Start(sandbox.Spec{})
	d, err := s.Decide(run, auditFields(fields))
	if s.must(err); d.ShouldRun {
		s.must(s.Deliver(s.end(run, auditJob("audit", "success"))))
	} else {
		s.must(s.Deliver(run.Finish(sandbox.Job("audit", "skipped"))))
	}
	return d
}

func (s *shop) poolVersion(name string) string {
	doc, err := s.db.Get(s.t.Context(), records.PoolKey(name))
	s.must(err)
	return doc.Version
}

func TestJobsTakeTurnsAtAPoolThatCannotServeThemAll(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"pool": "gpu", "cost": 6, "interval": 1}
	repos, runs := make([]*sandbox.Repo, 7), make([]int, 7)
	for i := range repos {
		repos[i] = s.GitHub.AddRepo(fmt.Sprint("acme/r", i))
	}
	for day := range 14 {
		s.Clock.Set(time.Date(2026, time.March, 10+day, 3, 0, 0, 0, time.UTC))
		for i, repo := range repos {
			if s.tickIn(repo, fields).ShouldRun {
				runs[i]++
			}
		}
		if slices.Max(runs)-slices.Min(runs) > 1 {
			t.Fatalf("after day %d they have run %v times", day, runs)
		}
	}
	if runs[4] != 6 {
		t.Errorf("three a day gave %v", runs)
	}
}

func TestAJobThatWaitsWritesNothingAndKeepsItsPlaceOnlyWhileItAsks(t *testing.T) {
	for name, stops := range map[string]bool{"it goes on asking": false, "it stops": true} {
		t.Run(name, func(t *testing.T) {
			s, fields := openShop(t), rig.Fields{"pool": "few", "interval": 1}
			waiter := s.GitHub.AddRepo("acme/late")
			s.tickIn(s.repo, fields)
			if d := s.tickIn(waiter, fields); d.PoolPlace == nil || *d.PoolPlace != 1 || d.PoolNeeds != nil {
				t.Fatalf("got %+v", d)
			}
			version := s.poolVersion("few")
			for day := range 21 {
				if s.Clock.Advance(core.Day); !stops || day < 18 {
					s.tickIn(waiter, fields)
				}
			}
			if s.poolVersion("few") != version {
				t.Error("a repeated refusal wrote the pool")
			}
			s.Clock.Advance(core.Day)
			if d := s.tickIn(s.repo, fields); d.ShouldRun != stops || !stops && !strings.Contains(d.Reason, "set aside for 1") {
				t.Errorf("on 1 April the first to ask heard %q", d.Reason)
			}
		})
	}
}

func TestAJobReservesWhatItLastReportedAndATenthIfNothingIsKnown(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"pool": "llm", "interval": 1}
	run := s.repo.Start(sandbox.Spec{})
	if d := s.askIn(run, core.FirstRun, fields); !strings.Contains(fmt.Sprint(d.Warnings), "give a `cost`") {
		t.Errorf("the warnings are %q", d.Warnings)
	}
	s.wantPool(2*money.Dollar, 2*money.Dollar)
	s.spend(run, rig.Fields{"dollars": 12})
	s.must(s.Deliver(s.end(run, auditJob("audit", "success"))))
	s.Clock.Advance(core.Day)
	if d := s.tickIn(s.repo, fields); d.Code != core.PoolSpent || *d.PoolNeeds != 12*money.Dollar+10*linuxMinute {
		t.Errorf("got %+v", d)
	}
}

func TestMinutesWithNoPriceKeepTheReservationAndAreNamed(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"pool": "llm"}
	s.must(s.Deliver(s.end(s.ask(core.FirstRun, fields), auditJob("audit", "success", "mystery"))))
	s.wantPool(2*money.Dollar, 0)
	if d := s.tickIn(s.repo, fields); d.Code != core.NotDue || !strings.Contains(fmt.Sprint(d.Warnings), `"mystery"`) {
		t.Errorf("got %+v", d)
	}
}

func TestWorkWithNoGrantIsPaidForAndDrawsOnThePool(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"pool": "llm", "cost": 2}
	s.tickIn(s.repo, fields)
	s.must(s.Deliver(s.end(s.repo.Start(sandbox.Spec{Event: "push"}), auditJob("audit", "success"))))
	s.Clock.Advance(core.Day)
	s.must(s.Deliver(s.end(s.ask(core.NotDue, fields), auditJob("audit", "success"))))
	s.spend(s.repo.Start(sandbox.Spec{Event: "pull_request", Branch: "topic"}), rig.Fields{"dollars": 5})
	s.wantSpent(3, 30, 11*money.Dollar)
	s.wantPool(11*money.Dollar+30*linuxMinute, 0)
	if saved := s.in(time.March).SavedDollars; saved > 0 {
		t.Errorf("a job that ignores the gate saved %s", saved)
	}
}

func TestDaysThatAJobDeclinesAreWithheldAndAGateThatMatchesNothingIsUnknown(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"cost": 2, "interval": 1}
	s.tickIn(s.repo, fields)
	for _, job := range []evidence.Job{sandbox.Job("audit", "skipped"), sandbox.Job("audit", "skipped"), auditJob("renamed", "success")} {
		s.Clock.Advance(core.Day)
		s.must(s.Deliver(s.ask(core.Due, fields).Finish(job)))
	}
	if f := s.in(time.March); f.WithheldDollars != 2*(2*money.Dollar+10*linuxMinute) || f.SavedDollars > 0 || f.UnseenRuns != 1 {
		t.Errorf("March has %+v", f)
	}
}

func TestAReportOfNothingIsTakenAndSaidSo(t *testing.T) {
	s := openShop(t)
	run := s.ask(core.FirstRun, rig.Fields{"pool": "llm", "cost": 5})
	s.must(s.Deliver(s.end(run, auditJob("audit", "success"))))
	target := records.Target{File: "audit.yml"}
	target.Repository.ID = s.repo.ID
	receipt, err := s.Handler.Service.Books().Spend(t.Context(), target, core.Spend{Caller: core.Caller{RunID: run.ID}})
	if s.must(err); !strings.Contains(fmt.Sprint(receipt.Warnings), "$5.00") {
		t.Errorf("got %+v", receipt)
	}
	s.wantPool(10*linuxMinute, 0)
	for report, err := range s.Handler.Service.Fleet().SurveyRepository(t.Context(), s.repo.ID) {
		if s.must(err); report.Clocks[0].Hint == nil || !strings.Contains(*report.Clocks[0].Hint, "reported $0") {
			t.Errorf("its status is %+v", report.Clocks[0])
		}
	}
}

func TestSelectsThatWouldOverflowTheJournalAreRefused(t *testing.T) {
	s, granted := openShop(t), 0
	run := s.repo.Start(sandbox.Spec{})
	for part := range 4 {
		scopes := make([]string, 1000)
		for i := range scopes {
			scopes[i] = fmt.Sprint(part, "/", i)
		}
		selection, err := s.Select(run, auditFields(rig.Fields{"candidates": scopes, "limit": 1000, "pool": "llm", "cost": 0.001}))
		s.must(err)
		granted += len(selection.Selected)
	}
	if granted < 3000 || granted == 4000 {
		t.Errorf("%d were granted", granted)
	}
	s.wantPool(money.Amount(granted)*money.Cent/10, money.Amount(granted)*money.Cent/10)
}

func TestAChangedLimitIsInAnOperatorsViewOnceTheServiceHasTendedItsPools(t *testing.T) {
	s := openShop(t)
	s.ask(core.FirstRun, rig.Fields{"pool": "llm", "cost": 5})
	service := s.Handler.Service
	operator := &records.DB{Store: s.db, Pools: map[string]money.Pool{"llm": service.Pools["llm"]}, Operator: true, Now: service.Now}
	service.Pools["llm"] = money.Pool{Budget: 90 * money.Dollar, Window: 7 * core.Day}
	s.must(service.TendPools(t.Context()))
	uses, err := operator.PoolUses(t.Context())
	if s.must(err); len(uses) != 1 || uses[0].Budget != 90*money.Dollar || uses[0].Dollars != 5*money.Dollar {
		t.Errorf("the operator sees %+v", uses)
	}
}
