package simulation

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"time"

	"duegate/core"
	"duegate/core/evidence"
	"duegate/core/money"
	"duegate/internal/gate"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/testkit/past"
	"duegate/internal/usecases"
)

// The timer runs every minute, which the other worlds' years could not afford. So starts have worlds of their own: one
// workflow for some weeks, whose cron duegate keeps.

const (
	startsBot = "duegate-acme[bot]"
	// startCost is all that a run costs, since the repository is public.
	startCost = 10 * dollar
)

var startsTarget = records.Target{Repository: history.Repository{ID: 1, OwnerID: 2, Name: "acme/shop"}, File: "audit.yml", Public: true}

// startFaults has the greatest chance of each, whenever it could strike. An outage is drawn once an hour.
var startFaults = []struct {
	event
	most float64
}{
	{"dispatches refused", .01}, {"timer away", .01}, {"dispatch lost", .4}, {"dispatch failed after starting a run", .4},
	{"dispatch rate limited", .2}, {"run listed late", .4}, {"started run never asks", .15}, {"listing failed", .3},
	{"webhook lost", .6}, {"store failed", .04}, {"write landed unheard", .04}, {"crash", .03}, {"token too young", .5}, {"store throttled", .2},
}

type startsWorld struct {
	scheduler
	dice
	store   *memory.Store
	github  past.History
	chances map[event]float64
	outages map[event]instant
	// The cron's times are offset past each multiple of period.
	period, offset, interval time.Duration
	calmAt, endAt            instant
	lastRunID                int64
	// tokenAged is true after a dispatch that was too early for its token, which the next one uses again.
	tokenAged bool
	// budget is zero if the job has none.
	budget money.Pool

	startsOracle
	court
}

func newStartsWorld(seed uint64) *startsWorld {
	w := &startsWorld{
		scheduler: scheduler{now: dawn}, dice: newDice(seed, 14), store: memory.New(),
		chances: map[event]float64{}, outages: map[event]instant{}, court: court{tally: tally{}}, calmAt: dawn + 20*day, endAt: dawn + 40*day,
	}
	w.period, w.offset = []time.Duration{time.Hour, 6 * time.Hour, day}[seed%3], time.Duration(w.IntN(60))*time.Minute
	w.interval = []time.Duration{w.period, day, 3 * day}[w.IntN(3)]
	for _, fault := range startFaults {
		if w.IntN(2) == 0 {
			w.chances[fault.event] = fault.most
		}
	}
	// What two runs leave is not nothing, and yet covers no third.
	if seed%4 == 0 {
		w.budget = money.Pool{Budget: money.Amount(startCost * 5 / 2), Window: min(4*max(w.interval, day), 6*day)}
	}
	return w
}

// strikes spares the first hour, in which the cron is given.
func (w *startsWorld) strikes(fault event) bool {
	struck := w.now > dawn+time.Hour && w.now < w.calmAt && w.chance(w.chances[fault])
	if struck {
		w.tally[fault]++
	}
	return struck
}

func (w *startsWorld) down(outage event) bool { return w.now < min(w.outages[outage], w.calmAt) }

// timeOf is the latest of the cron's times that is not after an instant.
func (w *startsWorld) timeOf(at instant) instant { return at - (at-w.offset)%w.period }

func (w *startsWorld) play() *startsWorld {
	for at := time.Duration(0); dawn+at < w.endAt; at += 7 * day {
		w.after(at+w.between(0, 30*time.Minute), func() { w.run(w.create("schedule", "maintainer")) })
	}
	w.after(0, func() {
		for ; w.now < w.endAt && w.violation == ""; w.sleep(time.Minute) {
			w.minute()
		}
	})
	w.finish()
	return w
}

func (w *startsWorld) minute() {
	if w.now%time.Hour == 0 {
		for _, outage := range []event{"dispatches refused", "timer away"} {
			if w.strikes(outage) {
				w.outages[outage] = w.now + w.between(time.Minute, 5*day)
			}
		}
		w.judgeHealth()
	}
	sinceTime := w.now - w.timeOf(w.now)
	if sinceTime == 0 {
		w.judgeTime()
	}
	// Repeats come within minutes of a time, and a second timer matters only where there is something to race for.
	timers := 1
	if sinceTime < 12*time.Minute {
		timers = 2
	}
	for ; timers > 0 && !w.down("timer away"); timers-- {
		w.after(w.between(0, 300*time.Millisecond), func() {
			p := w.newProcess()
			_, _ = p.service().Timer().Run(context.Background(), slog.New(slog.DiscardHandler)) // It fails with the store.
			p.doubtItsDispatch()
		})
	}
}

