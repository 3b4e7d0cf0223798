package core

import (
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/list"

	"duegate/core/money"
)

// keptTicks is how many scheduled runs may pass a candidate over before it is taken to be gone.
const keptTicks = 3

// remember notes the ask and its grants.
func (q *Inquiry) remember(answer Selection) {
	q.rememberStarts()
	q.enterAsk()
	w, ask, now := q.workflow, q.ask, stampOf(q.now)
	w.Repository, w.LastRun, q.gate.LastAsked = ask.Repository, ask.RunID, max(q.gate.LastAsked, now)
	if ask.scheduled() {
		w.LastScheduled, w.SilentAt = max(w.LastScheduled, now), max(w.SilentAt, stampOf(ask.Policy.silentAfter(q.now)))
		if !slices.Contains(w.Ticks, ask.RunID) {
			w.Ticks = list.Newest(append(w.Ticks, ask.RunID), keptTicks)
		}
	}
	before := q.gate.note(ask.RunID)
	for place, e := range q.selected {
		e.clock.Place = place
		q.grant(e, before)
	}
	if !before.asked() {
		for _, c := range q.gate.Clocks {
			c.noteNewcomer(ask.RunID)
		}
	}
	neighbours := q.gate.askersAround(ask.RunID)
	for i, e := range q.entries {
		e.clock.noteAsk(ask.RunID, neighbours)
		e.clock.noteAnswer(answer.Decisions[i], q.pause, ask.RunID, now)
		q.rememberAsk(e)
		q.rememberLook(e)
	}
	q.rememberRun()
}

func (q *Inquiry) rememberRun() {
	note := q.gate.editNote(q.ask.RunID, q.now)
	note.Given, note.AskedIn = max(note.Given, refusedAll), max(note.AskedIn, q.ask.RunAttempt)
	note.Scheduled = note.Scheduled || q.ask.scheduled()
	note.AskedScopes = note.AskedScopes || slices.ContainsFunc(q.entries, func(e *entry) bool { return e.Scope != "" })
	for _, e := range q.selected {
		note.Examined, note.Given = min(note.Examined, q.ask.RunAttempt-1), max(note.Given, grantedScopes)
		if e.Scope == "" {
			note.Given = grantedWhole
		}
	}
}

func (q *Inquiry) rememberAsk(e *entry) {
	c, ask, now := e.clock, q.ask, stampOf(q.now)
	if c.Cause = c.cause(); e.code != Paused && q.askerCounts() {
		c.Cause, c.Blocker, c.Waits = answerAt{e.code, now}, 0, e.waits
	}
	if !e.cadence.requested {
		c.Requested = 0 // The request is met. Left stored, it could reopen when an override ends and the run stops counting.
	}
	c.LastIdle = max(c.LastIdle, e.cadence.heldUntil) // A later change must not turn the time before into a wait.
	switch e.code {
	case InFlight:
		c.Blocker = e.flight.blocker
	case Idle:
		c.LastIdle = max(c.LastIdle, now)
	case NotDue:
		if q.override != nil {
			c.LastIdle = max(c.LastIdle, now) // The override's end must not find the clock overdue.
		}
	case Paused:
		c.notePause(e.cadence.dueAt, q.now)
	}
	c.LastAsked, c.LastCode, c.Change, c.Reach = max(c.LastAsked, now), e.code, e.change, ask.Policy.longestInterval()
	if ask.scheduled() || c.LastScheduled == 0 {
		c.Policy, c.Pool, c.Terms, c.Budget = q.askedPolicy, ask.Pool, q.terms(), ask.PoolRules.Budget
	}
	if ask.scheduled() {
		c.LastScheduled = max(c.LastScheduled, now)
	}
	if !e.code.runs() {
		c.refuse(ask.RunID, ask.RunAttempt)
	}
}

func (q *Inquiry) rememberLook(e *entry) {
	if !e.open || q.look == nil {
		return
	}
	c, gap := e.clock, q.look.gap
	if proof, unscheduled := e.cadence.unscheduledProof(); unscheduled && gap == nil {
		c.Sought = proof.Run
	}
	if run, listed := q.look.runs[e.cadence.last.Run]; gap == nil && q.endUnseen(e.clock, e.cadence) && (!listed || run.Finished() && !run.ChangedLately(q.now)) {
		c.Followed = e.cadence.last.Run
	}
	if gap != nil && (gap.Kind == FaultDenied || gap.Kind == FaultNotFound) {
		c.DeniedLooks, c.Denial = c.DeniedLooks+1, gap.Cause
	} else {
		c.DeniedLooks, c.Denial = 0, ""
	}
}

// grant is given the run's note as it was before this ask.
func (q *Inquiry) grant(e *entry, note runNote) {
	number := q.ask.RunAttempt
	if q.askerCounts() {
		e.clock.Ticket = 0
	}
	if e.hasGrant {
		held := e.clock.grantOf(q.ask.RunID)
		held.Replies.Refused &^= attempt(number)
		if held.Fingerprint != e.change.Fingerprint {
			held.Fingerprint = "" // Told to run twice, with different inputs: which of them the work saw is unknown.
		}
		return
	}
	g := grant{Run: q.ask.RunID, Replies: e.clock.repliesTo(note), At: stampOf(q.now), Fingerprint: e.change.Fingerprint, Forced: e.Force || q.ask.Force}
	if g.ForRequest, g.Aside = e.cadence.requested, !q.askerCounts(); !q.ask.scheduled() {
		g.Event = q.ask.Event
	}
	g.Replies.Granted, g.Replies.Refused = g.Replies.Granted|attempt(number), g.Replies.Refused&upTo(number-1)
	if q.look != nil {
		if run := q.look.runs[g.Run]; run.LatestAttempt() == number && !evidence.InFuture(run.StartedAt, q.now) {
			g.Started = stampOf(run.StartedAt)
		}
	}
	if tick := q.workflow.LastTick; tick.Run == g.Run && number == 1 {
		g.Covers = tick.Cover.Seconds
	}
	if g.Terms = q.terms(); q.pays(e) && q.pool.Budget == 0 {
		g.Charge = money.Charge{Pool: q.ask.Pool, Ends: q.pool.Ends}
		q.workflow.pending.Movements = append(q.workflow.pending.Movements, g.Charge.Movement(1, q.now))
	}
	e.clock.give(g)
}
