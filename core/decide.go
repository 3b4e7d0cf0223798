package core

import (
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// Decided is an answer, with what must be stored for it to stand.
type Decided struct {
	Selection
	Effects Effects
}

// Decide answers the ask, and notes its grants in the workflow.
func (q *Inquiry) Decide() Decided {
	going := q.goingRuns()
	for _, e := range q.entries {
		e.cadence, e.hasGrant = q.cadenceOf(e), q.hasGrant(e)
		if e.open && q.look != nil {
			q.giveUpOnUnread(e)
		}
		e.flight, e.brake = q.flightOf(e, going), e.clock.brake(q.ask.Policy, e.cadence)
		e.code = q.codeOf(e)
	}
	q.selected = q.pick()
	answer := q.answer()
	q.remember(answer)
	return Decided{answer, q.workflow.Effects(q.now)}
}

// codeOf is the decision table. The pool's rows are applied to the line as a whole, by pick.
func (q *Inquiry) codeOf(e *entry) Code {
	switch {
	case q.bypassed(e):
		return Bypassed
	case e.cadence.skip != "":
		return e.cadence.skip
	case q.pause != nil:
		return Paused
	case q.ask.Policy.throttleDisabled():
		return ThrottleDisabled
	case !e.hasGrant && e.flight.blocker != 0:
		return InFlight
	case !e.hasGrant && q.now.Before(e.brake.until):
		return Unproven
	case q.look != nil && q.look.gap != nil:
		return q.look.gap.code()
	case e.cadence.requested:
		return Requested
	case !e.cadence.last.Spent:
		return FirstRun
	}
	return Due
}

func (q *Inquiry) hasGrant(e *entry) bool {
	g := e.clock.grantOf(q.ask.RunID)
	return g != nil && g.attempt() == q.ask.RunAttempt && g.live(true, q.ask.Policy.Interval, q.now)
}

// giveUpOnUnread marks the grants that are no longer live, and of which the look could show nothing.
func (q *Inquiry) giveUpOnUnread(e *entry) {
	for i, g := range e.clock.Grants {
		if g.Run != q.ask.RunID && !q.live(g) {
			e.clock.Grants[i].giveUp(q.whyUnjudged(g.Run))
		}
	}
}

func (q *Inquiry) whyUnjudged(run int64) doubt {
	waits := func(o Observation) bool {
		return o.run.ID == run && slices.ContainsFunc(o.allJobs, func(w evidence.Work) bool { return w.AwaitsApproval })
	}
	switch {
	case q.look.runs[run].AwaitsApproval() || slices.ContainsFunc(q.look.read, waits):
		return doubtApproval
	case q.seenUnfinished(run):
		return doubtUnfinished
	}
	return doubtUnreadable
}

// Unstored is the answer to give in place of Decide's, if the workflow could not be stored after it.
//
// What the asking attempt already holds, it keeps: the store would not know of the refusal, and would take the attempt's
// green job for work. If contended, the store is alive and others are writing, so nothing more is granted.
func (q *Inquiry) Unstored(contended bool) Selection {
	selected := list.Only(q.selected, func(e *entry) bool { return e.hasGrant })
	for _, e := range q.entries {
		if e.hasGrant && !e.code.runs() {
			e.code, selected = Due, append(selected, e)
		}
	}
	for _, e := range q.selected {
		switch {
		case slices.Contains(selected, e):
		case len(selected) >= q.ask.Limit:
			e.code = Deferred
		case contended && !q.bypassed(e):
			e.code = Contended
		case q.ask.PoolRules.Strict && !q.bypassed(e):
			e.code, q.poolShut = PoolSpent, true
		default:
			selected = append(selected, e)
		}
	}
	q.selected = selected
	return q.answer()
}
