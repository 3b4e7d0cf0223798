package simulation

import (
	"maps"
	"slices"
	"time"

	"duegate/core"
)

// holdTime is how long a reservation outlasts the last sign of its attempt.
const holdTime = 48 * time.Hour

// certainty is whether the books must have something. They may have what the service saw but could not be sure of.
type certainty int

const (
	mustNot certainty = iota
	mayHave
	mustHave
)

type reportLine struct{ scope, key string }

// bill is the oracle's account of one attempt.
type bill struct {
	*attempt
	repo *repo
	// read has its jobs that cost money, estimated the scopes whose estimate is owed, and drawn whether its pool pays.
	read      map[*job]certainty
	estimated map[string]certainty
	drawn     certainty
	// reports has the last that the store took under each key, and everReported sums all that it took.
	reports      map[reportLine]micros
	everReported micros
	// granted has when each scope was first granted, and asked spans the asks that the store took.
	granted map[string]instant
	asked   span
	// lastNews is the latest time by which the service could date it, and lastSign when it was last seen going.
	lastNews, lastSign instant
	// tick is nil unless it asked on the schedule.
	tick *tick
	drawing
}

// trail is a call's part in the oracle's books.
type trail struct {
	// asker is the attempt that asks, if any, and shown has the jobs that GitHub listed.
	asker *attempt
	shown []listing
	// onLanding is told of each write that takes effect, whatever the service is told.
	onLanding func()
}

type listing struct {
	run *run
	at  instant
}

func (r *repo) billOf(a *attempt) *bill {
	i := len(r.bills)
	for ; i > 0 && r.bills[i-1].start >= a.start; i-- {
		if r.bills[i-1].attempt == a {
			return r.bills[i-1]
		}
	}
	b := &bill{
		attempt: a, repo: r, read: map[*job]certainty{}, estimated: map[string]certainty{}, reports: map[reportLine]micros{},
		granted: map[string]instant{}, lastNews: a.start, drawing: drawing{released: never},
	}
	r.bills = slices.Insert(r.bills, i, b)
	return b
}

// noteLanding enters what a write that has just taken effect brought to the store.
func (c *call) noteLanding() {
	r := c.repo
	if r.economy == nil {
		return
	}
	for _, l := range c.shown {
		// An asker reads its own run to learn which job asks, and need not count it.
		sure := c.asker == nil || c.asker.run != l.run
		for _, a := range l.run.attempts {
			if a.start <= l.at {
				r.billOf(a).noteJobs(l.at, sure)
			}
		}
	}
	if a := c.asker; a != nil {
		r.billOf(a).noteAsk(c.began)
	}
	if c.onLanding != nil {
		c.onLanding()
	}
	for _, b := range r.bills {
		if b.start < r.now-70*day && b.touched < r.now {
			continue
		}
		b.untold = b.untold || c.storeFailed || c.timedOut
		if b.start <= r.now && (c.stale || b.end >= c.began) {
			b.lastSign = r.now
		}
	}
}

func (r *repo) billsSince(at instant) []*bill {
	i := len(r.bills)
	for i > 0 && r.bills[i-1].start >= at {
		i--
	}
	return r.bills[i:]
}

// noteDelivered holds the service to the cost of an attempt that was granted, or plainly worked, and whose webhook it accepted, whatever it chose to read.
func (r *repo) noteDelivered(a *attempt, c *call) {
	if r.economy == nil || !slices.ContainsFunc(a.run.scopes, func(scope string) bool { return r.holdsGrant(a, scope) || r.plainlyWorked(a, scope) }) {
		return
	}
	b := r.billOf(a)
	b.noteJobs(c.began, true)
	b.released, b.delivered = min(b.released, r.now), true
}

func (b *bill) noteAsk(began instant) {
	r := b.repo
	if b.touch(); b.asked.to == 0 {
		b.asked.from = began
	}
	b.asked.to, b.lastNews = r.now, r.now
}

// noteGrant comes after the ask's own landing, which brings what its look has found.
func (h *hearing) noteGrant(l *ledger) {
	if h.economy == nil {
		return
	}
	b := h.billOf(h.asker)
	if b.drawn, b.mostReserves = mustHave, b.mostReserves+h.mostReserved(); b.granted[l.scope] == 0 {
		b.granted[l.scope], b.leastReserves = h.now, b.leastReserves+l.leastReservation(h.asker, h.call.began)
	}
}

func (b *bill) noteReport(line reportLine, dollars micros) {
	r := b.repo
	if b.touch(); !slices.ContainsFunc(b.run.scopes, b.mayHoldGrant) {
		r.tally[reportUngranted]++
	}
	if old, known := b.reports[line]; known && old == dollars {
		r.tally[reportRepeated]++
	} else if known {
		r.tally[reportReplaced]++
	}
	if b.released != never {
		r.tally[reportLate]++
	}
	b.reports[line], b.everReported, b.lastNews, b.drawn = dollars, b.everReported+dollars, r.now, max(b.drawn, mayHave)
}

func (r *repo) ledgerOfRun(run *run, scope string) *ledger {
	l := r.ledgerOf(clockName{r.gateBranch(run), scope})
	r.lapse(l)
	return l
}

// holdsGrant tells whether an attempt acts on a grant that the store must still have.
func (r *repo) holdsGrant(a *attempt, scope string) (holds bool) {
	l := r.ledgerOfRun(a.run, scope)
	r.surely(func() { holds = !a.run.fork && a.run.lastAsk <= a.number && l.granted(a) })
	return holds
}

