package usecases_test

import (
	"context"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/internal/gate"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/timer"
	"duegate/internal/wait"
)

const bot = "duegate-acme[bot]"

// dispatcher takes 400 ms of the bubble's time a dispatch.
type dispatcher struct {
	// fault, if set, is the answer to every dispatch.
	fault    error
	readOnly bool
	appRead  atomic.Int32

	mu   sync.Mutex
	sent []time.Time
}

func (*dispatcher) HasApp(context.Context) bool { return true }

func (d *dispatcher) App(context.Context) (history.App, error) {
	d.appRead.Add(1)
	return history.App{Bot: bot, MayStart: !d.readOnly}, nil
}

func (d *dispatcher) Dispatch(ctx context.Context, _ history.Repository, _, _ string) (int64, error) {
	d.mu.Lock()
	d.sent = append(d.sent, time.Now())
	d.mu.Unlock()
	if err := wait.Sleep(ctx, 400*time.Millisecond); err != nil {
		return 0, err
	}
	return 0, d.fault
}

// countedLists makes a listing a round trip too.
type countedLists struct{ *watchedStore }

func (s countedLists) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	s.trips.Add(1)
	return s.watchedStore.List(ctx, partition)
}

// timed is a world with starts on. It begins on Saturday 1 January at 00:00, and its times are written as "Jan 2 15:04".
type timed struct {
	*world
	app *dispatcher
	// fields are what the workflow asks with: by default, a weekly job on an hourly cron.
	fields request.Fields
}

const timeLayout = "Jan 2 15:04"

func withTimer(t *testing.T, test func(*testing.T, *timed)) {
	inWorld(t, func(t *testing.T, w *world) {
		app := &dispatcher{}
		w.Dispatcher, w.Store, w.github.Before = app, countedLists{w.db}, nil
		test(t, &timed{w, app, request.Fields{"job": "audit", "interval": "7d", "start_cron": "17 * * * *", "gated_events": "schedule"}})
	})
}

func (w *timed) begin(event, actor string) evidence.Run {
	now := time.Now()
	run := evidence.Run{ID: w.lastRun.Add(1), Attempt: 1, Event: event, Actor: actor, Status: "in_progress", Branch: "main", CreatedAt: now, StartedAt: now}
	w.github.Put(run, evidence.Job{Name: "gate", Status: "in_progress"})
	return run
}

func (w *timed) cronRun() evidence.Run    { return w.begin("schedule", "ada") }
func (w *timed) startedRun() evidence.Run { return w.begin("workflow_dispatch", bot) }

func (w *timed) askIn(target records.Target, run evidence.Run, more request.Fields) gate.Answer {
	fields, parse := maps.Clone(w.fields), request.Decide
	if maps.Copy(fields, more); fields["candidates"] != nil {
		parse = request.Select
	}
	return must(w.Gate().Decide(w.t.Context(), target, must(parse(fields, core.Caller{
		Repository: target.Repository.Name, RunID: run.ID, RunAttempt: run.Attempt, Event: run.Event, Actor: run.Actor,
		Branch: run.Branch, Ref: "refs/heads/" + run.Branch, SHA: "abc", Attested: true,
	}))))
}

func (w *timed) ask(run evidence.Run, more request.Fields, want core.Code) gate.Answer {
	w.t.Helper()
	answer := w.askIn(target, run, more)
	if got := answer.Decisions[0]; got.Code != want {
		w.t.Errorf("at %s got %s (%s), want %s", time.Now().UTC().Format(timeLayout), got.Code, got.Reason, want)
	}
	return answer
}

// end finishes a run with these jobs, and leaves its webhook to the caller.
func (w *timed) end(run evidence.Run, conclusion string, names ...string) evidence.Run {
	run.Status, run.Conclusion, run.UpdatedAt = "completed", conclusion, time.Now()
	var jobs []evidence.Job
	for _, name := range names {
		jobs = append(jobs, evidence.Job{Name: name, Status: "completed", Conclusion: conclusion, Steps: []evidence.Step{{Name: "Audit", Conclusion: conclusion}}})
	}
	w.github.Put(run, jobs...)
	return run
}

func (w *timed) deliver(run evidence.Run) { must(w.Gate().Record(w.t.Context(), target, run)) }

func (w *timed) firstWork(run evidence.Run) {
	w.t.Helper()
	w.ask(run, nil, core.FirstRun)
	w.deliver(w.end(run, "success", "audit"))
}

// makeDue gives the cron by a tick whose job is skipped.
func (w *timed) makeDue() {
	run := w.cronRun()
	w.ask(run, nil, core.FirstRun)
	w.deliver(w.end(run, "skipped", "audit"))
}

func (w *timed) timer() timer.Round {
	return must(w.Timer().Run(w.t.Context(), slog.New(slog.DiscardHandler)))
}

func moment(text string) time.Time { return must(time.Parse("2006 "+timeLayout, "2000 "+text)) }

// away lets the time pass with no timer.
func (*timed) away(until string) { time.Sleep(time.Until(moment(until))) }

// runUntil runs the timer five seconds into each minute up to and including this one, and checks when it dispatched.
func (w *timed) runUntil(until string, want ...string) {
	w.t.Helper()
	for at := time.Now().Truncate(time.Minute).Add(time.Minute); !at.After(moment(until)); at = at.Add(time.Minute) {
		time.Sleep(time.Until(at.Add(5 * time.Second)))
		w.timer()
	}
	var got []string
	for _, at := range w.app.sent {
		got = append(got, at.UTC().Format(timeLayout))
	}
	if w.app.sent = nil; !slices.Equal(got, want) {
		w.t.Errorf("until %s it dispatched at %q, want %q", until, got, want)
	}
}

func (w *timed) report() records.Report {
	for report := range w.Fleet().SurveyRepository(w.t.Context(), target.Repository.ID) {
		return report
	}
	return records.Report{}
}

// wantNext takes "" for no start.
func (w *timed) wantNext(want string, health core.Health) core.Status {
	w.t.Helper()
	clock, got := w.report().Clocks[0], ""
	if clock.NextStartAt != nil {
		got = clock.NextStartAt.Format(timeLayout)
	}
	if got != want || clock.Health != health {
		w.t.Errorf("the next start is %q and the clock %s (%s), want %q and %s", got, clock.Health, clock.Advice.Text, want, health)
	}
	return clock
}

func (w *timed) index() []store.Document {
	return slices.DeleteFunc(w.documents(), func(doc store.Document) bool { return doc.Key.Partition != "starts" })
}

func everyClock(core.ClockID) bool { return true }
