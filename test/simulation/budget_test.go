package simulation

import (
	"maps"
	"slices"

	"duegate/core/money"
	"duegate/internal/books"
)

// drawing is an attempt's part in its budget. Whatever is learnt of it counts in the month in which it is learnt.
type drawing struct {
	// touched is when the store last had news of it.
	touched instant
	// Before the month of that news it had drawn from leastBefore to mostBefore. It straddles if news came at midnight.
	leastBefore, mostBefore micros
	straddles               bool
	// Its grants reserved from leastReserves to mostReserves.
	leastReserves, mostReserves micros
	// released is when its reservations surely ended, or never.
	released instant
	// delivered is true if its webhook did that. A reservation that lapses shows nothing of the run.
	delivered bool
	// untold is true from a write that may have missed the pool, until a sweep has made up for it.
	untold bool
}

// touch comes before any news of the attempt is entered.
func (b *bill) touch() {
	r, month := b.repo, monthOf(b.repo.now)
	if b.touched == 0 || monthOf(b.touched) != month {
		if b.mostBefore, b.straddles = 0, false; b.touched != 0 {
			b.mostBefore = b.mostEverDrawn()
		}
		if b.drawn == mustHave && !b.untold {
			b.leastBefore = b.total(mustHave).runner
		}
		r.economy.news[month] = append(r.economy.news[month], b)
	}
	b.touched, b.straddles = r.now, b.straddles || monthOf(r.now-timeAllowed) != month
}

// drawingNow has the bills that may draw on this month's budget.
func (w *world) drawingNow() (bills []*bill) {
	month := monthOf(w.now)
	for _, r := range w.repos {
		for _, b := range r.bills {
			if b.untold && b.touched != 0 && monthOf(b.touched) != month {
				b.touch() // The pool may hear only now of what the record took then.
			}
		}
	}
	for _, b := range w.economy.news[month] {
		if b.repo.pooled && b.drawn != mustNot {
			bills = append(bills, b)
		}
	}
	return bills
}

// leastKnown leaves out what was reported for a scope whose pool the store need not know.
func (b *bill) leastKnown() micros {
	dollars := b.total(mustHave).dollars()
	for line, reported := range b.reports {
		if b.granted[line.scope] == 0 && slices.Contains(b.run.scopes, line.scope) && b.repo.excused(reportWithoutGrant, true) {
			dollars -= reported
		}
	}
	return dollars
}

// leastDrawn is what the attempt must hold of this month's budget: all its reservation while it is going, whatever it has reported.
func (b *bill) leastDrawn() (spent, used micros) {
	r := b.repo
	if b.drawn != mustHave || b.untold || b.straddles {
		return 0, 0
	}
	spent = b.leastKnown()
	used = spent
	stands := min(b.done, r.now) < b.asked.from+holdTime-blur && r.lastForgetting() < b.asked.from && b.run.gone > min(b.done, r.now)
	unpriced := b.total(mustHave).unpricedMinutes > 0 && len(b.reports) == 0 && b.total(mayHave).outside == 0 && b.touched < b.asked.from+holdTime-blur
	if stands && (b.done > r.now || unpriced) {
		used = max(used, b.leastReserves)
	}
	return max(spent-b.mostBefore, 0), max(used-b.mostBefore, 0)
}

// mostSpent is what it may have been found to cost this month. With minutes that have no price, that may be its reservation.
func (b *bill) mostSpent() micros {
	known := b.total(mayHave)
	dollars := known.dollars()
	if b.untold || b.mostBefore > 0 || b.straddles {
		dollars = known.runner + b.everReported + b.repo.cost*micros(len(b.run.scopes)) // The pool may still have what was replaced.
	}
	if known.unpricedMinutes > 0 && b.total(mustHave).outside == 0 {
		dollars = max(dollars, b.mostReserves)
	}
	return max(dollars-b.leastBefore, 0)
}