// plainlyWorked tells whether an attempt's jobs show that it spent a scope's work behind the gate, whatever it was told.
func (r *repo) plainlyWorked(a *attempt, scope string) bool {
	l := r.ledgerOfRun(a.run, scope)
	gated := l.exists && !l.vague && l.firstAsk.to+blur < a.start && !a.run.fork && a.run.lastAsk <= a.number
	return gated && r.step && r.mistake == "" && r.shape != loop && r.gateBranch(a.run) == a.run.branch && r.readable(a) &&
		r.bounds == core.Bounds{} && l.worked(a, longJob+blur) && len(a.run.attempts) == 1
}

// mayHoldGrant tells whether the store took a grant to the attempt, or to one before it.
func (b *bill) mayHoldGrant(scope string) bool {
	r := b.repo
	return b.run.mayBeGranted ||
		slices.ContainsFunc(r.ledgerOfRun(b.run, scope).replies[b.run], func(p reply) bool { return p.granted && p.number <= b.number })
}

// noteJobs enters the attempt as GitHub showed it at an instant.
func (b *bill) noteJobs(at instant, sure bool) {
	r := b.repo
	if b.touch(); r.mistake == wrongJob || r.gateBranch(b.run) != b.run.branch {
		return
	}
	most := mayHave
	if sure && !b.run.fork { // A re-run reads its own earlier attempts, and cannot tell that they are a fork's.
		most = mustHave
	}
	for _, j := range b.jobs {
		if j.paid() && j.end <= at {
			b.read[j], b.lastNews = max(b.read[j], most), max(b.lastNews, j.start)
		}
	}
	if r.budgeted() && b.total(mayHave).unpricedMinutes > 0 { // They count as a reservation would, with or without a grant.
		b.mostReserves = max(b.mostReserves, r.mostReserved()*micros(len(b.run.scopes)))
	}
	for _, scope := range b.run.scopes {
		b.estimated[scope] = max(b.estimated[scope], min(b.spentWork(scope, at), most))
		b.drawn = max(b.drawn, mayHave, b.estimated[scope])
	}
}

// paid is true of a job of the work that had a runner in this attempt.
func (j *job) paid() bool {
	return j.stepName != "" && !j.carried && j.conclusion != skipped && !j.noRunner
}

// spentWork says whether GitHub showed that the attempt spent a scope's work.
func (b *bill) spentWork(scope string, at instant) certainty {
	r := b.repo
	if r.step && r.now-b.done > r.stepsKept {
		return mayHave
	}
	d := r.deedIn(b.attempt, scope)
	switch {
	case d.spentAt > at:
		return mustNot
	case r.plainlyWorked(b.attempt, scope) && b.done <= at:
	case d.illusion || !r.holdsGrant(b.attempt, scope) || r.shape == loop && !b.delivered:
		return mayHave
	}
	return mustHave
}

// figures are a row of the report.
type figures struct{ minutes, unpricedMinutes, runner, outside micros }

func (f figures) plus(g figures) figures {
	return figures{f.minutes + g.minutes, f.unpricedMinutes + g.unpricedMinutes, f.runner + g.runner, f.outside + g.outside}
}

func (f figures) dollars() micros { return f.runner + f.outside }

func (f figures) covers(g figures) bool {
	return f.minutes >= g.minutes && f.unpricedMinutes >= g.unpricedMinutes && f.runner >= g.runner && f.outside >= g.outside
}

func (r *repo) costOf(j *job) figures {
	on, minutes := r.runsOn[j.leg], max(int64((j.lasted()+time.Minute-1)/time.Minute), 1)
	switch {
	case on.unpriced:
		return figures{minutes: minutes, unpricedMinutes: minutes}
	case on.standard && r.target.Public:
		return figures{minutes: minutes}
	}
	return figures{minutes: minutes, runner: minutes * on.minute}
}

// total sums what is at least so certain.
func (b *bill) total(least certainty) (f figures) {
	for j, c := range b.read {
		if c >= least {
			f = f.plus(b.repo.costOf(j))
		}
	}
	for dollars := range maps.Values(b.reports) {
		f.outside += dollars
	}
	for scope, c := range b.estimated {
		if c >= least && !b.replaced(scope, least) {
			f.outside += b.repo.cost
		}
	}
	return f
}

// paid is what the attempt has really cost: its runners, what it reported, and the gate's cost for the rest of its work.
func (b *bill) paid() (f figures) {
	r := b.repo
	for dollars := range maps.Values(b.reports) {
		f.outside += dollars
	}
	begun := map[string]bool{}
	for _, j := range b.jobs {
		if !j.paid() || j.end > r.now {
			continue
		}
		f = f.plus(r.costOf(j))
		for _, scope := range j.serves {
			if j.stepAt != never && !begun[scope] && !b.replaced(scope, mayHave) {
				begun[scope], f.outside = true, f.outside+r.cost
			}
		}
	}
	return f
}

// replaced tells whether a report stands for a scope's estimate. One with no scope stands for all, unless "" is a scope.
func (b *bill) replaced(scope string, least certainty) bool {
	speaksForAll := !slices.Contains(b.run.scopes, "") || least == mustHave && b.granted[""] == 0
	for line := range b.reports {
		if line.scope == scope || line.scope == "" && speaksForAll {
			return true
		}
	}
	return false
}

// monthOf counts the months in UTC.
func monthOf(at instant) int { return wall(at).Year()*12 + int(wall(at).Month()) - 1 }

// months are the first and the last in which the attempt may be booked. GitHub dates a first attempt to the second, and
// a later one at least by its first job. Until its jobs are read, only its asks and reports date it.
func (b *bill) months() (first, last int) {
	latest := b.lastNews
	if slices.Contains(slices.Collect(maps.Values(b.read)), mustHave) {
		if latest = b.start; b.number > 1 {
			latest += 5 * time.Second
		}
	}
	return monthOf(b.start), monthOf(latest)
}
