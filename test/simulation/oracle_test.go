package simulation

import (
	"fmt"
	"slices"
	"time"

	"duegate/core"
)

// The rules that the oracle holds the service to.
const (
	ruleSkip      = "silent skip"
	ruleReason    = "false reason"
	ruleTwice     = "paid twice"
	ruleExclusive = "two holders"
	ruleBack      = "clock moved back"
	rulePool      = "pool overdrawn"
	ruleHeld      = "ran while held"
	ruleBounded   = "unbounded state"
	ruleLoud      = "wrong alarm"
)

// hearing is the oracle's judgement of one ask. It uses core's answer types, and none of its functions.
type hearing struct {
	*repo
	call  *call
	asker *attempt
	asked []string
	peek  bool
}

// verdict is the part of a hearing that is about one scope.
type verdict struct {
	*hearing
	*ledger
	core.Decision
	selected int
}

func (h *hearing) bypassing() bool {
	return h.asker.run.forced || h.asker.run.event == dispatch && !h.peek
}

func (h *hearing) promise(scope string, sure bool) {
	l := h.ledgers[scope]
	p := l.promiseTo(h.asker)
	pays := h.pooled && !h.bypassing()
	if p == nil {
		p = &promise{attempt: h.asker, scope: scope, from: h.call.began, charged: sure && pays}
		l.promises = append(l.promises, p)
	}
	p.to, p.sure = h.now, p.sure || sure
	if pays {
		h.charges = append(h.charges, &promise{attempt: h.asker, scope: scope, from: h.call.began, to: h.now, charged: p.charged && p.from == h.call.began})
	}
}

// noteUnheard allows for a write that may have granted any of the scopes.
func (h *hearing) noteUnheard() {
	h.asker.run.known = true
	for _, scope := range h.asked {
		h.promise(scope, false)
		if l := h.ledgers[scope]; l.change != h.asker.run.changed[scope] {
			l.change = 0
		}
	}
}

func (h *hearing) judge(answer core.Selection) {
	c := h.call
	if c.crashed {
		return
	}
	switch {
	case c.storeFailed && !c.stored && !answer.Degraded:
		h.violate(ruleLoud, "%v was not told that the store failed", h.asker)
	case answer.Degraded && c.sound():
		h.violate(ruleLoud, "%v got a degraded answer with nothing wrong: %q", h.asker, answer.Warnings)
	case len(answer.Decisions) != len(h.asked) || len(answer.Selected) > h.limit:
		h.violate(ruleReason, "%v got %d decisions and the selection %q", h.asker, len(answer.Decisions), answer.Selected)
	case c.stored && (h.peek || h.asker.run.branch != mainBranch):
		h.violate(ruleBack, "the ask of %v should have stored nothing", h.asker)
	}
	for _, d := range answer.Decisions {
		v := verdict{h, h.ledgers[d.Scope], d, len(answer.Selected)}
		if h.tally[event("answer "+d.Code)]++; d.ShouldRun != slices.Contains(answer.Selected, d.Scope) {
			v.fail(ruleReason, "the selection is %q", answer.Selected)
		}
		if h.now-v.lastStored >= clockLife {
			v.reborn, v.anchor, v.change = c.began, 0, 0
		}
		if !c.storeFailed && !h.bypassing() {
			v.checkForward()
		}
		v.checkCode()
		if c.stored {
			v.noteStored()
		}
	}
	if c.stored && h.pooled && answer.ShouldRun {
		h.checkPool()
	}
}

func (v verdict) fail(rule, format string, args ...any) {
	v.violate(rule, "%s: %v was told %s about %q, but %s", v.name, v.asker, v.Code, v.Scope, fmt.Sprintf(format, args...))
}

func (v verdict) require(holds bool, rule, otherwise string) {
	if !holds {
		v.fail(rule, "%s", otherwise)
	}
}

func (v verdict) checkCode() {
	if v.bypassing() {
		v.require(v.Code == "bypassed" && v.ShouldRun || v.Code == "deferred" && v.selected == v.limit, ruleSkip, "it is a bypass")
		return
	}
	v.checkCadence()
	switch v.Code {
	case "not_due", "idle":
	case "paused":
		v.require(v.paused(v.now, v.call.began), ruleReason, "no pause covers it")
	case "in_flight":
		v.require(v.rivalPromised() || v.rivalWorking(), ruleReason, "no other run holds a live grant or is at work")
	case "unproven":
		v.require(v.mayBrake() && len(v.Warnings) > 0, ruleReason, "there are not two recent unproven grants and a warning")
	case "pool_spent":
		v.require(v.pooled && v.mayBeCharged()+v.selected >= v.pool.Limit, ruleReason, "the pool has runs left")
	case "deferred":
		v.require(v.selected == v.limit, ruleReason, "the limit is not reached")
	case "due", "first_run", "throttle_disabled", "history_unreadable", "history_incomplete":
		v.require(v.ShouldRun, ruleSkip, "should_run is false")
		v.require(v.unthrottled() == (v.Code == "throttle_disabled"), ruleReason, "that does not fit its interval")
		if !v.call.storeFailed {
			v.checkNothingHolds()
		}
	default:
		v.fail(ruleReason, "that code does not apply")
	}
}

// paused tells whether a pause began by one instant and lasted past another.
func (v verdict) paused(by, past instant) bool {
	return slices.ContainsFunc(v.pauses, func(p *pauseSpan) bool {
		return (p.repository == "*" || p.repository == v.name) && p.from <= by && p.until > past
	})
}