func (b *bill) mostEverDrawn() micros { return max(b.mostEverPaid(), b.mostReserves) }

// mostEverPaid takes every report for a new cost, and every scope for spent.
func (b *bill) mostEverPaid() micros {
	return b.mostRunners() + b.everReported + b.repo.cost*micros(len(b.run.scopes))
}

// mostRunners includes the jobs that a re-run carries over.
func (b *bill) mostRunners() (dollars micros) {
	r := b.repo
	for _, j := range b.jobs {
		if j.stepName != "" && j.conclusion != skipped && !j.noRunner && j.end <= r.now {
			dollars += r.costOf(j).runner
		}
	}
	return dollars
}

// unknownCost is the share of a budget that a job reserves when nothing says what it costs.
func (w *world) unknownCost() micros { return micros(w.pool.Budget) / 10 }

// dearestRun has the dearest outside cost of some attempts, and their dearest runners. The newest that is known of each may be another run's.
func (r *repo) dearestRun(among func(*bill) bool) micros {
	outside, runners := r.cost, micros(0)
	for _, b := range r.bills {
		if among(b) {
			outside, runners = max(outside, b.everReported), max(runners, b.mostRunners())
		}
	}
	return outside + runners
}

// mostReserved is what one grant can reserve.
func (r *repo) mostReserved() micros {
	dollars := r.dearestRun(func(*bill) bool { return true })
	if r.cost == 0 {
		return max(dollars, r.unknownCost())
	}
	return dollars
}

// leastReservation is what a grant must reserve: no less than its cost, nor than the last scheduled run is known to have cost.
func (l *ledger) leastReservation(asker *attempt, since instant) micros {
	r := l.owner
	mayBePriced := func(b *bill) bool {
		return b.mostEverPaid() > 0 || b.paid().minutes > b.paid().unpricedMinutes
	}
	if r.cost == 0 && !slices.ContainsFunc(r.bills, mayBePriced) {
		return r.unknownCost()
	}
	if len(l.deeds) == 0 || r.shape == loop {
		return r.cost
	}
	d := l.deeds[len(l.deeds)-1]
	b, k := r.billOf(d.attempt), dossier{repo: r, ledger: l, since: since}
	plain := len(d.run.attempts) == 1 && d.run != asker.run && d.run.scheduled && d.spentAt != never && !d.illusion && b.touched < since
	alone := len(l.deeds) == 1 || l.deeds[len(l.deeds)-2].done < d.start
	if !plain || !alone || !k.wasStored(d) || b.granted[l.scope] == 0 || b.total(mustHave) != b.paid() {
		return r.cost
	}
	var reported, runners micros
	for line, dollars := range b.reports {
		if line.scope == l.scope {
			reported += dollars
		}
	}
	for _, j := range d.spent {
		runners += r.costOf(j).runner
	}
	return max(r.cost, reported) + runners
}

// mayReserve tells whether the attempt may have held a reservation at any time since an instant.
func (b *bill) mayReserve(since instant) bool {
	return b.asked.to != 0 && (b.released >= since || b.untold)
}

// judgeBudget follows a sweep that met no fault.
func (w *world) judgeBudget(pool money.PoolUse, bills []*bill) {
	var leastSpent, mostSpent, leastUsed, mostReserved micros
	for _, b := range bills {
		spent, used := b.leastDrawn()
		leastSpent, leastUsed, mostSpent = leastSpent+spent, leastUsed+used, mostSpent+b.mostSpent()
		if b.mayReserve(never) {
			mostReserved += b.mostReserves
		}
	}
	used, reserved := micros(pool.Dollars), micros(pool.Reserved)
	rule := ruleBooks
	switch spent := used - reserved; {
	case reserved > mostReserved:
		rule = ruleReserved
	case leastSpent <= spent && spent <= mostSpent && leastUsed <= used:
		if spent == mostSpent || w.excused(costInDoubt, true) {
			return
		}
	}
	w.violate(rule, "the budget has %d spent and %d reserved, for %d to %d spent, at least %d used and at most %d reserved",
		used-reserved, reserved, leastSpent, mostSpent, leastUsed, mostReserved)
}

