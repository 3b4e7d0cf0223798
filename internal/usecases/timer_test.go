package usecases_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
)

func TestManyTimersMakeOneStartOfAllTheTimesThatWereMissed(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.makeDue()
		w.away("Jan 2 02:00")
		w.wantNext("Jan 1 00:17", core.HealthOK)
		w.away("Jan 2 02:30")
		if clock := w.wantNext("Jan 1 00:17", core.HealthSilent); !strings.Contains(*clock.Hint, "timer") {
			t.Errorf("the hint is %q", *clock.Hint)
		}
		w.db.latency = 10 * time.Millisecond
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() { w.timer() })
		}
		group.Wait()
		w.runUntil("Jan 2 03:16", "Jan 2 02:30")
		w.wantNext("Jan 2 03:17", core.HealthSilent) // Only an ask shows that starts work again.
		w.firstWork(w.startedRun())
		w.wantNext("Jan 9 03:17", core.HealthOK)
	})
}

func TestADispatchInDoubt(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*timed)
		repeats   []string
	}{
		"is sent once more":                {func(*timed) {}, []string{"Jan 1 00:22"}},
		"though a person has started runs": {func(w *timed) { w.begin("workflow_dispatch", "ada") }, []string{"Jan 1 00:22"}},
		"unless its run is listed":         {func(w *timed) { w.startedRun() }, nil},
		"or has asked": {func(w *timed) {
			w.ask(w.startedRun(), nil, core.FirstRun)
			w.github.Listed = nil
		}, nil},
		"or the runs cannot be listed": {func(w *timed) {
			w.github.Before = func(context.Context, int64) error { return &history.Error{Status: 502} }
		}, nil},
		"or it is paused": {func(w *timed) {
			must(0, w.Fleet().Pause(w.t.Context(), core.Pause{Repository: core.Everything, Until: moment("Jan 1 01:00")}))
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withTimer(t, func(_ *testing.T, w *timed) {
				w.makeDue()
				w.app.fault = &history.Error{Status: 500, Transient: true}
				w.runUntil("Jan 1 00:17", "Jan 1 00:17")
				c.meanwhile(w)
				w.runUntil("Jan 1 01:16", c.repeats...)
			})
		})
	}
}

func TestAStoreThatFailsLosesNoStartAndDoublesNone(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.makeDue()
		w.db.commitFault = func(context.Context) error { return errors.New("down") }
		w.runUntil("Jan 1 00:19")
		if round := w.timer(); round.Faults == 0 {
			t.Error("the fault was not counted")
		}
		// The store fails again between the dispatch and the note of it, which is all that a crash there would leave.
		w.db.commitFault = nil
		w.away("Jan 1 00:20")
		var group sync.WaitGroup
		group.Go(func() { w.timer() })
		time.Sleep(200 * time.Millisecond)
		w.db.mu.Lock()
		w.db.commitFault = func(context.Context) error { return errors.New("down") }
		w.db.mu.Unlock()
		group.Wait()
		w.db.commitFault = nil
		w.startedRun()
		w.runUntil("Jan 1 01:17", "Jan 1 00:20", "Jan 1 01:17")
	})
}

func TestADispatchThatWasNeverSentIsTriedAgainSoon(t *testing.T) {
	withTimer(t, func(_ *testing.T, w *timed) {
		w.makeDue()
		w.app.fault = &history.Error{Status: 502, Unsent: true}
		w.runUntil("Jan 1 00:19", "Jan 1 00:17", "Jan 1 00:18", "Jan 1 00:19")
		w.app.fault = &history.Error{Status: 403, RateLimited: true, RetryAt: moment("Jan 1 01:30")}
		w.runUntil("Jan 1 00:20", "Jan 1 00:20")
		w.app.fault = nil
		w.runUntil("Jan 1 02:16", "Jan 1 01:30")
	})
}

func TestARefusalIsShownAndTriedAgainDaily(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.makeDue()
		w.app.fault = &history.Error{Status: 422, Message: "Cannot trigger a disabled workflow"}
		w.runUntil("Jan 3 12:00", "Jan 1 00:17", "Jan 2 00:17", "Jan 3 00:17")
		clock := w.wantNext("Jan 4 00:17", core.HealthMiswired)
		backstop := w.cronRun()
		warnings := strings.Join(w.ask(backstop, nil, core.FirstRun).Only().Warnings, " ")
		if !strings.Contains(*clock.Hint, "disabled workflow") || !strings.Contains(warnings, "disabled workflow") {
			t.Errorf("the hint is %q, and the warnings %q", *clock.Hint, warnings)
		}
		w.deliver(w.end(backstop, "success", "audit"))
		w.app.fault = nil
		w.runUntil("Jan 4 00:17", "Jan 4 00:17")
		w.ask(w.startedRun(), nil, core.NotDue)
		w.wantNext("Jan 10 12:17", core.HealthOK)
	})
}

