package server_test

import (
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

func (s *shop) wantPool(used, reserved money.Amount) {
	s.t.Helper()
	const name = "llm"
	uses, err := s.Handler.Service.PoolUses(s.t.Context())
	s.must(err)
	for _, use := range uses {
		if use.Name == name && (use.Dollars != used || use.Reserved != reserved) {
			s.t.Errorf("%s has %s used, of which %s is reserved; want %s and %s", name, use.Dollars.Decimal(), use.Reserved.Decimal(), used.Decimal(), reserved.Decimal())
		}
	}
}

func TestAReservationGivesWayToTheCost(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"pool": "llm", "cost": 6}
	run := s.ask(core.FirstRun, fields)
	s.askIn(run, core.FirstRun, fields)
	s.wantPool(6*money.Dollar, 6*money.Dollar)
	s.spend(run, rig.Fields{"dollars": 2})
	s.wantPool(6*money.Dollar, 4*money.Dollar)
	s.must(s.Deliver(s.end(run, auditJob("audit", "success", "gpu-large"))))
	s.spend(run, rig.Fields{"dollars": 4})
	s.wantPool(9*money.Dollar, 0)

	// The next reserves its cost and the last run's $5 of runners, which just fits.
	s.Clock.Advance(7 * core.Day)
	refusal := s.askIn(s.repo.Start(sandbox.Spec{}).Finish(), core.PoolSpent, rig.Fields{"pool": "llm", "cost": 6.01})
	if want := `Due, but the pool "llm" ($20.00 a month) has $11.00 left until it refills at 2026-04-01 00:00 UTC, and this run would reserve $11.01. It is number 1 in the line.`; refusal.Reason != want {
		t.Errorf("the reason is %q", refusal.Reason)
	}
	run = s.ask(core.Due, fields)
	s.wantPool(20*money.Dollar, 11*money.Dollar)
	s.askIn(s.GitHub.AddRepo("acme/free").Start(sandbox.Spec{}), core.PoolSpent, rig.Fields{"pool": "llm"})
	s.must(s.Deliver(run.Finish(sandbox.Job("audit", "skipped"))))
	s.wantPool(9*money.Dollar, 0)
}

func TestNoReservationIsLeftBehind(t *testing.T) {
	const cost = 15*money.Dollar + 10*linuxMinute
	fields := rig.Fields{"pool": "llm", "cost": 15}
	for name, play := range map[string]func(*shop, *sandbox.Run){
		"a lost webhook": func(s *shop, run *sandbox.Run) {
			s.end(run, auditJob("audit", "success"))
			s.ask(core.NotDue, fields)
			s.wantPool(cost, 0)
		},
		"a lost webhook, and no tick for a week": func(s *shop, run *sandbox.Run) {
			s.end(run, auditJob("audit", "success"))
			s.Clock.Advance(core.Day)
			s.sweep()
			s.wantPool(15*money.Dollar, 15*money.Dollar)
			s.Clock.Advance(6 * core.Day)
			s.sweep()
			s.wantPool(0, 0)
			s.ask(core.PoolSpent, fields)
			s.wantPool(cost, 0)
		},
		"a lost webhook, and a newer run": func(s *shop, run *sandbox.Run) {
			s.end(run, auditJob("audit", "success"))
			s.must(s.Deliver(s.end(s.ask(core.Bypassed, rig.Fields{"force": true}), auditJob("audit", "success"))))
			s.Clock.Advance(7 * core.Day)
			s.ask(core.PoolSpent, fields)
			s.wantPool(cost, 0)
		},
		"a lost webhook, and a re-run": func(s *shop, run *sandbox.Run) {
			s.end(run, sandbox.Job("audit", "failure", sandbox.Step("Audit", "skipped")))
			s.askIn(run.Rerun(false), core.FirstRun, fields)
			s.wantPool(cost, 15*money.Dollar)
		},
		"a deleted run": func(s *shop, run *sandbox.Run) {
			run.Delete()
			s.Clock.Advance(7 * time.Hour)
			s.ask(core.FirstRun, fields)
			s.wantPool(15*money.Dollar, 15*money.Dollar)
		},
		"a run that goes on for days": func(s *shop, run *sandbox.Run) {
			run.Show(auditJob("audit", ""))
			for range 4 {
				s.Clock.Advance(core.Day)
				s.ask(core.InFlight, fields).Finish()
				s.sweep()
			}
			s.wantPool(15*money.Dollar, 15*money.Dollar)
		},
		"forget": func(s *shop, _ *sandbox.Run) {
			s.forget()
			s.wantPool(0, 0)
		},
		"the turn of a month": func(s *shop, run *sandbox.Run) {
			s.Clock.Set(time.Date(2026, time.April, 1, 0, 0, 0, 0, time.UTC))
			s.askIn(s.GitHub.AddRepo("acme/other").Start(sandbox.Spec{}), core.FirstRun, rig.Fields{"pool": "llm", "cost": 20})
			s.spend(run, rig.Fields{"dollars": 3})
			s.must(s.Deliver(s.end(run, auditJob("audit", "success"))))
			s.wantPool(20*money.Dollar, 20*money.Dollar)
			s.wantSpent(1, 10, 3*money.Dollar)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t)
			play(s, s.ask(core.FirstRun, fields))
		})
	}
}