// judgePastBudget wants the report of a month that is over to show that month's budget, which no longer changes.
func (w *world) judgePastBudget() {
	month := monthOf(w.now-timeAllowed) - 1
	report, err := w.bookkeeper().Books().Report(background, books.Query{Month: money.Month(month)})
	if err != nil || len(report.Pools) == 0 {
		if _, known := w.economy.closed[month]; err != nil || known {
			w.violate(ruleRewrote, "the report of %s has lost its budget: %v", showMonth(month), err)
		}
		return
	}
	pool := report.Pools[0]
	before, known := w.economy.closed[month]
	if w.economy.closed[month] = pool.Dollars; known && before != pool.Dollars || !pool.Ends.Equal(money.Month(month).End()) {
		w.violate(ruleRewrote, "the report of %s has the budget %+v, and had %d used", showMonth(month), pool, before)
	}
}

// checkBudget holds a new grant that is no bypass to fitting what was surely left.
func (h *hearing) checkBudget() {
	granted := slices.Contains(slices.Collect(maps.Values(h.billOf(h.asker).granted)), h.now)
	if !h.pooled || !granted || h.bypasses(h.asker.run, false) {
		return
	}
	if h.excused(faultMet, h.call.poolUnread && !h.pool.Strict) || h.excused(chargeInDoubt, monthOf(h.call.began) != monthOf(h.now)) {
		return
	}
	var used micros
	for _, b := range h.drawingNow() {
		// A cost that is learnt during the ask is added to the pool without waiting for it.
		_, drawn := b.leastDrawn()
		if b.attempt == h.asker || b.touched < h.call.poolRead || b.chargedAlone() || !h.excused(costMeanwhile, true) {
			used += drawn
		}
	}
	if used > micros(h.pool.Budget) {
		h.violate(rulePool, "%v brings the month to %d of %d", h.asker, used, h.pool.Budget)
	}
}

// chargedAlone is true while all that is known of the attempt is a grant that had to fit.
func (b *bill) chargedAlone() bool {
	return !b.repo.bypasses(b.run, false) && len(b.read)+len(b.reports) == 0
}

// budgetMayBeSpent counts all that the month's attempts can have cost or reserved during the call, and the room of those who wait.
func (v verdict) budgetMayBeSpent() bool {
	used := v.mostReserved() * micros(v.chosen+1)
	for _, other := range v.ahead() {
		used += other.owner.mostReserved()
	}
	seen := map[*bill]bool{}
	count := func(b *bill) {
		if !seen[b] && b.repo.pooled {
			if seen[b] = true; b.mayReserve(v.since) || b.total(mayHave).unpricedMinutes > 0 {
				used += b.mostEverDrawn()
			} else if b.paid().minutes > 0 || b.everReported > 0 {
				used += b.mostEverPaid()
			}
		}
	}
	v.drawingNow()
	for month := monthOf(v.since); month <= monthOf(v.now); month++ {
		for _, b := range v.economy.news[month] {
			count(b)
		}
	}
	for _, l := range v.call.shown {
		for _, a := range l.run.attempts {
			count(v.billOf(a))
		}
	}
	return used >= micros(v.pool.Budget)
}

// overrunSince tells whether the budget has since been drawn on beyond what its grants had to fit: by a bypass, by work that
// had no grant, or by a run that cost more than it reserved.
func (w *world) overrunSince(at instant) bool {
	return w.budgeted() && slices.ContainsFunc(w.drawingNow(), func(b *bill) bool {
		fitted := b.leastReserves
		if b.repo.bypasses(b.run, false) || b.mostBefore > 0 {
			fitted = 0
		}
		return (b.touched >= at || b.untold) && max(b.mostSpent(), b.mostReserves) > fitted
	})
}
