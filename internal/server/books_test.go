package server_test

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/books"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
)

const linuxMinute = 6 * money.Cent / 10

// shakyStore fails the reads and the commits that touch a partition with these prefixes.
type shakyStore struct {
	store.Store
	unreadable, unwritable string
	trips                  int
}

var errShaky = errors.New("the store is shaky")

func under(prefix string, key store.Key) bool {
	return prefix != "" && strings.HasPrefix(key.Partition, prefix)
}

func (s *shakyStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if s.trips++; under(s.unreadable, key) {
		return store.Document{}, errShaky
	}
	return s.Store.Get(ctx, key)
}

func (s *shakyStore) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	if under(s.unreadable, store.Key{Partition: partition}) {
		return func(yield func(store.Document, error) bool) { yield(store.Document{}, errShaky) }
	}
	return s.Store.List(ctx, partition)
}

func (s *shakyStore) Commit(ctx context.Context, writes ...store.Write) error {
	if s.trips++; slices.ContainsFunc(writes, func(w store.Write) bool { return under(s.unwritable, w.Key) }) {
		return errShaky
	}
	return s.Store.Commit(ctx, writes...)
}

// shop is one repository of a service that keeps books. It opens on 10 March 2026.
type shop struct {
	*rig.Rig
	t    *testing.T
	db   *shakyStore
	repo *sandbox.Repo
}

func openShop(t *testing.T) *shop {
	db := &shakyStore{Store: memory.New()}
	r := start(t, rig.Options{Store: db, Start: time.Date(2026, time.March, 10, 3, 0, 0, 0, time.UTC), Settings: map[string]string{
		"DUEGATE_POOLS": "llm=$20/month:lenient,gpu=$20/1d,few=1/month", "DUEGATE_PRICES": "gpu-*=0.5", "DUEGATE_STARTS": "true",
	}})
	return &shop{r, t, db, r.GitHub.AddRepo("acme/shop")}
}