func TestABypassCountsAndASelectTakesWhatFits(t *testing.T) {
	s := openShop(t)
	selection, err := s.Select(s.repo.Start(sandbox.Spec{}), auditFields(rig.Fields{"candidates": "a,b,c", "pool": "llm", "cost": 8}))
	if s.must(err); len(selection.Selected) != 2 || !strings.Contains(selection.Decisions[2].Reason, "has $4.00 left") {
		t.Errorf("the selection is %+v", selection)
	}
	s.ask(core.Bypassed, rig.Fields{"pool": "llm", "cost": 25, "force": true})
	s.wantPool(41*money.Dollar, 41*money.Dollar)
	if d := s.askIn(s.repo.Start(sandbox.Spec{}), core.PoolSpent, rig.Fields{"scope": "d", "pool": "gpu", "cost": 25}); len(d.Warnings) != 1 {
		t.Errorf("a run that can never fit was warned %q", d.Warnings)
	}
}

func TestABudgetFailsClosedUnlessItIsLenient(t *testing.T) {
	for name, spoil := range map[string]func(*shakyStore){
		"the record cannot be read": func(db *shakyStore) { db.unreadable = "repository/" },
		"the pool cannot be read":   func(db *shakyStore) { db.unreadable = "fleet" },
		"nothing can be written":    func(db *shakyStore) { db.unwritable = "repository/" },
	} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t)
			spoil(s.db)
			d := s.askIn(s.repo.Start(sandbox.Spec{}), core.PoolSpent, rig.Fields{"pool": "gpu", "cost": 1})
			if !d.Degraded || d.ShouldRun || !strings.Contains(strings.Join(d.Warnings, " "), "is strict") {
				t.Errorf("got %+v", d)
			}
			s.ask(core.FirstRun, rig.Fields{"pool": "llm", "cost": 1})
			s.ask(core.Bypassed, rig.Fields{"pool": "gpu", "cost": 1, "force": true})
		})
	}
}

func TestAGrantThatCouldNotBeChargedIsChargedLater(t *testing.T) {
	s := openShop(t)
	s.db.unreadable = "fleet"
	s.ask(core.FirstRun, rig.Fields{"pool": "llm", "cost": 1})
	s.db.unreadable = ""
	s.sweep()
	s.wantPool(money.Dollar, money.Dollar)
}

func TestAGrantThatIsChargedAfterItsMonthDrawsNothingFromTheNext(t *testing.T) {
	s := openShop(t)
	s.Clock.Set(time.Date(2026, time.March, 31, 23, 0, 0, 0, time.UTC))
	s.db.unreadable = "fleet"
	s.ask(core.FirstRun, rig.Fields{"pool": "llm", "cost": 1})
	s.db.unreadable = ""
	s.Clock.Advance(2 * time.Hour)
	s.sweep()
	s.wantPool(0, 0)
}

func TestAPoolOfRunsMayLastACalendarMonth(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"pool": "few", "interval": 0}
	s.ask(core.ThrottleDisabled, fields)
	s.Clock.Set(time.Date(2026, time.March, 31, 23, 59, 59, 0, time.UTC))
	s.ask(core.PoolSpent, fields)
	s.Clock.Advance(time.Second)
	s.ask(core.ThrottleDisabled, fields)
}
