package simulation

import (
	"math/bits"
	"slices"
)

// deed is an attempt that really spends a scope's work, or fails, or both; or, as an illusion, only looks as if it had.
type deed struct {
	*attempt
	// Its time lies between the attempt's start and lastStart. It is a real run from spentAt, and a failure from failedAt.
	lastStart, spentAt, failedAt instant
	// endedAt is when the last of the scope's jobs ends.
	endedAt instant
	// spent has the jobs that spend the work, with those carried over.
	spent    []*job
	illusion bool
	// stored is when a delivery surely put it in the store, or zero. Until then, unstored says why it may not be there.
	stored   instant
	unstored exemption
}

func (d *deed) failed() bool { return d.failedAt != never }

// surelyBefore tells whether no reading of their times could put the deeds the other way round.
func (d *deed) surelyBefore(other *deed) bool { return d.lastStart+blur < other.start }

// longBefore tells whether no wait for runners or approvals could date a deed, or an older one, after another.
func (d *deed) longBefore(other *deed) bool { return d.start < other.start-14*day }

func (d *deed) legsBy(at instant) (legs int) {
	for _, j := range d.spent {
		if j.end < at {
			legs++
		}
	}
	return legs
}

// mostLegs counts the legs that any attempt of the deed's run spends.
func (l *ledger) mostLegs(d *deed) int {
	var legs uint
	for _, a := range d.run.attempts {
		if other := l.deedOf(a); other != nil {
			for _, j := range other.spent {
				legs |= 1 << j.leg
			}
		}
	}
	return bits.OnesCount(legs)
}

// deedOf finds an attempt's deed or errand.
func (l *ledger) deedOf(a *attempt) *deed {
	for _, d := range slices.Backward(*l.listFor(a.run)) {
		if d.attempt == a {
			return d
		}
		if d.start < a.start {
			break
		}
	}
	return nil
}

// noteDeeds enters the deeds of an attempt whose jobs are laid out.
func (r *repo) noteDeeds(a *attempt) {
	if a.run.fork || r.mistake == wrongJob || r.gateBranch(a.run) != a.run.branch {
		return
	}
	for _, scope := range a.run.scopes {
		l := r.ledgerOf(clockName{a.run.branch, scope})
		l.noteIgnoring(a, a.done)
		if d := r.deedIn(a, scope); d.spentAt != never || d.failed() {
			l.enter(d)
			if a.run.otherWork {
				r.tally[otherWorkDone]++
			} else if !r.step && slices.ContainsFunc(d.spent, (*job).failed) {
				r.tally[longBlindFailure]++
			}
		}
	}
}

func (l *ledger) enter(d *deed) {
	list := l.listFor(d.run)
	i := len(*list)
	for i > 0 && (*list)[i-1].start > d.start {
		i--
	}
	*list = slices.Insert(*list, i, d)
}

func (l *ledger) listFor(run *run) *[]*deed {
	if run.otherWork {
		return &l.errands
	}
	return &l.deeds
}

// noteIgnoring enters an instant at which the service may learn that an attempt did work that it had been refused.
func (l *ledger) noteIgnoring(a *attempt, at instant) {
	looksLikeWork := func(j *job) bool { return j.failed() && l.owner.looksSpent(j) && slices.Contains(j.serves, l.scope) }
	last, stored := l.lastReply(a)
	if stored && !last.granted && (l.worked(a, longJob-blur) || l.owner.excused(slowSetUp, !l.owner.step && slices.ContainsFunc(a.jobs, looksLikeWork))) {
		l.ignoredUntil = max(l.ignoredUntil, at)
	}
}

func (r *repo) deedIn(a *attempt, scope string) *deed {
	d := &deed{attempt: a, spentAt: never, failedAt: never, unstored: unrecorded}
	for _, j := range a.jobs {
		serves := slices.Contains(j.serves, scope)
		seemsFailed := j.colour != "" && !j.failed() && r.grantedUnheard(a, scope)
		// A loop looks the same whichever scopes it served, and so does a matrix or a call that was cancelled before it had jobs.
		mayServe := j.serves != nil && (r.shape == loop || seemsFailed && r.selects()) || seemsFailed && j.name == caller
		if !serves && !mayServe {
			continue
		}
		if d.endedAt = max(d.endedAt, j.end); r.looksSpent(j) {
			d.spent, d.illusion = append(d.spent, j), j.idle || !serves
		}
		if r.looksSpent(j) && !j.carried {
			d.lastStart, d.spentAt = max(d.lastStart, j.start), min(d.spentAt, j.end)
		}
		if j.failed() || seemsFailed {
			d.lastStart, d.failedAt, d.illusion = max(d.lastStart, j.start), min(d.failedAt, j.end), !serves || seemsFailed
		}
	}
	if r.shape == loop && d.spentAt != never {
		if d.spentAt = a.done; d.failed() {
			d.spentAt, d.spent = never, nil
		}
	}
	return d
}

// grantedUnheard tells whether the store took a grant to an attempt that was told to skip. Its own colour then passes for a failure.
func (r *repo) grantedUnheard(a *attempt, scope string) bool {
	last, stored := r.ledgerOfRun(a.run, scope).lastReply(a)
	return stored && last.granted && !slices.Contains(a.told, scope)
}

// looksSpent is the contract's table of when a job was spent.
func (r *repo) looksSpent(j *job) bool {
	if r.step {
		return j.stepAt != never && r.mistake != wrongStep
	}
	return j.conclusion == success || j.failed() && !j.noRunner && j.lasted() >= longFailure && r.shape != loop
}

// vouchedFor tells whether the service can know a deed for what it is, once it has read the jobs.
func (k dossier) vouchedFor(d *deed) bool {
	if d.illusion || k.excused(unvouched, d.run.lastAsk > d.number) {
		return false
	}
	if k.granted(d.attempt) {
		return true
	}
	judgedByJobs := k.shape != loop && (k.step || k.shape != oneJob && !k.spareStep)
	// A tick that skips and cancels its own run leaves such a job too.
	judgedByJobs = judgedByJobs && !slices.ContainsFunc(d.jobs, func(j *job) bool {
		return j.conclusion == cancelled && j.noRunner && j.lasted() <= longJob && slices.Contains(j.serves, k.scope)
	})
	last, _ := k.lastReply(d.attempt)
	switch {
	case last.granted && k.keeps(last.span):
		return false // Its grant is excused as gone.
	case k.excused(onlyRefusals, k.everRefused(d.run)), k.excused(unvouched, !judgedByJobs):
		return false
	}
	return !k.excused(outOfSight, d.number > 1 && !k.onFirstPage(d.run)) && !k.forgot(d.run)
}
