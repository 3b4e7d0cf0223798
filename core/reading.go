package core

import (
	"slices"

	"duegate/core/evidence"
)

// readReason says why a run's jobs are, or are not, worth reading. Where clocks differ, the one later in this list wins.
type readReason uint8

const (
	isAsker readReason = iota
	fromFork
	onOtherBranch
	wasRefusedRun
	// otherWork: its event does not count.
	otherWork
	alreadyExamined
	notNeeded
	// shortAfterProof: a long run has proved the skip, so a short one could only make the anchor newer.
	shortAfterProof
	// cannotVouch: the gate has no step, and its job is the one that asks.
	cannotVouch
	// awaitsAsker: the gate has no step, and it is not yet known which job asks.
	awaitsAsker

	// forTheBooks: it cannot change the answer, but its webhook was lost, and it was paid for.
	forTheBooks
	mayDateLastRun
	mayMend
	mayShowPartial
	mayHideFailure
	mayMeetRequest
	chargeMayReturn
	mayHoldGate
	mayMoveAnchor
)

func (r readReason) reads() bool { return r >= forTheBooks }

// callsForLook is false when what is stored proves the skip. A lost webhook can only have left the anchor too old, but it
// can also hide how a run ended.
func (q *Inquiry) callsForLook(e *entry) bool {
	if q.bypassed(e) || q.ask.Policy.throttleDisabled() {
		return false
	}
	at := q.cadenceOf(e)
	proof, unscheduled := at.unscheduledProof()
	switch {
	case at.skip == "", q.endUnseen(e.clock, at):
		return true
	case unscheduled && !at.finishedYardstick(proof).Spent && e.clock.Sought != proof.Run:
		return true
	case q.ask.Policy.Retry != nil && at.newest(func(o outcome) bool { return o.Open && o.At >= at.since }).Open:
		return true
	}
	return slices.ContainsFunc(e.clock.Grants, func(g grant) bool { return q.unexamined(g) && q.mayUndoSkip(g, at) })
}

// endUnseen tells whether the anchor's run was still going when it was read. It may have turned red since.
func (q *Inquiry) endUnseen(c *clock, at cadence) bool {
	note := q.gate.note(at.last.Run)
	return q.ask.Policy.NamesJob && at.last.Spent && note.Examined < at.last.Attempt && note.Given != forgotten && c.Followed != at.last.Run
}

func (q *Inquiry) unexamined(g grant) bool { return g.Run != q.ask.RunID && !q.gate.examined(g) }

// mayUndoSkip tells whether a granted run that nobody has examined could show that a clock which skips is due after all.
func (q *Inquiry) mayUndoSkip(g grant, at cadence) bool {
	if proof, unscheduled := at.unscheduledProof(); unscheduled && q.gate.note(g.Run).Scheduled {
		if g.when() >= at.finishedYardstick(proof).At && (g.Run < proof.Run || g.when() <= proof.At) {
			return true // It may have run more legs than the proof did.
		}
	}
	switch {
	case at.skip != "" && at.mayBeMendedBy(g.Event, g.when()):
		return true
	case at.skip == "", g.Aside, g.At < at.since && g.Run != at.last.Run:
		return false
	case q.ask.Policy.Retry != nil:
		return true // A failure would bring a retry forward, and a success among failures would give the retries back.
	case at.skip == Idle:
		return !g.live(false, 0, q.now) // A failure would end the idleness.
	}
	return at.skip == BackingOff // A success would end it.
}

// interest is what one open candidate still wants of the history.
type interest struct {
	scope string
	clock *clock
	cadence
	// provedByLong is true if the anchor alone decides, and a long run's anchor proves the skip.
	provedByLong bool
	// awaitsEnd is true until the anchor's run has been seen to end.
	awaitsEnd bool
	// proof is the unscheduled run that the skip rests on, if seeking, and against is its yardstick so far.
	seeking        bool
	proof, against outcome
}

func (q *Inquiry) interests() []interest {
	var interests []interest
	for _, e := range q.entries {
		if !e.open {
			continue
		}
		in := interest{scope: e.Scope, clock: e.clock, cadence: q.cadenceOf(e)}
		in.provedByLong = in.skip == NotDue && q.ask.Policy.plain() && q.look.runs[in.last.Run].Long()
		in.awaitsEnd = q.endUnseen(e.clock, in.cadence)
		in.proof, in.seeking = in.unscheduledProof()
		in.against = in.finishedYardstick(in.proof)
		interests = append(interests, in)
	}
	return interests
}

// whyRead is the one judge of whether a run's jobs are read.
func (q *Inquiry) whyRead(run evidence.Run, interests []interest) readReason {
	note := q.gate.note(run.ID)
	switch {
	case run.ID == q.ask.RunID:
		return isAsker
	case run.Fork:
		return fromFork
	case !q.gate.Covers(run.Branch):
		return onOtherBranch
	case note.refusedEverything(run) && run.Finished() && !run.Long():
		return wasRefusedRun
	}
	best := wasRefusedRun
	for i := 0; i < len(interests) && best <= mayDateLastRun; i++ {
		best = max(best, q.whyReadFor(&interests[i], run, note))
	}
	return best
}