func (w *startsWorld) create(event, actor string) evidence.Run {
	w.lastRunID++
	return evidence.Run{
		ID: w.lastRunID, Attempt: 1, Event: event, Actor: actor, Status: "in_progress", Branch: "main",
		CreatedAt: wall(w.now), StartedAt: wall(w.now), UpdatedAt: wall(w.now),
	}
}

// run plays a run from its listing to its webhook.
func (w *startsWorld) run(run evidence.Run) {
	w.going++
	if run.Actor == startsBot && w.strikes("run listed late") {
		w.sleep(w.between(time.Minute, 9*time.Minute))
	}
	job := func(name, conclusion, step string) evidence.Job {
		return evidence.Job{
			Name: name, Attempt: 1, Status: "completed", Conclusion: conclusion, Labels: []string{"ubuntu-latest"},
			Steps: []evidence.Step{{Name: "Audit", Conclusion: step}},
		}
	}
	w.github.Put(run, evidence.Job{Name: "gate", Attempt: 1, Status: "in_progress"})
	w.sleep(w.between(5*time.Second, 40*time.Second))
	gateJob, work := job("gate", "success", "skipped"), job("audit", "skipped", "skipped")
	if run.Actor == startsBot && w.strikes("started run never asks") {
		gateJob.Conclusion = "failure"
	} else if runs, sound := w.ask(run); runs {
		w.github.Put(run, gateJob, evidence.Job{Name: "audit", Attempt: 1, Status: "in_progress", StartedAt: wall(w.now)})
		if work = job("audit", "failure", "skipped"); w.IntN(8) > 0 {
			work = job("audit", "success", "success")
			w.judgeWork(run, sound)
		} else {
			w.died = append(w.died, time.Duration(run.StartedAt.UnixNano()))
		}
		w.sleep(w.between(3*time.Minute, 20*time.Minute))
	}
	run.Status, run.UpdatedAt = "completed", wall(w.now)
	w.github.Put(run, gateJob, work)
	if w.sleep(w.between(0, 20*time.Second)); !w.strikes("webhook lost") {
		_, _ = w.newProcess().service().Gate().Record(context.Background(), startsTarget, run) // A delivery that fails is lost.
	}
	w.going--
	w.settled = w.settled || run.Actor == startsBot && work.Conclusion == "success" && run.CreatedAt.After(wall(w.calmAt))
}

// ask runs the job if nobody answers, as the action does. It is sound if the service met no fault.
func (w *startsWorld) ask(run evidence.Run) (runs, sound bool) {
	hours := map[time.Duration]string{time.Hour: "*", 6 * time.Hour: "*/6", day: "0"}[w.period]
	fields := request.Fields{
		"job": "audit", "step": "Audit", "interval": fmt.Sprintf("%.0fh", w.interval.Hours()),
		"start_cron": fmt.Sprintf("%.0f %s * * *", w.offset.Minutes(), hours),
	}
	if w.budget.Budget > 0 {
		fields["pool"], fields["cost"] = poolName, fmt.Sprint(startCost/dollar)
	}
	ask, err := request.Decide(fields, core.Caller{Repository: "acme/shop", RunID: run.ID, RunAttempt: 1, Event: run.Event, Actor: run.Actor, Branch: "main", Ref: "refs/heads/main", Attested: true})
	p := w.newProcess()
	var answer gate.Answer
	if err == nil {
		answer, err = p.service().Gate().Decide(context.Background(), startsTarget, ask)
	}
	if err != nil || answer.Only().Code == core.Bypassed {
		w.violate("a start is a scheduled ask", "run %d got %+v, %v", run.ID, answer.Decisions, err)
	}
	return answer.ShouldRun || p.crashed, !p.troubled
}

