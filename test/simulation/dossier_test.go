package simulation

import "slices"

// In a blind spot, the store and GitHub show just what they would if the work had been done, so the rules demand the skip.
const (
	blindUnheard   event = "blind spot: a grant was stored and never heard, and the job is green either way"
	blindSlowSkip  event = "blind spot: a doubtful job took a minute or has lost its steps, and no stored ask is older"
	blindYardstick event = "blind spot: the scheduled run that would show a run to be partial is out of sight"
)

// dossier says what the service could and must have known of a clock, to a call or a status that began at since.
type dossier struct {
	*repo
	*ledger
	since instant
	// stateless is true if the call could not read the store.
	stateless bool
}

// forgetful is true where the bounds are so small that a clock which stays may lose what it knew.
func (w *world) forgetful() bool { return w.bounds.Notes != 0 || w.bounds.RecordBytes != 0 }

// wasStored tells whether a delivery put a deed in the clock as it now is.
func (k dossier) wasStored(d *deed) bool {
	return !k.stateless && d.stored < k.since && k.keeps(span{d.stored, d.stored})
}

// known tells whether the store must hold a deed.
func (k dossier) known(d *deed) bool { return k.wasStored(d) && !k.forgetful() }

// listed tells whether a look must come upon the deed: on the first page, within the interval, or by its grant.
func (k dossier) listed(d *deed) bool {
	lastGranted := len(k.promises) > 0 && k.promises[len(k.promises)-1].attempt == d.attempt && k.granted(d.attempt)
	return k.readable(d.attempt) && (k.onFirstPage(d.run) || k.now-d.run.created < k.interval && len(k.runs) <= 3*pageSize || lastGranted)
}

func (r *repo) onFirstPage(run *run) bool { return run.id >= r.runs[max(len(r.runs)-pageSize, 0)].id }

// findable tells whether a deed counts by the contract, and is either stored or there for a look to find.
func (k dossier) findable(d *deed) bool {
	over := d.end < k.since || d.done < k.since && k.shape != loop
	return k.known(d) || over && !k.forgetful() && d.run.lastAsk <= d.number && k.counts(k.ledger, d) && k.listed(d) && !k.passedOver(d.attempt)
}

// passedOver tells whether a look may take the attempt for a refused tick, since the only answers that were stored are refusals.
func (k dossier) passedOver(a *attempt) bool {
	return k.refusedEverything(a) && (!a.long() || k.newerThan(a))
}

// newerThan tells whether the clock may not have been there when the attempt asked.
func (l *ledger) newerThan(a *attempt) bool { return !l.exists || l.firstAsk.to >= a.start }

// blindSpot names what lets the service take an illusion for work, or is empty if nothing does.
func (k dossier) blindSpot(d *deed) event {
	last, stored := k.lastReply(d.attempt)
	if stored && !k.stateless && (k.keeps(last.span) || k.vague) {
		if last.granted && slices.Contains(d.asking.unheard, k.scope) {
			return blindUnheard
		}
		if !k.vague {
			return ""
		}
	}
	looksBusy := k.now-d.done > k.stepsKept || slices.ContainsFunc(d.spent, func(j *job) bool { return j.lasted() >= briefJob })
	if looksBusy && k.shape != loop && k.shape != oneJob && (k.stateless || !k.exists || d.start <= k.firstAsk.to+blur) {
		return blindSlowSkip
	}
	return ""
}

// mayCount tells whether the service may by now have taken the deed for an outcome.
func (k dossier) mayCount(d *deed) bool {
	return min(d.spentAt, d.failedAt) <= k.now && (!d.illusion || k.blindSpot(d) != "")
}

func (k dossier) surelyScheduled(d *deed) bool {
	last, stored := k.lastReply(d.attempt)
	return d.run.event == schedule || d.run.scheduled && stored && k.keeps(last.span) && !k.stateless && !k.forgetful()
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
			return true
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
	return k.partialBy(d, func(y *deed) bool { return k.wasStored(y) && k.surelyScheduled(y) })
}
