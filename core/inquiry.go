package core

import (
	"slices"
	"time"
)

// Inquiry is an ask on its way to an answer. Fetch what [Inquiry.Needs] names until it names nothing, then call
// [Inquiry.Decide]. It changes its workflow as it goes; the caller stores that, or not.
type Inquiry struct {
	workflow *Workflow
	gate     *gateState
	ask      Ask
	now      time.Time
	entries  []*entry

	pauses Pauses
	look   *Look
	// pool is nil if the ask names none, or if it could not be read.
	pool     *PoolUse
	poolRead bool
}

// entry is one candidate of the ask.
type entry struct {
	Candidate
	clock  *clock
	change change
	// open is true if the stored state could not answer, so that the look is for this candidate.
	open bool

	cadence cadence
	code    Code
	// blocker is the run that holds the gate, for InFlight.
	blocker int64
}

// Need is a fact that an inquiry cannot decide without.
type Need int

// The facts, cheapest first. None is needed for a bypass or a cached skip.
const (
	NeedNothing Need = iota
	NeedPauses
	NeedLook
	NeedPool
)

// Ask begins an inquiry, and registers its gate and clocks.
func (w *Workflow) Ask(ask Ask, now time.Time) *Inquiry {
	ask.RunAttempt = max(ask.RunAttempt, 1)
	q := &Inquiry{workflow: w, gate: w.register(ask.Gate), ask: ask, now: now}
	var added noteFlags
	for _, candidate := range ask.Candidates {
		c := q.gate.Clocks[candidate.Scope]
		if c == nil {
			c = &clock{FirstAsked: stampOf(now)}
			q.gate.Clocks[candidate.Scope] = c
			added |= unusedFlag(candidate.Scope)
		}
		e := &entry{Candidate: candidate, clock: c, change: ask.changeOf(candidate, c.Change, now)}
		e.open = q.callsForLook(e)
		q.entries = append(q.entries, e)
	}
	q.gate.reopen(added)
	return q
}

func (q *Inquiry) bypassed(e *entry) bool { return q.ask.Force || e.Force || q.ask.bypassingEvent() }

func (q *Inquiry) cadenceOf(e *entry) cadence {
	return e.clock.cadence(q.ask.Policy, e.change, q.ask.RunID, q.now)
}

// callsForLook is false when a stored anchor proves the skip: a lost webhook can only have left the anchor too old.
// But it can also hide a failure, which would bring a retry forward or end idleness, or a success among failures,
// which would give the retries back.
func (q *Inquiry) callsForLook(e *entry) bool {
	if q.bypassed(e) || q.ask.Policy.throttleDisabled() {
		return false
	}
	at := q.cadenceOf(e)
	retries := q.ask.Policy.Retry != nil
	return at.hold == "" || retries && at.last.Open || slices.ContainsFunc(e.clock.Grants, func(g grant) bool {
		if q.gate.examined(g) || g.Run == q.ask.RunID || g.At < at.since && g.Run != at.last.Run {
			return false
		}
		return retries || at.hold == Idle && !g.live(false, 0, q.now)
	})
}

// Needs names the next fact to fetch.
func (q *Inquiry) Needs() Need {
	due := slices.ContainsFunc(q.entries, func(e *entry) bool { return !q.bypassed(e) && q.cadenceOf(e).hold == "" })
	_, paused := q.pauses.Covering(q.ask.Repository, q.now)
	switch {
	case due && q.pauses == nil:
		return NeedPauses
	case paused:
		return NeedNothing
	case q.look == nil && slices.ContainsFunc(q.entries, func(e *entry) bool { return e.open }):
		return NeedLook
	case due && q.ask.Pool != "" && !q.poolRead:
		return NeedPool
	}
	return NeedNothing
}

// SetPauses supplies the fleet's pauses.
func (q *Inquiry) SetPauses(pauses Pauses) {
	if q.pauses = pauses; pauses == nil {
		q.pauses = Pauses{}
	}
}

// SetPool supplies the current window of the ask's pool, which Decide charges. Nil holds nothing back.
func (q *Inquiry) SetPool(pool *PoolUse) { q.pool, q.poolRead = pool, true }

// Decide answers the ask, and notes its grants in the workflow.
func (q *Inquiry) Decide() Selection {
	if q.look != nil {
		q.markUnreadable()
	}
	running := q.runningJobs()
	for _, e := range q.entries {
		e.cadence = q.cadenceOf(e)
		e.code = q.codeOf(e, running)
	}
	selected := q.pick()
	answer := q.answer(selected)
	q.remember(selected)
	return answer
}

