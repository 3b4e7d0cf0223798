// Package simulation plays the real use cases and core against a made-up GitHub and a faulty store, from a seed.
//
// A world is a few repositories that share a store, a pool and an operator. Faults strike during its storm, and stop
// for the calm that ends it. The oracle knows what really ran, and judges every answer by the contract alone.
package simulation

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"duegate/core"
	"duegate/internal/gate"
	"duegate/internal/store/memory"
)

// event is something that the tally counts.
type event string

const (
	tickLate       event = "tick late"
	tickDropped    event = "tick dropped"
	tickDoubled    event = "tick doubled"
	cronSilent     event = "cron silent for 100 days"
	webhookLost    event = "webhook lost"
	webhookTwice   event = "webhook repeated"
	webhookLate    event = "webhook late"
	runDeleted     event = "run deleted"
	githubBlip     event = "GitHub 502"
	githubRefusal  event = "GitHub 429"
	githubHang     event = "GitHub hangs"
	githubStale    event = "GitHub stale"
	githubOutage   event = "GitHub outage"
	storeBlip      event = "store fails"
	storeOutage    event = "store outage"
	landedFailed   event = "write landed, reported failure"
	landedConflict event = "write landed, reported conflict"
	crash          event = "crash"

	webhookReordered event = "webhook reordered"
	historyExpired   event = "history expired"
	stepsExpired     event = "steps expired"
	secondPage       event = "second page read"
	writeConflict    event = "write conflict"
	rerunAll         event = "re-run of all jobs"
	rerunFailed      event = "re-run of failed jobs"
	forkRun          event = "fork's run"
	branchRun        event = "other branch's run"
	peeked           event = "peek"
	asks             event = "asks"
	deliveries       event = "deliveries"
	judgedExactly    event = "decisions judged exactly"
	calmDecisions    event = "calm decisions"
	calmExactly      event = "calm decisions judged exactly"
	audited          event = "records audited"
)

// faults have the highest chance that a world may give each.
var faults = []struct {
	event
	most float64
}{
	{tickLate, .6}, {tickDropped, .15}, {tickDoubled, .2}, {cronSilent, .003},
	{webhookLost, 1}, {webhookTwice, .2}, {webhookLate, .4}, {runDeleted, .04},
	{githubBlip, .2}, {githubRefusal, .05}, {githubHang, .02}, {githubStale, .2}, {githubOutage, .03},
	{storeBlip, .04}, {storeOutage, .02}, {landedFailed, .06}, {landedConflict, .06}, {crash, .05},
}

type tally map[event]int

const poolName = "shared"

// ticks take turns by seed, so that a short run has each. Long ones reach the expiry of clocks and of history.
var ticks = []time.Duration{
	14 * day, time.Hour, day, 7 * day, 6 * time.Hour, 3 * day, 7 * day, 14 * day,
	7 * day, day, 14 * day, 7 * day, 3 * day, 7 * day, 14 * day, 7 * day,
}

type world struct {
	scheduler
	rand    *rand.Rand
	store   *memory.Store
	tick    time.Duration
	pool    core.Pool
	chances map[event]float64
	// outages has when each kind of outage ends.
	outages       map[event]instant
	calmAt, endAt instant
	repos         []*repo
	lastRunID     int64

	// pauses and charges are the oracle's ledger of the fleet.
	pauses  []*pauseSpan
	charges []*promise

	tally tally
	// violation is the first thing that the oracle found wrong.
	violation string
	// history is kept only when tracing.
	tracing bool
	history []string
}

func newWorld(seed uint64) *world {
	w := &world{
		scheduler: scheduler{now: dawn}, rand: rand.New(rand.NewPCG(seed, 0)), store: memory.New(),
		chances: map[event]float64{}, outages: map[event]instant{}, tally: tally{},
	}
	w.tick = ticks[seed%uint64(len(ticks))]
	w.pool = core.Pool{Limit: 1 + w.rand.IntN(4), Window: w.tick * oneOf[time.Duration](w, 1, 2)}
	life := w.tick * oneOf[time.Duration](w, 50, 80, 100, 220)
	if w.tick == time.Hour {
		life = 260 * w.tick
	}
	w.calmAt, w.endAt = dawn+life*3/4, dawn+life
	// Each world leaves some faults out, since one fault can mask another.
	for _, fault := range faults {
		if w.chance(.6) {
			w.chances[fault.event] = fault.most * oneOf(w, .2, .5, 1)
		}
	}
	for id := range 1 + w.rand.IntN(3) {
		w.repos = append(w.repos, newRepo(w, int64(id+1)))
	}
	return w
}

func (w *world) play() *world {
	for _, r := range w.repos {
		w.logf("%s: %v", r.name, r.setup)
		w.after(0, r.cron)
	}
	w.after(0, w.operate)
	w.finish()
	for _, r := range w.repos {
		r.auditStored()
	}
	return w
}

func (w *world) years() float64 { return float64(len(w.repos)) * float64(w.endAt-dawn) / float64(year) }

func (w *world) over() bool { return w.now >= w.endAt || w.violation != "" }

func (w *world) chance(p float64) bool { return w.rand.Float64() < p }

func (w *world) between(least, most time.Duration) time.Duration {
	return least + time.Duration(w.rand.Int64N(int64(most-least)+1))
}

func oneOf[T any](w *world, choices ...T) T { return choices[w.rand.IntN(len(choices))] }

// happens counts an event that comes about by chance, in storm and calm alike.
func (w *world) happens(e event, p float64) bool {
	happens := w.chance(p)
	if happens {
		w.tally[e]++
	}
	return happens
}

func (w *world) strikes(fault event) bool {
	return w.now < w.calmAt && w.happens(fault, w.chances[fault])
}

func (w *world) down(outage event) bool { return w.now < min(w.outages[outage], w.calmAt) }

func (w *world) logf(format string, args ...any) {
	if w.tracing && w.violation == "" {
		w.history = append(w.history, show(w.now)+" "+fmt.Sprintf(format, args...))
	}
}

func (w *world) violate(rule, format string, args ...any) {
	if w.violation == "" {
		w.violation = rule + ": " + fmt.Sprintf(format, args...)
	}
}

func (w *world) clock() time.Time { return time.Unix(0, int64(w.now)).UTC() }

// operate brings on the outages, and plays the operator, whose own commands never fail.
func (w *world) operate() {
	operator := &gate.Service{Store: w.store, Now: w.clock}
	for !w.over() {
		w.sleep(w.between(0, 2*w.tick))
		for _, outage := range []event{githubOutage, storeOutage} {
			if w.strikes(outage) {
				w.outages[outage] = w.now + w.between(time.Minute, 6*w.tick)
				w.logf("%s until %s", outage, show(w.outages[outage]))
			}
		}
		if !w.chance(.03) {
			continue
		}
		name, until := oneOf(w, core.Everything, oneOf(w, w.repos...).name), w.now
		var err error
		if w.chance(.7) {
			until += w.between(time.Minute, 3*w.tick)
			err = operator.Pause(context.Background(), core.Pause{Repository: name, Reason: "drill", Until: time.Unix(0, int64(until))})
		} else {
			_, err = operator.Resume(context.Background(), core.Pause{Repository: name})
		}
		if err != nil {
			w.violate(ruleLoud, "the operator's command failed: %v", err)
		}
		w.notePause(name, until)
		w.logf("%s is paused until %s", name, show(until))
	}
}
