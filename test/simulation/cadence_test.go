package simulation

import (
	"slices"
	"time"
)

// checkCadence asks whether the cron's work is due by what really ran. A skip must also name a run that did that work.
func (v verdict) checkCadence() {
	skips := v.skips()
	if skips || v.LastRunAt != nil {
		v.checkCited(skips)
	}
	if v.Code == "paused" || v.Code == "backing_off" || v.unthrottled() || v.mayHeedRequest() {
		return // The cadence does not decide these, and each has a check of its own.
	}
	if !skips && v.mayBeMended(v.asker.run, v.lookFinds) {
		return
	}
	if streak, settled := v.streak(); settled && len(streak) > 0 {
		earliest, latest := v.dueBetween(streak)
		if skips && v.since >= latest && v.couldKnow(streak) {
			v.fail(ruleSkip, "after %v it has been due since %s", streak[0].attempt, show(latest))
		}
		if !skips && v.now < earliest && v.couldKnow(streak) {
			v.fail(ruleTwice, "after %v it is not due until %s", streak[0].attempt, show(earliest))
		}
	}
	if skips || !v.sound() {
		return
	}
	v.require(!v.mustBackOff(), ruleTwice, "its last runs have all failed")
	for _, d := range slices.Backward(v.deeds) {
		if v.now+blur >= v.dueAfter(d.start, v.shortestInterval()) {
			break
		}
		if d.spentAt <= v.now && v.lookFinds(d) && !v.mayBePartial(d) {
			v.fail(ruleTwice, "%v has just done the work", d.attempt)
		}
	}
}

// looks is false if a pause excuses the call from reading history.
func (v verdict) looks() bool { return !v.excused(underPause, v.paused(v.now, v.since)) }

// couldKnow tells whether the call had its chance to learn of these deeds.
func (v verdict) couldKnow(deeds []*deed) bool {
	return v.sound() && v.looks() && !slices.ContainsFunc(deeds, func(d *deed) bool { return !v.findable(d) || v.skips() && !v.announced(d) })
}

// checkCited holds the run that an answer names to have done the work: all of it and lately, if the answer is a skip.
func (v verdict) checkCited(skips bool) {
	d := v.citedDeed()
	if d == nil || !v.mayCount(d) {
		v.fail(ruleSkip, "the run that it names did not do the cron's work at %s", show(v.cited()))
		return
	}
	last, stored := v.lastReply(d.attempt)
	if stored && d.asking == d.attempt && v.keeps(last.span) && !v.everGranted(d.run) && !v.stateless {
		v.fail(ruleSkip, "%v was refused", d.attempt)
	}
	if !skips {
		return
	}
	switch due := v.dueAfter(d.lastStart, v.longestAfter(d)); {
	case v.since >= due:
		v.fail(ruleSkip, "it has been due since %s", show(due))
	case d.illusion:
		v.require(v.blindSpot(d) != slowSkip || warns(v.Warnings, "`step`"), ruleSkip, "that rests on a doubtful job, with no warning")
	case v.reallyPartial(d) && !v.excused(hiddenYardstick, !v.evidentlyPartial(d)):
		v.fail(ruleSkip, "%v ran only some of the legs", d.attempt)
	case !slices.ContainsFunc(d.spent, func(j *job) bool { return j.stepAt != never }):
		v.require(v.excused(slowSetUp, !v.step), ruleSkip, "the run that it names never began the work")
	}
}

// evidentlyPartial tells whether the store shows a deed to be partial, or the look that seeks a scheduled run must.
func (v verdict) evidentlyPartial(d *deed) bool {
	for y := range v.yardsticks(d) {
		if y.illusion {
			return false // It may count with only those of its legs that were slow to skip.
		}
	}
	others := func(y *deed) bool { return y.run != v.asker.run && v.surelyScheduled(y) }
	if v.partialBy(d, func(y *deed) bool { return others(y) && v.wasStored(y) }) {
		return true
	}
	for y := range v.yardsticks(d) {
		if y.legsBy(d.start) <= v.mostLegs(d) {
			return false // It may be the one that the service knows.
		}
	}
	return v.call.sound() && !v.paused(v.now, v.since) && v.lastStale < d.start && v.partialBy(d, func(y *deed) bool {
		return others(y) && y.end < d.start && v.onFirstPage(y.run) && v.findable(y)
	})
}

func (v verdict) citedDeed() *deed {
	if v.LastRunID == nil || *v.LastRunID == v.asker.run.id {
		return nil
	}
	for _, d := range slices.Backward(v.deeds) {
		if d.run.id == *v.LastRunID && d.spentAt <= v.now && d.start-blur < v.cited() && v.cited() <= d.lastStart {
			return d
		}
	}
	return nil
}

// longestAfter is the longest that a deed can hold the clock.
func (v verdict) longestAfter(d *deed) time.Duration {
	if d.failed() {
		return max(v.interval, v.retry)
	}
	if !v.unchanged(d, v.asker.run, v.Scope) {
		return v.interval
	}
	return v.idleInterval(v.now - v.asker.run.changed[v.Scope] + blur)
}

// streak has the real runs that settle the cadence, newest first. They do not settle it if two of their anchors could
// lie either way round, or if one may be partial.
func (v verdict) streak() (streak []*deed, settled bool) {
	complete := false
	for _, d := range slices.Backward(v.deeds) {
		if d.run == v.asker.run || d.spentAt > v.now || !v.mayCount(d) {
			continue
		}
		if len(streak) > 0 && !v.inOrder(d, streak[len(streak)-1]) {
			return streak, false
		}
		switch {
		case complete && d.start < streak[len(streak)-1].start-4*day:
			return streak, true
		case complete:
		case !v.mayBePartial(d):
			streak = append(streak, d)
			complete = v.retry == 0 || !d.failed() || len(streak) > v.maxRetries
		case v.excused(legsInDoubt, d.failed() || v.asker.number > 1) || !v.known(d) || !v.knownPartial(d):
			return streak, false
		}
	}
	return streak, true
}

// dueBetween bounds when the clock falls due, since an anchor and the first sight of a change are each a span.
func (v verdict) dueBetween(streak []*deed) (earliest, latest instant) {
	last := streak[0]
	shortest, longest := v.interval, v.longestAfter(last)
	failures := len(streak)
	if !streak[failures-1].failed() {
		failures--
	}
	switch {
	case v.retry != 0 && last.failed() && failures <= v.maxRetries:
		shortest, longest = v.retry, v.retry
	case last.failed() || !v.unchanged(last, v.asker.run, v.Scope):
	case v.signal == byTime:
		shortest = v.idleInterval(max(v.since-v.asker.run.changed[v.Scope], 0))
	case v.signal == byFingerprint && v.excused(unvouched, !v.granted(last.attempt)): // Only a grant says which fingerprint a run had.
	case v.change == v.changeOf(v.asker.run, v.Scope):
		shortest = v.idleInterval(max(v.since-v.seenBy, 0))
	default:
		shortest = v.idleInterval(0)
	}
	return v.dueAfter(last.start-blur, shortest), v.dueAfter(last.lastStart, longest)
}

// announced tells whether the stored state has a deed, or a grant that calls for a look at it.
func (v verdict) announced(d *deed) bool {
	p := v.promiseTo(d.attempt)
	return p != nil && v.granted(d.attempt) && (v.retry != 0 || v.since-p.to > grantLife) || v.known(d)
}
