package usecases_test

import (
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/request"
)

func TestOnlyTheTickThatWouldRunIsStarted(t *testing.T) {
	withTimer(t, func(_ *testing.T, w *timed) {
		w.firstWork(w.cronRun())
		w.wantNext("Jan 8 00:17", core.HealthOK)
		w.away("Jan 7 20:00")
		w.wantNext("Jan 8 00:17", core.HealthOK) // A week with no ask is not silence.
		w.runUntil("Jan 8 00:17", "Jan 8 00:17")
		run := w.startedRun()
		w.ask(run, nil, core.Due)
		w.runUntil("Jan 8 03:00")
		w.deliver(w.end(run, "success", "audit"))
		w.wantNext("Jan 15 00:17", core.HealthOK)
	})
}

func TestWhatHoldsAStartBack(t *testing.T) {
	for name, c := range map[string]struct {
		fields request.Fields
		// ending is the audit's conclusion, or empty if the webhook is lost.
		ending, next string
		health       core.Health
	}{
		"idleness does not":           {request.Fields{"interval": "1d", "idle_interval": "30d"}, "success", "Jan 2 00:17", core.HealthOK},
		"eight days at most":          {request.Fields{"interval": "30d"}, "success", "Jan 9 00:17", core.HealthOK},
		"a retry's interval":          {request.Fields{"retry_interval": "3h"}, "failure", "Jan 1 03:17", core.HealthFailing},
		"backing off":                 {request.Fields{"interval": "1h", "failure_interval": "2d", "failure_limit": "1"}, "failure", "Jan 3 00:17", core.HealthFailing},
		"a live grant":                {nil, "", "Jan 1 06:17", core.HealthOK},
		"but no longer than its work": {request.Fields{"interval": "2h"}, "", "Jan 1 02:17", core.HealthOK},
		"a job that declines":         {nil, "skipped", "Jan 1 00:17", core.HealthOK},
		"a select":                    {request.Fields{"candidates": `[""]`}, "success", "Jan 1 00:17", core.HealthOK},
		"the tick is the cron's":      {request.Fields{"tick": "7d"}, "success", "Jan 8 00:17", core.HealthOK},
	} {
		t.Run(name, func(t *testing.T) {
			withTimer(t, func(_ *testing.T, w *timed) {
				w.fields["step"] = "Audit"
				run := w.cronRun()
				if w.ask(run, c.fields, core.FirstRun); c.ending != "" {
					w.deliver(w.end(run, c.ending, "audit"))
				}
				w.wantNext(c.next, c.health)
				w.away("Jan 1 00:10")
				w.runUntil(c.next, c.next)
			})
		})
	}
}

func TestWhoseCronCounts(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		cron := func(text string) request.Fields { return request.Fields{"start_cron": text} }
		trial := w.begin("push", "ada")
		trial.Branch = "trial"
		w.ask(trial, nil, core.Bypassed)
		w.wantNext("", core.HealthOK)

		first := w.cronRun()
		w.firstWork(first)
		w.ask(trial, cron("1 * * * *"), core.Bypassed)
		fork := w.begin("pull_request_target", "eve")
		w.ask(fork, request.Fields{"start_cron": "2 * * * *", "gated_events": "all"}, core.NotDue)
		w.ask(w.cronRun(), request.Fields{"start_cron": "3 * * * *", "peek": true}, core.NotDue)
		w.ask(w.begin("push", "ada"), cron(""), core.Bypassed)
		w.wantNext("Jan 8 00:17", core.HealthOK)

		w.ask(w.begin("push", "ada"), cron("4 * * * *"), core.Bypassed)
		w.wantNext("Jan 8 00:04", core.HealthOK)
		w.ask(w.begin("push", "ada"), cron("0 12 * * fri"), core.Bypassed)
		w.wantNext("Jan 7 12:00", core.HealthOK) // Half a day early, which a weekly tick's slack allows.
		first.Attempt = 2
		w.ask(first, request.Fields{"force": true}, core.Bypassed)
		w.wantNext("Jan 7 12:00", core.HealthOK)

		for _, crons := range [][]string{{"", "5 * * * *"}, {"5 * * * *", ""}} {
			twoGates := w.cronRun()
			w.ask(twoGates, cron(crons[0]), core.NotDue)
			w.ask(twoGates, cron(crons[1]), core.NotDue)
			if !w.report().Clocks[0].Started {
				t.Errorf("a run that gave %q ended the cron", crons)
			}
		}
		w.ask(w.cronRun(), cron(""), core.NotDue)
		w.wantNext("", core.HealthOK)
		w.runUntil("Jan 9 01:00")
		if left := w.index(); len(left) > 0 {
			t.Errorf("the index still has %v", left[0].Key)
		}
	})
}

func TestOnlyTheAppsFirstAttemptIsScheduled(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.firstWork(w.cronRun())
		run := w.startedRun()
		w.ask(run, nil, core.NotDue)
		run.Attempt = 2
		w.ask(run, nil, core.Bypassed)
		w.ask(w.begin("workflow_dispatch", "ada"), nil, core.Bypassed)
		w.ask(w.begin("workflow_dispatch", "renovate[bot]"), nil, core.Bypassed)
		w.ask(w.begin("push", bot), nil, core.Bypassed)

		w.Dispatcher = nil
		if answer := w.ask(w.cronRun(), nil, core.NotDue); !strings.Contains(strings.Join(answer.Only().Warnings, " "), "DUEGATE_STARTS") {
			t.Errorf("with starts off, the warnings are %q", answer.Only().Warnings)
		}
		w.wantNext("", core.HealthOK)
	})
}