func (q *Inquiry) whyReadFor(in *interest, run evidence.Run, note runNote) readReason {
	c := in.clock
	stored := c.repliesTo(note)
	switch {
	case stored.Granted == 0 && stored.Refused.has(run.LatestAttempt()):
		return wasRefusedRun
	case note.refusedEverything(run) && (note.Given == forgotten || c.FirstAsked >= note.At):
		return wasRefusedRun // Only a clock that is older than the ask could have granted it and lost the write.
	case note.Examined >= run.LatestAttempt() && !in.mustReread(note, q.counts(run)):
		return alreadyExamined
	}
	switch use := q.useOf(in, run, note, stored.Granted != 0); {
	case !use.reads() || stored.Granted.has(run.LatestAttempt()) || q.gate.trustsJobsAlone(c):
		return use
	case c.Asker == askerUnknown:
		return awaitsAsker // A re-run of failed jobs acts on the old grant only if those are not the asker.
	case stored.Granted != 0:
		return use
	}
	return cannotVouch
}

// mustReread tells whether an examined run still holds something for the clock: work that it could not trust then, or
// legs or an event that an older format did not keep.
func (in *interest) mustReread(note runNote, counts bool) bool {
	return in.clock.Asker == askerUnknown && note.Untaken.has(in.scope) || slices.ContainsFunc(in.outcomes, func(o outcome) bool {
		return o.Run == note.ID && counts && (in.seeking && o.legsUnknown() || !in.counts(o))
	})
}

// useOf says what the run's jobs could do for the clock.
func (q *Inquiry) useOf(in *interest, run evidence.Run, note runNote, granted bool) readReason {
	if !q.counts(run) {
		return q.useOfOtherWork(in, run, granted)
	}
	began := stampOf(run.NewestAnchor(q.now))
	newer := began > in.since
	// A granted run is read however short it is, or its grant would be given up as unreadable.
	moot := in.provedByLong && !run.Long() && !granted
	switch {
	case newer && !moot && q.recent(run):
		return mayMoveAnchor
	case in.skip == "" && !run.Finished():
		return mayHoldGate
	case granted && in.clock.grantOf(run.ID).drawsOnPool(q.now):
		return chargeMayReturn
	case granted && in.mayMeetRequest(*in.clock.grantOf(run.ID)):
		return mayMeetRequest
	case in.halfRead(run, granted):
		return mayHideFailure
	case in.seeking && q.workflow.scheduled(run, note) && q.mayBeYardstick(in, run, granted):
		return mayShowPartial
	case newer && moot:
		return shortAfterProof
	case newer, in.seeksSuccess(began) && run.Long():
		return mayDateLastRun
	case granted && q.booksWant(run):
		return forTheBooks
	}
	return notNeeded
}

func (q *Inquiry) useOfOtherWork(in *interest, run evidence.Run, granted bool) readReason {
	switch {
	case run.Finished() && !in.mended.Spent && in.mayBeMendedBy(run.Event, stampOf(run.NewestAnchor(q.now))):
		return mayMend
	case granted && in.clock.grantOf(run.ID).drawsOnPool(q.now):
		return chargeMayReturn
	case q.booksWant(run) && (granted || q.recent(run) && stampOf(run.StartedAt) >= in.clock.FirstAsked):
		return forTheBooks
	}
	return otherWork
}

func (q *Inquiry) booksWant(run evidence.Run) bool {
	return q.ask.Attested && q.ask.Stores() && run.Finished()
}

// seeksSuccess tells whether a run that began then may be the last good one, which a job that is about to run may need.
func (in *interest) seeksSuccess(began stamp) bool {
	return in.skip == "" && in.policy.NamesJob && began > in.newest(outcome.succeeded).At
}

// halfRead tells whether the run's outcome counts, though it was taken while other jobs could still fail.
func (in *interest) halfRead(run evidence.Run, granted bool) bool {
	return (granted || in.awaitsEnd) && run.ID == in.last.Run ||
		slices.ContainsFunc(in.outcomes, func(o outcome) bool { return o.Run == run.ID && o.Open && o.At >= in.since })
}

// mayBeYardstick tells whether a scheduled run lies between the proof and the yardstick that is known.
func (q *Inquiry) mayBeYardstick(in *interest, run evidence.Run, granted bool) bool {
	anchor := run.NewestAnchor(q.now)
	between := stampOf(anchor) >= in.against.At && stampOf(run.CreatedAt) <= in.proof.At
	moot := q.look.runs[in.against.Run].Long() && !run.Long() && !granted
	return between && !moot && in.proof.At.time().Sub(anchor) <= in.policy.yardstickLife()
}