// codeOf is the decision table. The pool's row is applied to the line as a whole, by pick.
func (q *Inquiry) codeOf(e *entry, running map[string]int64) Code {
	_, paused := q.pauses.Covering(q.ask.Repository, q.now)
	switch {
	case q.bypassed(e):
		return Bypassed
	case e.cadence.hold != "":
		return e.cadence.hold
	case paused:
		return Paused
	case q.ask.Policy.throttleDisabled():
		return ThrottleDisabled
	}
	if !q.holds(e) {
		if e.blocker = q.otherHolder(e); e.blocker == 0 {
			e.blocker = running[e.Scope]
		}
		if e.blocker != 0 {
			return InFlight
		}
		if q.now.Before(q.brakeEnd(e)) {
			return Unproven
		}
	}
	switch {
	case q.look != nil && q.look.gap != "":
		return q.look.gap
	case !e.cadence.last.Spent:
		return FirstRun
	}
	return Due
}

// holds tells whether the asking attempt has a live grant already.
func (q *Inquiry) holds(e *entry) bool {
	g := e.clock.grantOf(q.ask.RunID)
	return g != nil && g.Attempt == q.ask.RunAttempt && g.live(true, q.ask.Policy.Interval, q.now)
}

func (q *Inquiry) live(g grant) bool {
	unfinished := false
	if q.look != nil {
		run, listed := q.look.runs[g.Run]
		unfinished = listed && !run.finished()
	}
	return g.live(unfinished, q.ask.Policy.Interval, q.now)
}

func (q *Inquiry) otherHolder(e *entry) int64 {
	for _, g := range slices.Backward(e.clock.Grants) {
		if g.Run != q.ask.RunID && q.live(g) {
			return g.Run
		}
	}
	return 0
}

// brakeEnd is when the brake lets a run through, or zero if it is off.
func (q *Inquiry) brakeEnd(e *entry) time.Time {
	later, on := e.clock.brake(e.cadence.last.At)
	if !on {
		return time.Time{}
	}
	return q.ask.Policy.dueAfter(later.when().time(), q.ask.Policy.Interval)
}

// markUnreadable notes the grants that have ended and of which the look could show nothing.
func (q *Inquiry) markUnreadable() {
	for _, e := range q.entries {
		anchor := e.clock.newest(q.ask.RunID, realRun).At
		for i, g := range e.clock.Grants {
			if e.open && g.Proof == "" && g.Run != q.ask.RunID && g.when() > anchor && !q.live(g) {
				e.clock.Grants[i].Proof = proofUnreadable
			}
		}
	}
}

// remember notes the ask and its grants.
func (q *Inquiry) remember(selected []*entry) {
	ask, now := q.ask, stampOf(q.now)
	q.workflow.Repository = ask.Repository
	q.gate.LastAsked = max(q.gate.LastAsked, now)
	if ask.scheduled() {
		q.workflow.LastScheduled = max(q.workflow.LastScheduled, now)
		q.workflow.SilentAt = max(q.workflow.SilentAt, stampOf(ask.Policy.silentAfter(q.now)))
	}
	for _, e := range q.entries {
		c := e.clock
		c.LastAsked, c.LastCode, c.Change, c.Reach = max(c.LastAsked, now), e.code, e.change, 0
		if ask.scheduled() || c.LastScheduled == 0 {
			c.Policy = ask.Policy
		} else {
			c.Reach = ask.Policy.longestInterval()
		}
		if ask.scheduled() {
			c.LastScheduled = max(c.LastScheduled, now)
		}
		if e.code == Idle {
			c.LastIdle = max(c.LastIdle, now)
		}
		if !e.code.runs() {
			c.refuse(ask.RunID, ask.RunAttempt)
		}
	}
	note := q.gate.editNote(ask.RunID, q.now)
	note.Flags |= asked
	for place, e := range selected {
		e.clock.Place = place
		note.Examined = min(note.Examined, ask.RunAttempt-1)
		if e.Scope == "" {
			note.Flags |= grantedWhole
		}
		q.grant(e)
	}
	if ask.Select && ask.RunAttempt > 1 {
		// A re-run's loop does not serve the scopes that are no longer among its candidates either.
		for _, c := range q.gate.Clocks {
			if g := c.grantOf(ask.RunID); g != nil && g.Attempt < ask.RunAttempt {
				c.refuse(ask.RunID, ask.RunAttempt)
			}
		}
	}
}

func (q *Inquiry) grant(e *entry) {
	e.clock.Ticket = 0
	if q.holds(e) {
		held := e.clock.grantOf(q.ask.RunID)
		held.Refused = 0
		if held.Fingerprint != e.change.Fingerprint {
			held.Fingerprint = "" // Told to run twice, with different inputs: which of them the work saw is unknown.
		}
		return
	}
	g := grant{Run: q.ask.RunID, Attempt: q.ask.RunAttempt, At: stampOf(q.now), Fingerprint: e.change.Fingerprint}
	if q.look != nil {
		if run := q.look.runs[g.Run]; run.attempt() == g.Attempt && !inFuture(run.StartedAt, q.now) {
			g.Started = stampOf(run.StartedAt)
		}
	}
	if q.pays(e) {
		q.pool.Used++
		g.Charge = Charge{Pool: q.ask.Pool, Ends: q.pool.Ends}
	}
	e.clock.give(g)
}

func (q *Inquiry) pays(e *entry) bool { return q.pool != nil && !q.bypassed(e) && !q.holds(e) }
