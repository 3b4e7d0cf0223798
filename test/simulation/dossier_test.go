package simulation

import "slices"

// dossier says what the service should know of a clock, to a call or a status that began at since. With no exemption
// in force, that is the truth.
type dossier struct {
	*repo
	*ledger
	since instant
	// stateless is true if the call could not read the store.
	stateless bool
}

// forgot tells whether a world's small bounds may have pushed out the note of a run.
func (r *repo) forgot(run *run) bool {
	before := func(later int) bool { return run.id < newest(r.runs, later)[0].id }
	return r.bounds.Notes != 0 && (r.excused(fewNotes, before(r.bounds.Notes)) || r.excused(smallRecord, r.bounds.RecordBytes != 0 && before(1)))
}

// wasStored tells whether a delivery put a deed in the clock as it now is.
func (k dossier) wasStored(d *deed) bool {
	return !k.stateless && d.stored < k.since && k.keeps(span{d.stored, d.stored})
}

// known tells whether the store must hold a deed.
func (k dossier) known(d *deed) bool {
	switch {
	case k.wasStored(d):
		return true
	case d.illusion || min(d.spentAt, d.failedAt) > k.now:
		return false
	case k.stateless:
		return !k.excused(faultMet, true)
	case d.done >= k.since:
		return !k.excused(stillGoing, true)
	}
	return !k.excused(d.unstored, true)
}

// inOrder tells whether a deed is to be taken as older than one that began no sooner.
func (k dossier) inOrder(older, newer *deed) bool {
	return older.start <= newer.start && !k.excused(overlapping, !older.surelyBefore(newer))
}

// listed tells whether a look must come upon the deed: on the first page, within the interval, or by its grant.
func (k dossier) listed(d *deed) bool {
	lastGranted := len(k.promises) > 0 && k.promises[len(k.promises)-1].attempt == d.attempt && k.granted(d.attempt)
	return k.readable(d.attempt) && (k.onFirstPage(d.run) || k.now-d.run.created < k.interval && len(k.runs) <= 3*pageSize || lastGranted)
}

func (r *repo) onFirstPage(run *run) bool { return run.id >= r.runs[max(len(r.runs)-pageSize, 0)].id }

// findable tells whether a deed is either stored, or there for a look to find.
func (k dossier) findable(d *deed) bool {
	over := d.end < k.since || d.done < k.since && k.shape != loop
	return k.wasStored(d) || !k.excused(stillGoing, !over) && !k.excused(outOfSight, !k.listed(d)) && k.vouchedFor(d) && !k.passedOver(d.attempt)
}

// passedOver tells whether a look may take the attempt for a refused tick, since the only answers that were stored are refusals.
func (k dossier) passedOver(a *attempt) bool {
	return k.excused(onlyRefusals, k.refusedEverything(a) && (!a.long() || k.newerThan(a)))
}

// newerThan tells whether the clock may not have been there when the attempt asked.
func (l *ledger) newerThan(a *attempt) bool { return !l.exists || l.firstAsk.to >= a.start }

// blindSpot names what lets the service take an illusion for work, or is zero if nothing does.
func (k dossier) blindSpot(d *deed) exemption {
	last, stored := k.lastReply(d.attempt)
	if stored && !k.stateless && (k.keeps(last.span) || k.vague) {
		if last.granted && slices.Contains(d.asking.unheard, k.scope) {
			return unheardGrant
		}
		if !k.vague {
			return 0
		}
	}
	looksBusy := k.now-d.done > k.stepsKept || slices.ContainsFunc(d.spent, func(j *job) bool { return j.lasted() >= briefJob })
	if looksBusy && k.shape != loop && k.shape != oneJob && (k.stateless || !k.exists || d.start <= k.firstAsk.to+blur) {
		return slowSkip
	}
	return 0
}

// mayCount tells whether the service may by now have taken the deed for an outcome.
func (k dossier) mayCount(d *deed) bool {
	if min(d.spentAt, d.failedAt) > k.now {
		return false
	}
	return !d.illusion || k.excused(k.blindSpot(d), k.blindSpot(d) != 0)
}

func (k dossier) surelyScheduled(d *deed) bool {
	last, stored := k.lastReply(d.attempt)
	return d.run.event == schedule || d.run.scheduled && stored && k.keeps(last.span) && !k.stateless && (k.granted(d.attempt) || !k.forgot(d.run))
}

func (d *deed) scheduled() bool { return d.run.event == schedule || d.run.scheduled }

// yardsticks yields, newest first, the scheduled runs that the service may measure a deed against.
func (k dossier) yardsticks(d *deed) func(func(*deed) bool) {
	return func(yield func(*deed) bool) {
		for _, y := range slices.Backward(k.deeds) {
			if d.start-y.start > k.yardstickLife()+4*day {
				return
			}
			if y.scheduled() && y.run != d.run && y.spentAt <= k.now && !d.surelyBefore(y) && k.mayCount(y) && !yield(y) {
				return
			}
		}
	}
}

func (k dossier) mayBePartial(d *deed) bool {
	if k.surelyScheduled(d) {
		return false
	}
	for y := range k.yardsticks(d) {
		if k.mostLegs(y) > len(d.spent) {
			return k.reallyPartial(d) || k.excused(legsInDoubt, true)
		}
	}
	return false
}

// partialBy tells whether a deed is partial by the newest yardstick that passes a test, and by every one that is newer.
func (k dossier) partialBy(d *deed, test func(*deed) bool) bool {
	if d.scheduled() {
		return false
	}
	for y := range k.yardsticks(d) {
		if y.legsBy(k.since) <= k.mostLegs(d) {
			return false
		}
		if !y.illusion && y.surelyBefore(d) && d.lastStart-y.start+blur < k.yardstickLife() && test(y) {
			return true
		}
	}
	return false
}

func (k dossier) reallyPartial(d *deed) bool { return k.partialBy(d, func(*deed) bool { return true }) }

// knownPartial tells whether the store was given what shows a deed to be partial. Forgetting it since is no excuse.
func (k dossier) knownPartial(d *deed) bool {
	shown := k.partialBy(d, func(y *deed) bool { return k.wasStored(y) && k.surelyScheduled(y) })
	return shown || k.reallyPartial(d) && !k.excused(hiddenYardstick, true)
}
