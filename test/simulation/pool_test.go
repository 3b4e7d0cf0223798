package simulation

import (
	"slices"

	"duegate/core"
)

// windowCharges has the charges that may lie in a window that a call touches.
func (w *world) windowCharges(began instant) []*promise {
	start, i := began/w.pool.Window*w.pool.Window, len(w.charges)
	for i > 0 && w.charges[i-1].to >= start {
		i--
	}
	return w.charges[i:]
}

// mayBeCharged counts the window's charges, less those whose job declined the run. One of the asking run's own must have come back.
func (v verdict) mayBeCharged() (charges int) {
	for _, p := range v.windowCharges(v.since) {
		own := p.ledger == v.ledger && p.run == v.asker.run && p.number == v.asker.number-1 && v.keeps(p.span)
		shown := own && v.call.sound() && !v.unthrottled() && v.manner != skipsCall && v.mistake == "" && v.readable(p.attempt)
		if !p.declined || v.excused(chargeInDoubt, !shown) {
			charges++
		}
	}
	return charges
}

// poolShut tells whether a strict pool could not be charged, and the answer says so.
func (w *world) poolShut(c *call, d core.Decision) bool {
	return w.pool.Strict && (c.storeFailed || c.timedOut) && d.Degraded && len(d.Warnings) > 0
}

func (v verdict) checkNoRoom() {
	switch {
	case !v.pooled:
		v.fail(ruleReason, "it has no pool")
	case v.excused(faultMet, v.poolShut(v.call, v.Decision)):
		return
	case v.budgeted():
		v.require(v.budgetMayBeSpent(), ruleReason, "the budget has room")
	default:
		v.require(v.mayBeCharged()+v.chosen+len(v.ahead()) >= v.pool.Limit, ruleReason, "the pool has runs left")
	}
	v.checkTurn()
}

// checkCharged judges an answer of "run". A strict budget lets none past uncharged, whatever has become of the store.
func (v verdict) checkCharged() {
	charged := v.call.stored && !v.call.poolUnread || v.promiseTo(v.asker) != nil || v.asker.run.mayBeGranted
	v.require(charged || !v.pooled || !v.pool.Strict || !v.stores(v.asker.run, v.peek), rulePool, "the budget was not charged")
}

// checkPool counts the window's grants that cannot have been given back.
func (h *hearing) checkPool() {
	if h.budgeted() {
		h.checkBudget()
		return
	}
	kept := 0
	for _, p := range h.windowCharges(h.call.began) {
		begun := slices.ContainsFunc(p.jobs, func(j *job) bool { return j.stepAt != never && slices.Contains(j.serves, p.ledger.scope) })
		if p.charged && p.from/h.pool.Window == h.now/h.pool.Window && (begun || p.done > h.now) {
			kept++
		}
	}
	if kept > h.pool.Limit {
		h.violate(rulePool, "%v brings the window to %d runs of %d", h.asker, kept, h.pool.Limit)
	}
}