func (s *shop) must(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

func auditJob(name, conclusion string, labels ...string) evidence.Job {
	job := sandbox.Job(name, conclusion, sandbox.Step("Audit", conclusion))
	if labels != nil {
		job.Labels = labels
	}
	return job
}

func auditFields(fields rig.Fields) rig.Fields {
	all := rig.Fields{"job": "audit", "step": "Audit"}
	for name, value := range fields {
		all[name] = value
	}
	return all
}

func (s *shop) askIn(run *sandbox.Run, want core.Code, fields rig.Fields) core.Decision {
	s.t.Helper()
	d, err := s.Decide(run, auditFields(fields))
	if s.must(err); d.Code != want {
		s.t.Fatalf("got %s (%s), want %s", d.Code, d.Reason, want)
	}
	return d
}

func (s *shop) ask(want core.Code, fields rig.Fields) *sandbox.Run {
	s.t.Helper()
	run := s.repo.Start(sandbox.Spec{})
	s.askIn(run, want, fields)
	return run
}

// end finishes a run ten minutes on, with no webhook.
func (s *shop) end(run *sandbox.Run, jobs ...evidence.Job) *sandbox.Run {
	s.Clock.Advance(11 * time.Minute)
	return run.Finish(jobs...).Lasted(10 * time.Minute)
}

func (s *shop) spend(run *sandbox.Run, fields rig.Fields) {
	s.t.Helper()
	_, err := s.Spend(run, fields)
	s.must(err)
}

func (s *shop) sweep() {
	_, err := s.Handler.Service.Fleet().Sweep(s.t.Context(), slog.New(slog.DiscardHandler))
	s.must(err)
}

func (s *shop) forget() {
	for report, err := range s.Handler.Service.Fleet().SurveyRepository(s.t.Context(), s.repo.ID) {
		s.must(err)
		_, err = s.Handler.Service.Fleet().Forget(s.t.Context(), report.Key, func(core.ClockID) bool { return true })
		s.must(err)
	}
}

// in is a month's totals.
func (s *shop) in(month time.Month) money.Figures {
	report, err := s.Handler.Service.Books().Report(s.t.Context(), books.Query{Month: money.MonthOf(time.Date(2026, month, 1, 0, 0, 0, 0, time.UTC))})
	s.must(err)
	return report.Totals
}

func (s *shop) wantSpent(runs, minutes int64, outside money.Amount) {
	s.t.Helper()
	const month = time.March
	if f := s.in(month); f.Runs != runs || f.Minutes != minutes || f.OutsideDollars != outside || f.Dollars != f.RunnerDollars+outside {
		s.t.Errorf("%s has %+v, want %d runs, %d minutes and %s outside", month, f, runs, minutes, outside)
	}
}

func TestAJobCountsOnce(t *testing.T) {
	s := openShop(t)
	run := s.ask(core.FirstRun, rig.Fields{"cost": 4})
	s.askIn(run, core.FirstRun, rig.Fields{"job": "aud*", "cost": 4})
	s.end(run, auditJob("audit (a)", "success"), auditJob("audit (b)", "failure", "gpu-large"), auditJob("audit (c)", "success", "mystery"), auditJob("lint", "success"))
	s.must(errors.Join(s.Deliver(run), s.Deliver(run)))
	want := money.Figures{
		Runs: 1, FailedRuns: 1, Ticks: 1, Minutes: 30, UnpricedMinutes: 10, RunnerDollars: 5*money.Dollar + 10*linuxMinute,
		OutsideDollars: 4 * money.Dollar, Dollars: 9*money.Dollar + 10*linuxMinute, SavedDollars: -money.Cent / 5,
	}
	if got := s.in(time.March); got != want {
		t.Fatalf("two gates and two deliveries gave\n%+v, want\n%+v", got, want)
	}

	// "Re-run failed jobs" pays for one leg, and for the estimate again, without asking.
	s.must(s.Deliver(s.end(run.Rerun(true), auditJob("audit (b)", "success"))))
	s.wantSpent(2, 40, 8*money.Dollar)
	s.forget()
	s.ask(core.NotDue, nil)
	s.wantSpent(2, 40, 8*money.Dollar)
	s.forget()
	s.ask(core.NotDue, rig.Fields{"job": "lint"})
	if s.wantSpent(2, 50, 8*money.Dollar); s.in(time.March).Ticks != 3 || s.in(time.March).Skips != 2 {
		t.Errorf("forget changed the ticks: %+v", s.in(time.March))
	}
}

func TestAnAttemptCountsInTheMonthInWhichItBegan(t *testing.T) {
	for name, fields := range map[string]rig.Fields{"held": {"force": true, "cost": 1}, "with no terms": {"force": true}} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t)
			s.Clock.Set(time.Date(2026, time.March, 31, 23, 59, 0, 0, time.UTC))
			run := s.repo.Start(sandbox.Spec{})
			s.Clock.Advance(2 * time.Minute)
			s.askIn(run, core.Bypassed, fields)
			s.spend(run, rig.Fields{"dollars": 2})
			s.must(s.Deliver(s.end(run, auditJob("audit", "success"))))
			s.spend(run, rig.Fields{"dollars": 3})
			s.must(s.Deliver(s.end(run.Rerun(false), auditJob("audit", "failure", "ubuntu-slim"))))
			s.wantSpent(1, 10, 3*money.Dollar)
			if april := s.in(time.April); april.Minutes != 10 || april.FailedRuns != 1 {
				t.Errorf("April has %+v, want the re-run alone", april)
			}
		})
	}
}

func TestBooksThatAreOutOfReachLoseNothing(t *testing.T) {
	for name, spoil := range map[string]func(*shakyStore){
		"unreadable": func(db *shakyStore) { db.unreadable = "books/" },
		"unwritable": func(db *shakyStore) { db.unwritable = "books/" },
	} {
		t.Run(name, func(t *testing.T) {
			s, fields := openShop(t), rig.Fields{"pool": "llm", "cost": 6}
			spoil(s.db)
			s.end(s.ask(core.FirstRun, fields), auditJob("audit", "success"))
			s.Clock.Advance(7 * core.Day)
			run := s.repo.Start(sandbox.Spec{})
			if d := s.askIn(run, core.Due, fields); d.Degraded {
				t.Errorf("the answer suffered: %v", d.Warnings)
			}
			s.ask(core.InFlight, fields)
			s.must(s.Deliver(s.end(run, auditJob("audit", "success"))))
			s.spend(run, rig.Fields{"dollars": 1})
			s.forget()

			s.db.unreadable, s.db.unwritable = "", ""
			for range 2 {
				s.wantSpent(2, 20, 7*money.Dollar)
				s.wantPool(7*money.Dollar+20*linuxMinute, 0)
				s.sweep()
			}
			for doc := range s.db.List(t.Context(), "") {
				if under("repository/", doc.Key) {
					t.Error("the forgotten workflow's record outlived its journal")
				}
			}
		})
	}
}

