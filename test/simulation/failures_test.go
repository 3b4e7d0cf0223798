package simulation

import "slices"

// towardsBackOff tells whether a failure lengthens the row that backs off. With no failure interval, one that was paid for ends it.
func (k dossier) towardsBackOff(d *deed) bool {
	return d.failedAt <= k.now && (k.backOff != 0 || d.spentAt > k.now)
}

// mayBackOff tells whether enough failures, one of them recent, have come since the last outcome that ends such a row.
func (v verdict) mayBackOff() bool {
	var ended *deed
	failures, recent := 0, false
	for _, d := range slices.Backward(v.deeds) {
		if d.run == v.asker.run || !v.mayCount(d) || ended != nil && v.inOrder(d, ended) {
			continue
		}
		partial := d.spentAt <= v.now && v.known(d) && v.knownPartial(d) && !v.excused(legsInDoubt, v.asker.number > 1)
		// A run that was seen when one leg had died in set-up may have spent another since, and steps that expire show nothing.
		seenUnspent := d.failedAt <= v.now && (d.failedAt < d.spentAt || v.excused(outOfSight, !v.readable(d.attempt))) && !v.known(d)
		switch {
		case (v.towardsBackOff(d) || seenUnspent) && !partial:
			failures, recent = failures+1, recent || v.since < v.dueAfter(d.lastStart, v.backOffFor())
		case ended != nil || v.mayBePartial(d):
		case v.known(d) || v.backOff != 0 && v.looks() && v.lookFinds(d) && v.granted(d.attempt) && v.promiseTo(d.attempt) != nil:
			ended = d
		}
	}
	return failures >= v.failureLimit && recent
}

// mustBackOff tells whether the store holds a row of failures, with nothing that could have come between or after them.
func (v verdict) mustBackOff() bool {
	var row []*deed
	for _, d := range slices.Backward(v.deeds) {
		switch {
		case d.run == v.asker.run || !v.mayCount(d) || len(row) == v.failureLimit && v.inOrder(d, row[len(row)-1]):
		case len(row) == v.failureLimit || !v.towardsBackOff(d) || !v.known(d) || v.mayBePartial(d):
			return false
		default:
			row = append(row, d)
		}
	}
	return len(row) == v.failureLimit && v.now+blur < v.dueAfter(row[0].start, v.backOffFor())
}

// byHand yields, newest first, the dispatches by hand that have succeeded and need not be the cron's whole work.
func (k dossier) byHand(asker *run) func(func(*deed) bool) {
	return func(yield func(*deed) bool) {
		list := k.deeds
		if k.triggers.doesOtherWork(dispatch) {
			list = k.errands
		}
		for _, d := range slices.Backward(list) {
			if d.run.event != dispatch || d.run == asker || d.failed() || d.endedAt > k.now || !k.mayCount(d) {
				continue
			}
			if (d.run.otherWork || k.mayBePartial(d)) && !yield(d) {
				return
			}
		}
	}
}

// earliestMend is the oldest success by hand that may have followed a red, with no outcome in sight since.
func (k dossier) earliestMend(asker *run, inSight func(*deed) bool) (mend *deed) {
	for m := range k.byHand(asker) {
		var green *deed
		for _, d := range slices.Backward(k.deeds) {
			if green != nil && d.longBefore(green) {
				break
			}
			if d.run == asker || d == m || !k.mayCount(d) || green != nil && k.inOrder(d, green) {
				continue
			}
			decisive := (d.failedAt <= k.now || !k.mayBePartial(d)) && inSight(d)
			switch after := k.inOrder(m, d); {
			case after && decisive:
				return mend
			case !after && d.failedAt <= k.now:
				mend, green = m, d
			case !after && decisive && green == nil && d.endedAt <= k.now:
				green = d
			}
		}
	}
	return mend
}

func (k dossier) mayBeMended(asker *run, inSight func(*deed) bool) bool {
	return k.earliestMend(asker, inSight) != nil
}

// mustBeMended tells whether the store holds a red, then a success by hand, and nothing else since.
func (k dossier) mustBeMended(asker *run) bool {
	for m := range k.byHand(asker) {
		if !k.known(m) || !m.run.otherWork && !k.knownPartial(m) {
			continue
		}
		var red *deed
		for _, d := range slices.Backward(k.deeds) {
			switch {
			case red != nil && d.longBefore(red):
				return true
			case d.run == asker || d == m || !k.mayCount(d) || red != nil && k.inOrder(d, red):
			case d.failedAt > k.now || !k.inOrder(d, m) || !k.known(d):
				return false
			default:
				red = d
			}
		}
		return red != nil
	}
	return false
}
