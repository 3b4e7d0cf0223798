package core

import (
	"slices"
	"time"

	"duegate/core/internal/times"
)

// cadence is where a clock stands under a policy.
type cadence struct {
	track
	// last is the newest real run that is not partial. Its At is the anchor.
	last outcome
	// since is how old a run can be and still change the cadence.
	since    stamp
	interval time.Duration
	retrying bool
	idle     bool
	// requested is true while an operator waits for a run, which makes the clock due.
	requested bool
	// mended is the success by hand that the next tick should confirm, which makes it due too.
	mended outcome
	// heldUntil is when a request or a mend cut its wait short, or zero.
	heldUntil stamp
	// failures are those that make it back off, newest first, or nil.
	failures []outcome
	// dueAt is zero if there has been no real run, and it is not backing off.
	dueAt time.Time
	// skip is NotDue, Idle or BackingOff, or empty if the clock is due.
	skip Code
}

func (c *clock) cadence(p Policy, ch change, askingRun int64, now time.Time) cadence {
	at := cadence{track: c.track(p, askingRun), interval: p.Interval}
	if at.last = at.newest(outcome.anchors); at.last.Spent {
		at.followAnchor(p, ch, now)
	}
	if p.Backoff != nil {
		at.backOff(p, now)
	}
	if at.mended = at.mend(); at.mended.Spent {
		at.failures = nil
		at.bringForward(at.mended.At)
	}
	if at.requested = c.requestOpen(p); at.requested {
		at.bringForward(c.Requested)
	}
	return at
}

func (at *cadence) bringForward(to stamp) {
	if at.dueAt.After(to.time()) {
		at.skip, at.idle, at.dueAt, at.heldUntil = "", false, to.time(), to
	}
}

func (at *cadence) followAnchor(p Policy, ch change, now time.Time) {
	if at.since = at.last.At; p.Retry != nil {
		retried := at.retried(*p.Retry)
		at.since = min(at.since, retried.since)
		at.retrying = len(retried.failures) > 0 && len(retried.failures) <= p.Retry.Max
	}
	switch {
	case at.retrying:
		at.interval = p.Retry.Interval
	case len(p.Idle) > 0 && at.newest(paidVerdict).succeeded() && ch.absentSince(at.last):
		at.idle, at.interval = true, p.idleInterval(ch.quietFor(now))
	}
	anchor := at.last.At.time()
	at.dueAt = p.dueAfter(anchor, at.interval)
	// An anchor may be slightly ahead of our clock; that must not make an interval of zero skip.
	switch now = times.Latest(now, anchor); {
	case !now.Before(at.dueAt):
	case at.idle && !now.Before(p.dueAfter(anchor, p.Interval)):
		at.skip = Idle
	default:
		at.skip = NotDue
	}
}

func (at *cadence) backOff(p Policy, now time.Time) {
	failed := at.backedOff(*p.Backoff)
	at.since = min(at.since, failed.since)
	if len(failed.failures) < max(p.Backoff.Limit, 1) || p.backoffInterval() == 0 {
		return
	}
	until := p.dueAfter(failed.failures[0].At.time(), p.backoffInterval())
	at.failures, at.dueAt = failed.failures, times.Latest(at.dueAt, until)
	if at.skip == "" && now.Before(until) {
		at.skip = BackingOff
	}
}

// unscheduledProof is the newest outcome that the skip rests on, and that may yet turn out to be partial.
func (at cadence) unscheduledProof() (outcome, bool) {
	proofs := []outcome{at.last}
	switch at.skip {
	case "":
		return outcome{}, false
	case BackingOff:
		proofs = at.failures
	}
	i := slices.IndexFunc(proofs, outcome.mayBePartial)
	if i < 0 {
		return outcome{}, false
	}
	return proofs[i], true
}