func TestTwoRunsThatNeverAskStopTheStarts(t *testing.T) {
	for _, webhooks := range []int{0, 1, 2} {
		withTimer(t, func(_ *testing.T, w *timed) {
			w.makeDue()
			for _, at := range []string{"Jan 1 00:17", "Jan 1 01:17"} {
				w.runUntil(at, at)
				w.deliver(w.end(w.begin("workflow_dispatch", "renovate[bot]"), "success", "other"))
				run := w.end(w.startedRun(), "success", "other")
				for range webhooks {
					w.deliver(run)
				}
			}
			w.runUntil("Jan 3 00:00")
			w.wantNext("", core.HealthMiswired)
			w.firstWork(w.cronRun())
			w.wantNext("Jan 10 00:17", core.HealthOK)
		})
	}
}

func TestStartsThatComeToNothingTurnTheClockSilent(t *testing.T) {
	withTimer(t, func(_ *testing.T, w *timed) {
		w.fields["start_cron"], w.fields["interval"] = "0 3 * * *", "1d"
		w.firstWork(w.cronRun())
		w.runUntil("Jan 4 02:59", "Jan 2 03:00", "Jan 3 03:00")
		w.wantNext("Jan 4 03:00", core.HealthOK)
		w.runUntil("Jan 4 03:01", "Jan 4 03:00")
		w.wantNext("Jan 5 03:00", core.HealthSilent)
	})
}

func TestAnInstallationGetsAHundredAMinute(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		const due = 250
		for id := range int64(due) {
			w.askIn(records.Target{Repository: history.Repository{ID: 10 + id, OwnerID: 2, Name: "acme/shop"}, File: "audit.yml"},
				evidence.Run{ID: 1, Event: "schedule", Branch: "main"}, request.Fields{"interval": "0"})
		}
		w.away("Jan 1 00:17")
		var group sync.WaitGroup
		for range 9 { // Two processes, and events that come late.
			group.Go(func() { w.timer() })
			group.Go(func() { w.timer() })
			time.Sleep(23 * time.Second)
		}
		group.Wait()
		sent := slices.SortedFunc(slices.Values(w.app.sent), time.Time.Compare)
		if len(sent) != due || sent[99].Sub(moment("Jan 1 00:17")) > 30*time.Second {
			t.Fatalf("%d were sent, the hundredth at %s", len(sent), sent[99])
		}
		for i, at := range sent[100:] {
			if at.Sub(sent[i]) < time.Minute {
				t.Fatalf("101 were sent between %s and %s", sent[i], at)
			}
		}
	})
}

func TestStartsCostACachedSkipAndAnIdleMinuteNothing(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.firstWork(w.cronRun())
		w.ask(w.startedRun(), nil, core.NotDue)
		w.github.Before = func(context.Context, int64) error { return errors.New("GitHub was asked") }
		for _, cron := range []string{"17 * * * *", "5 * * * *", "0 0 1 * *", ""} {
			w.db.trips.Store(0)
			w.app.appRead.Store(0)
			answer := w.ask(w.startedRun(), request.Fields{"start_cron": cron}, core.NotDue)
			if trips := w.db.trips.Load(); trips != 2 || answer.Calls != 0 || w.app.appRead.Load() != 0 {
				t.Errorf("with %q, a cached skip took %d round trips and %d calls", cron, trips, answer.Calls+int(w.app.appRead.Load()))
			}
		}
		w.db.trips.Store(0)
		if w.timer(); w.db.trips.Load() != 1 {
			t.Errorf("an idle minute took %d round trips", w.db.trips.Load())
		}
		w.away("Jan 9 00:00")
		if w.runUntil("Jan 9 00:01"); len(w.index()) > 0 {
			t.Errorf("the index still has %v", w.index()[0].Key)
		}
	})
}

func TestTheSweepMendsTheIndexAndReportsItsDamage(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.makeDue()
		must(0, w.db.Commit(t.Context(), store.Write{Document: w.index()[0], Delete: true}))
		w.runUntil("Jan 1 00:30")
		for _, key := range []store.Key{{Partition: "starts", Name: "0"}, {Partition: "start-quotas", Name: "2"}} {
			must(0, w.db.Commit(t.Context(), store.Write{Document: store.Document{Key: key, Format: 1, Body: []byte("junk")}}))
		}
		if census := w.sweep(0); census.Unreadable != 2 {
			t.Errorf("%d records were reported", census.Unreadable)
		}
		w.sweep(0)
		w.runUntil("Jan 1 00:40", "Jan 1 00:31")
		if left := w.index(); len(left) != 2 {
			t.Errorf("the index has %d entries, want the damaged one and one more", len(left))
		}
	})
}

func TestAFailureIsToldWhoeverStartsIt(t *testing.T) {
	for _, cron := range []string{"17 * * * *", ""} {
		withTimer(t, func(t *testing.T, w *timed) {
			w.tell(&inbox{})
			run := w.cronRun()
			w.ask(run, request.Fields{"start_cron": cron, "step": "Audit"}, core.FirstRun)
			w.deliver(w.end(run, "failure", "audit"))
			if got := w.sweep(0).Sent(); got != 1 {
				t.Errorf("with the cron %q, %d notices were sent", cron, got)
			}
		})
	}
}