// process is one invocation of the service, and the store and the GitHub that it sees.
type process struct {
	store.Store
	history.Reader
	w     *startsWorld
	began instant
	// troubled is true once it has met any fault. After a crash nothing that it does has any effect.
	troubled, crashed bool
	sent              *sending
}

func (w *startsWorld) newProcess() *process {
	return &process{Store: w.store, Reader: &w.github, w: w, began: w.now}
}

func (p *process) service() *usecases.Set {
	pools := map[string]money.Pool{}
	if p.w.budget.Budget > 0 {
		pools[poolName] = p.w.budget
	}
	return &usecases.Set{
		DB: records.DB{Store: p, Pools: pools, Serial: true, Now: func() time.Time { return time.Unix(0, int64(p.w.now)).UTC() }, Sleep: func(_ context.Context, d time.Duration) error {
			p.w.sleep(d.Truncate(time.Second) + p.w.between(0, 200*time.Millisecond)) // The service's own jitter is not the seed's.
			return nil
		}},
		History: p, Dispatcher: p,
	}
}

// step takes some time, in which others run, and may meet this fault or a crash.
func (p *process) step(fault event) error {
	p.w.sleep(p.w.between(time.Millisecond, 200*time.Millisecond))
	if p.crashed = p.crashed || p.w.strikes("crash"); p.crashed || p.w.strikes(fault) {
		p.troubled = true
		return errors.New(string(fault))
	}
	return nil
}

func (p *process) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if err := p.step("store failed"); err != nil {
		return store.Document{}, err
	}
	return p.Store.Get(ctx, key)
}

func (p *process) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	if p.w.strikes("store failed") {
		return func(yield func(store.Document, error) bool) { yield(store.Document{}, errStoreDown) }
	}
	return p.Store.List(ctx, partition)
}

func (p *process) Commit(ctx context.Context, writes ...store.Write) error {
	err := p.step("store failed")
	if err == nil && p.w.strikes("store throttled") {
		return store.ErrBusy
	}
	if err == nil {
		err = p.Store.Commit(ctx, writes...)
	}
	if err == nil && p.w.strikes("write landed unheard") {
		p.troubled, err = true, errStoreDown
	}
	return err
}

func (p *process) Runs(ctx context.Context, repo history.Repository, file string, page int) ([]evidence.Run, bool, error) {
	if err := p.step("listing failed"); err != nil {
		return nil, false, err
	}
	return p.Reader.Runs(ctx, repo, file, page)
}

func (*process) HasApp(context.Context) bool { return true }

func (*process) App(context.Context) (history.App, error) {
	return history.App{Bot: startsBot, MayStart: true}, nil
}

func (p *process) Dispatch(context.Context, history.Repository, string, string) (int64, error) {
	w := p.w
	if err := p.step(""); err != nil {
		return 0, err
	}
	if w.strikes("dispatch rate limited") {
		return 0, &history.Error{Status: http.StatusForbidden, RateLimited: true, RetryAt: wall(w.now + w.between(time.Minute, 20*time.Minute))}
	}
	if w.tokenAged = !w.tokenAged && w.strikes("token too young"); w.tokenAged {
		w.after(30*time.Second, w.judgeYoungToken)
		return 0, &history.Error{Status: http.StatusNotFound, Message: youngTokenWords, YoungToken: true}
	}
	p.sent = w.judgeDispatch(p.began)
	if w.down("dispatches refused") {
		p.sent.refused = true
		return 0, &history.Error{Status: http.StatusUnprocessableEntity, Message: "no such trigger"}
	}
	failure := &history.Error{Status: http.StatusInternalServerError, Transient: true}
	if w.strikes("dispatch lost") {
		p.troubled = true
		return 0, failure
	}
	run := w.create("workflow_dispatch", startsBot)
	w.after(0, func() { w.run(run) })
	if w.strikes("dispatch failed after starting a run") {
		p.troubled = true
		return 0, failure
	}
	return run.ID * w.Int64N(2), nil // Some servers name no run.
}

// doubtItsDispatch tells the oracle whether the service could be sure of what the dispatch did.
func (p *process) doubtItsDispatch() {
	if p.sent != nil {
		p.sent.inDoubt = p.troubled
	}
}
