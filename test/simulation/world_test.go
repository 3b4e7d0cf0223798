// Package simulation plays the real use cases and core against a made-up GitHub and a faulty store, from a seed.
//
// A world is a few repositories that share a store, a pool and an operator. Faults strike during its storm, and stop
// for the calm that ends it. The oracle knows what really ran, and holds every answer to what the user wanted. One that
// falls short needs an exemption, and each of those is counted.
//
// The oracle keeps a ledger for each clock. A reply is an answer that the store took, and a promise is one that granted a
// run. A deed is an attempt that spent the cron's work or failed at it, an errand is one that ran the same job for other work,
// and an illusion is one that only looks as if it had worked.
package simulation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/money"
	"duegate/internal/records"
	"duegate/internal/store/memory"
	"duegate/internal/usecases"
)

const poolName = "shared"

// ticks take turns by seed, so that a short run has each. Long ones reach the expiry of clocks and of history, and short
// ones fill pages of the listing.
var ticks = []time.Duration{
	14 * day, time.Hour, day, 7 * day, 30 * day, 6 * time.Hour, 3 * day, 7 * day, 14 * day, 5 * time.Minute,
	30 * day, 7 * day, day, 14 * day, 7 * day, 30 * day, 7 * day, 14 * day, 30 * day,
}

type world struct {
	// colours draws each on-skip apart, so that a seed keeps the rest of its world.
	colours dice
	scheduler
	dice
	store *memory.Store
	// operator reaches the store with no delay and no fault.
	operator *usecases.Set
	tick     time.Duration
	pool     money.Pool
	bounds   core.Bounds
	chances  map[event]float64
	// outages has when each kind of outage ends.
	outages       map[event]instant
	calmAt, endAt instant
	repos         []*repo
	lastRunID     int64
	ops           operations
	// economy is nil in a world without money.
	economy *economy

	// pauses and charges are the oracle's ledger of the fleet.
	pauses  []*pauseSpan
	charges []*promise

	court
	// history is kept only when tracing.
	tracing bool
	history []string
}

func newWorld(seed uint64) *world {
	w := &world{
		scheduler: scheduler{now: dawn}, dice: newDice(seed, 0), store: memory.New(),
		chances: map[event]float64{}, outages: map[event]instant{}, court: court{tally: tally{}},
	}
	w.ops, w.colours = newOperations(seed), newDice(seed, 15)
	w.tick = ticks[seed%uint64(len(ticks))]
	w.pool = money.Pool{Limit: 1 + w.IntN(4), Window: w.tick * oneOf[time.Duration](w, 1, 2)}
	if w.chance(.3) {
		w.bounds = oneOf(w, core.Bounds{TidyBytes: 200}, core.Bounds{Gates: 2}, core.Bounds{Notes: 4}, core.Bounds{Notes: 40, RecordBytes: 2500},
			core.Bounds{Gates: 1, Notes: 10, TidyBytes: 400, RecordBytes: 1800})
	}
	w.operator = &usecases.Set{DB: records.DB{Store: w.store, Now: w.clock, Bounds: w.bounds}}
	life, repos := w.tick*oneOf[time.Duration](w, 50, 80, 100, 160), 1+w.IntN(3)
	if w.frequent() {
		life, repos = 260*w.tick, 1
	}
	w.calmAt, w.endAt = dawn+life*3/4, dawn+life
	// Each world leaves some faults out, since one fault can mask another.
	for _, fault := range faults {
		if w.chance(.55) {
			w.chances[fault.event] = fault.most * oneOf(w, .2, .5, 1)
		}
	}
	for id := range repos {
		w.repos = append(w.repos, newRepo(w, int64(id+1)))
	}
	w.addMoney(seed)
	return w
}

func (w *world) play() *world {
	for _, r := range w.repos {
		w.logf("%s: %s", r.name, r.describe())
		w.after(0, r.cron)
	}
	w.after(0, w.operate)
	w.beginOperations()
	w.after(0, w.mindMoney)
	w.finish()
	for _, r := range w.repos {
		r.auditStored()
	}
	w.closeBooks()
	return w
}

func (r *repo) describe() string {
	return fmt.Sprintf("%v; bounds %+v; faults %v", r.setup, r.bounds, r.chances) + r.ops.describe() + r.describeMoney()
}

// has tells whether the description of any one repository holds each of the texts.
func (w *world) has(texts string) bool {
	return slices.ContainsFunc(w.repos, func(r *repo) bool { return holdsEach(r.describe(), texts) })
}

func holdsEach(description, commaSeparated string) bool {
	return !slices.ContainsFunc(strings.Split(commaSeparated, ","), func(text string) bool { return !strings.Contains(description, text) })
}

func (w *world) frequent() bool { return w.tick <= time.Hour }

func (w *world) years() float64 { return float64(len(w.repos)) * float64(w.endAt-dawn) / float64(year) }

func (w *world) over() bool { return w.now >= w.endAt || w.violation != "" }

func oneOf[T any](w *world, choices ...T) T { return roll(w.dice, choices...) }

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
		if !w.inTrial {
			w.logRecords()
		}
		w.violation = rule + ": " + fmt.Sprintf(format, args...)
	}
}

// hold fails the world unless a check passes, and tells whether it did so with no exemption.
func (w *world) hold(check func()) bool {
	violation, needed := w.try(check)
	if needed != 0 {
		w.logf("that is let off: %v", needed)
	}
	if violation != "" && w.violation == "" {
		w.logRecords()
		w.violation = violation
	}
	return violation == "" && needed == 0
}

func (w *world) clock() time.Time { return time.Unix(0, int64(w.now)).UTC() }