func TestAStartThatStoredNoAskIsNotPartial(t *testing.T) {
	withTimer(t, func(_ *testing.T, w *timed) {
		first := w.cronRun()
		w.ask(first, nil, core.FirstRun)
		w.deliver(w.end(first, "success", "audit (a)", "audit (b)"))
		w.away("Jan 8 00:00")
		w.deliver(w.end(w.begin("workflow_dispatch", "ada"), "success", "audit (a)"))
		w.ask(w.cronRun(), request.Fields{"peek": true}, core.Due)
		w.deliver(w.end(w.startedRun(), "success", "audit (a)"))
		w.ask(w.cronRun(), nil, core.NotDue)
	})
}

func TestControlsMoveTheNextStartToATimeOfTheCron(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.fields["start_cron"] = "0 3 * * *"
		w.firstWork(w.cronRun())
		ctx, key := t.Context(), w.report().Key
		w.runUntil("Jan 3 14:00")

		must(w.Fleet().Override(ctx, key, &core.Override{Interval: time.Hour, Until: moment("Jan 4 02:00")}))
		w.wantNext("Jan 8 03:00", core.HealthOK)
		must(w.Fleet().Override(ctx, key, &core.Override{Interval: 30 * core.Day, Until: moment("Jan 8 04:00")}))
		w.wantNext("Jan 9 03:00", core.HealthOK)
		must(w.Fleet().Override(ctx, key, &core.Override{Interval: time.Hour}))
		w.wantNext("Jan 4 03:00", core.HealthOK)
		must(w.Fleet().Override(ctx, key, nil))
		w.wantNext("Jan 8 03:00", core.HealthOK)

		must(w.Fleet().Request(ctx, key, everyClock))
		w.wantNext("Jan 4 03:00", core.HealthOK)
		pause := core.Pause{Repository: core.Everything, Until: moment("Jan 8 12:00")}
		must(0, w.Fleet().Pause(ctx, pause))
		w.wantNext("Jan 9 03:00", core.HealthPaused)
		w.runUntil("Jan 7 14:00")
		must(w.Fleet().Resume(ctx, pause))
		w.wantNext("Jan 8 03:00", core.HealthOK)
		w.runUntil("Jan 8 03:00", "Jan 8 03:00")
		w.ask(w.startedRun(), nil, core.Requested)
		w.wantNext("Jan 9 03:00", core.HealthOK) // The days of the pause do not make it overdue.

		must(w.Fleet().Forget(ctx, key, everyClock))
		if left := w.index(); len(left) > 0 {
			t.Errorf("the index still has %v", left[0].Key)
		}
	})
}

func TestEveryClockOfTheNewestTickCounts(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.ask(w.cronRun(), request.Fields{"scope": "gone", "interval": "1h"}, core.FirstRun)
		run := w.cronRun()
		w.ask(run, request.Fields{"scope": "api"}, core.FirstRun)
		w.ask(run, request.Fields{"scope": "web", "interval": "5d"}, core.FirstRun)
		w.deliver(w.end(run, "success", "audit (scoped: api)", "audit (scoped: web)"))
		w.away("Jan 3 00:00")
		w.wantNext("Jan 6 00:17", core.HealthOK)
		if gone := w.report().Clocks[1]; gone.Health != core.HealthRetired {
			t.Errorf("the scope %q is %s", gone.Scope, gone.Health)
		}
		forget := func(name string) {
			must(w.Fleet().Forget(t.Context(), w.report().Key, func(id core.ClockID) bool { return id.Scope == name }))
		}
		forget("gone")
		w.wantNext("Jan 6 00:17", core.HealthOK)
		forget("web")
		w.wantNext("Jan 3 00:17", core.HealthOK)
	})
}

func TestAClockThatAStartPassedOverGetsOneMore(t *testing.T) {
	withTimer(t, func(_ *testing.T, w *timed) {
		run := w.cronRun()
		w.ask(run, request.Fields{"scope": "web", "interval": "3h"}, core.FirstRun)
		w.ask(run, nil, core.FirstRun)
		w.deliver(w.end(run, "success", "audit", "audit (scoped: web)"))
		// The first time, the ask about web may have been lost. After the second, it is taken to be gone.
		for _, at := range []string{"Jan 1 03:17", "Jan 1 04:17"} {
			w.runUntil(at, at)
			w.ask(w.startedRun(), nil, core.NotDue)
		}
		w.wantNext("Jan 8 00:17", core.HealthOK)
	})
}

func TestAnAppThatMayNotStartIsWarnedOf(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.app.readOnly = true
		if warnings := w.ask(w.cronRun(), nil, core.FirstRun).Only().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "Actions: write") {
			t.Errorf("the warnings are %q", warnings)
		}
	})
}

func TestASpentPoolHoldsStartsBackButNotTheAlarm(t *testing.T) {
	withTimer(t, func(t *testing.T, w *timed) {
		w.Pools = map[string]money.Pool{"llm": {Limit: 1, Window: 5 * core.Day}}
		w.fields["pool"], w.fields["interval"] = "llm", "2h"
		w.firstWork(w.cronRun())
		w.runUntil("Jan 3 00:00")
		if clock := w.wantNext("Jan 3 00:17", core.HealthOverdue); !strings.Contains(*clock.Hint, `"llm"`) {
			t.Errorf("the hint is %q", *clock.Hint)
		}
		w.runUntil("Jan 4 00:17", "Jan 4 00:17")
	})
}

func TestAQuarterlyCronOutlivesTheUsualExpiry(t *testing.T) {
	withTimer(t, func(_ *testing.T, w *timed) {
		w.fields["start_cron"] = "0 0 1 */3 *"
		w.firstWork(w.cronRun())
		w.away("Mar 31 23:58")
		w.runUntil("Apr 1 00:01", "Apr 1 00:00")
	})
}