func TestTicksCostNoRoundTripAndOutliveTheirClock(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"pool": "llm", "cost": 1, "interval": "30d"}
	s.must(s.Deliver(s.end(s.ask(core.FirstRun, fields), auditJob("audit", "success"))))
	for range 24 {
		s.Clock.Advance(core.Day)
		s.db.trips = 0
		if s.ask(core.NotDue, fields); s.db.trips != 2 {
			t.Fatalf("a cached skip took %d round trips", s.db.trips)
		}
	}
	const run, tick = money.Dollar + 10*linuxMinute, money.Cent / 5
	for _, wait := range []time.Duration{0, 40 * core.Day, 200 * core.Day} {
		s.Clock.Advance(wait)
		s.sweep()
		// April has no run of its own, so it takes March's mean cost.
		march, april := s.in(time.March), s.in(time.April)
		if march.Ticks != 22 || march.Skips != 21 || march.SavedDollars != 21*run-22*tick || april.Skips != 3 || april.SavedDollars != 3*(run-tick) {
			t.Errorf("after %s March has %+v, and April %+v", wait, march, april)
		}
	}
	s.Clock.Set(time.Date(2028, time.April, 30, 0, 0, 0, 0, time.UTC))
	s.wantSpent(1, 10, money.Dollar)
	s.Clock.Advance(core.Day)
	s.wantSpent(0, 0, 0)
}

func TestWhatARunMayReport(t *testing.T) {
	s := openShop(t)
	run := s.repo.Start(sandbox.Spec{})
	_, err := s.Select(run, auditFields(rig.Fields{"candidates": "api,web,docs", "limit": 2, "cost": "$4"}))
	s.must(err)
	refused := func(run *sandbox.Run, fields rig.Fields, want string) {
		t.Helper()
		if _, err := s.Spend(run, fields); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", fields, err, want)
		}
	}
	for dollars, want := range map[any]string{nil: "dollars: is required", -1: "negative", "lots": "dollars:", 100_001: "limit", "2,50": "comma", true: "dollars:"} {
		refused(run, rig.Fields{"dollars": dollars}, want)
	}
	refused(run, rig.Fields{"dollars": 1, "run_id": 7}, "unknown field")
	refused(s.repo.Start(sandbox.Spec{File: "ungated.yml"}), rig.Fields{"dollars": 1}, "no_grant")

	s.must(s.Deliver(s.end(run, auditJob("audit (scoped: api)", "success"), auditJob("audit (scoped: web)", "success"))))
	s.wantSpent(1, 20, 8*money.Dollar)
	for key := range money.MostKeys {
		s.spend(run, rig.Fields{"dollars": " 0.1 ", "scope": "./api/", "key": key})
	}
	refused(run, rig.Fields{"dollars": 1, "scope": "api", "key": "one more"}, "key:")
	s.spend(run, rig.Fields{"dollars": 0, "scope": "api", "key": 0})
	s.wantSpent(1, 20, 2950*money.Cent)
	// With no scope, it speaks for every scope that has only an estimate.
	if outside, err := s.Spend(run, rig.Fields{"dollars": 1}); err != nil || outside != 26.5 {
		t.Errorf("the attempt's outside cost is %v, %v", outside, err)
	}
}

func TestTheTicksThatStartsLeaveOutAreSavedToo(t *testing.T) {
	s, fields := openShop(t), rig.Fields{"cost": 1, "start_cron": "17 * * * *"}
	s.must(s.Deliver(s.end(s.ask(core.FirstRun, fields), auditJob("audit", "success"))))
	for range 4 {
		s.Clock.Advance(7 * core.Day)
		s.must(s.Deliver(s.end(s.ask(core.Due, fields), auditJob("audit", "success"))))
	}
	// It ran on 10, 17, 24 and 31 March and 7 April, where a daily cron would have run 22 times and then 7.
	const run, tick = money.Dollar + 10*linuxMinute, money.Cent / 5
	if march, april := s.in(time.March), s.in(time.April); march.SavedDollars != 18*run-4*tick || april.SavedDollars != 6*run-tick {
		t.Errorf("March has %+v, and April %+v", march, april)
	}
}