func (v verdict) checkNothingHolds() {
	v.require(!v.paused(v.call.began, v.now), ruleHeld, "it is paused")
	if v.unthrottled() || v.promiseTo(v.asker) != nil {
		return
	}
	for _, p := range slices.Backward(v.promises) {
		age := v.now - p.from + time.Second
		if age > max(grantLife, v.interval) {
			break
		}
		live := age < grantLife || v.call.sound() && p.to < v.call.began
		if live && p.end == never && v.faces(p) {
			v.fail(ruleExclusive, "%v still holds its grant of %s", p.attempt, show(p.from))
		}
	}
	if n := len(v.promises); v.miswired && n >= 2 {
		a, b := v.promises[n-2], v.promises[n-1]
		braked := v.faces(a) && v.faces(b) && a.run != b.run && v.now+time.Second < v.dueAfter(b.start, v.interval)
		v.require(!braked, ruleHeld, "its last two grants can have shown no work")
	}
}

// faces tells whether the answer must reckon with another run's grant. One that stores nothing may have read too early.
func (v verdict) faces(p *promise) bool {
	return p.sure && p.run != v.asker.run && !p.run.fork && p.from >= v.reborn && (v.call.stored || p.to < v.call.began)
}

// rivalPromised tells whether another run's grant could be live, as far as the call could see.
func (v verdict) rivalPromised() bool {
	began := v.call.began
	return slices.ContainsFunc(v.promises, func(p *promise) bool {
		unfinished := p.run.latest(v.now).end >= began && !p.run.fork || !v.call.sound()
		unseen := p.to >= began || p.run.gone <= v.now
		return p.run != v.asker.run && (began-p.to < grantLife && (unfinished || unseen) || began-p.to < v.interval && unfinished)
	})
}

func (v verdict) rivalWorking() bool {
	since := v.call.began
	if v.call.stale {
		since -= time.Hour
	}
	for _, run := range v.runs {
		for _, a := range run.attempts {
			if run != v.asker.run && run.counts() && slices.ContainsFunc(a.jobs, func(j *job) bool {
				return j.start <= v.now && j.end >= since && since-j.start < max(grantLife, v.interval) &&
					j.isWork && (v.shape == loop || slices.Contains(j.serves, v.Scope))
			}) {
				return true
			}
		}
	}
	return false
}

// mayBrake tells whether two granted runs since the last real one could have shown nothing, the later of them lately.
func (v verdict) mayBrake() bool {
	murky, lately := map[*run]bool{}, false
	for _, p := range v.promises {
		last := p.run.latest(v.now)
		when := max(p.to, last.start)
		if v.LastRunAt != nil && !wall(when).After(*v.LastRunAt) {
			continue
		}
		hidden := !v.call.sound() || v.miswired || !v.readable(last) || last.end >= v.call.began || p.run == v.asker.run
		if hidden || v.selects() && !slices.Contains(p.told, v.Scope) || v.failedBlind(p.run) {
			murky[p.run] = true
			lately = lately || v.call.began < v.dueAfter(when, v.interval)
		}
	}
	return len(murky) >= 2 && lately
}

func (v verdict) failedBlind(run *run) bool {
	return (!v.step || v.shape == loop) && slices.ContainsFunc(run.attempts, func(a *attempt) bool {
		return slices.ContainsFunc(a.jobs, (*job).failed)
	})
}

// windowCharges yields the charges that may lie in a window that the call touches.
func (h *hearing) windowCharges() []*promise {
	start, i := h.call.began/h.pool.Window*h.pool.Window, len(h.charges)
	for i > 0 && h.charges[i-1].to >= start {
		i--
	}
	return h.charges[i:]
}

func (h *hearing) mayBeCharged() int { return len(h.windowCharges()) }

// checkPool counts the window's grants that cannot have been given back.
func (h *hearing) checkPool() {
	kept := 0
	for _, p := range h.windowCharges() {
		begun := slices.ContainsFunc(p.jobs, func(j *job) bool { return j.stepAt != never && slices.Contains(j.serves, p.scope) })
		if p.charged && p.from/h.pool.Window == h.now/h.pool.Window && (begun || p.end == never) {
			kept++
		}
	}
	if kept > h.pool.Limit {
		h.violate(rulePool, "%v brings the window to %d runs of %d", h.asker, kept, h.pool.Limit)
	}
}

func (v verdict) cited() instant {
	if v.LastRunAt == nil {
		return 0
	}
	return instant(v.LastRunAt.UnixNano())
}

func (v verdict) checkForward() {
	if v.cited() < v.anchor && v.anchorRun != v.asker.run.id && (v.call.stored || v.anchorSaid < v.call.began) {
		v.fail(ruleBack, "its last run is %s, and was %s", show(v.cited()), show(v.anchor))
	}
}

func (v verdict) noteStored() {
	v.asker.run.known, v.lastStored = true, max(v.lastStored, v.call.began)
	if v.cited() > v.anchor {
		v.anchor, v.anchorRun, v.anchorSaid = v.cited(), *v.LastRunID, v.now
	}
	if change := v.asker.run.changed[v.Scope]; change != v.change {
		v.change, v.seenBy = change, v.now
	}
	if v.ShouldRun {
		v.promise(v.Scope, true)
	}
}
