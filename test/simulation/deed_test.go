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
	// spent has the jobs that spend the work, with those carried over.
	spent    []*job
	illusion bool
	// stored is when a delivery surely put it in the store, or zero.
	stored instant
}

func (d *deed) failed() bool { return d.failedAt != never }

// surelyBefore tells whether no reading of their times could put the deeds the other way round.
func (d *deed) surelyBefore(other *deed) bool { return d.lastStart+blur < other.start }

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

func (l *ledger) deedOf(a *attempt) *deed {
	for _, d := range slices.Backward(l.deeds) {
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
			i := len(l.deeds)
			for i > 0 && l.deeds[i-1].start > a.start {
				i--
			}
			l.deeds = slices.Insert(l.deeds, i, d)
		}
	}
}

// noteIgnoring enters an instant at which the service may learn that an attempt did work that it had been refused.
func (l *ledger) noteIgnoring(a *attempt, at instant) {
	if last, stored := l.lastReply(a); stored && !last.granted && l.worked(a, longJob-blur) {
		l.ignoredUntil = max(l.ignoredUntil, at)
	}
}

func (r *repo) deedIn(a *attempt, scope string) *deed {
	d := &deed{attempt: a, spentAt: never, failedAt: never}
	for _, j := range a.jobs {
		serves := slices.Contains(j.serves, scope)
		// A loop looks the same whichever scopes it served.
		if !serves && (r.shape != loop || j.serves == nil) {
			continue
		}
		if r.looksSpent(j) {
			d.spent, d.illusion = append(d.spent, j), j.idle || !serves
		}
		if r.looksSpent(j) && !j.carried {
			d.lastStart, d.spentAt = max(d.lastStart, j.start), min(d.spentAt, j.end)
		}
		if j.failed() {
			d.lastStart, d.failedAt, d.illusion = max(d.lastStart, j.start), min(d.failedAt, j.end), !serves
		}
	}
	if r.shape == loop && d.spentAt != never {
		if d.spentAt = a.done; d.failed() {
			d.spentAt, d.spent = never, nil
		}
	}
	return d
}

// looksSpent is the contract's table of when a job was spent.
func (r *repo) looksSpent(j *job) bool {
	if r.step {
		return j.stepAt != never && r.mistake != wrongStep
	}
	return j.conclusion == success
}

// counts tells whether the contract makes the service count a deed once it has read it.
func (r *repo) counts(l *ledger, d *deed) bool {
	if d.illusion {
		return false
	}
	judgedByJobs := r.shape != loop && (r.step || r.shape != oneJob && !r.spareStep)
	// A grant or a note that has been trimmed is taken for a refusal.
	last, _ := l.lastReply(d.attempt)
	trimmed := last.granted && l.keeps(last.span) || d.number > 1 && !r.onFirstPage(d.run)
	return l.granted(d.attempt) || judgedByJobs && !l.everRefused(d.run) && !trimmed
}
