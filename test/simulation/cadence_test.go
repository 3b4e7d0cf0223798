package simulation

import (
	"slices"
	"time"
)

// checkCadence compares the answer with what really ran. A skip must always rest on a real run. Where the service
// could have learned of every run that bears on the answer, the answer must also be exactly the right one.
func (v verdict) checkCadence() {
	skips := v.Code == "not_due" || v.Code == "idle"
	cited := v.citedDeed()
	switch {
	case cited == nil && (skips || v.LastRunAt != nil):
		v.fail(ruleSkip, "the run that it names did no such work at %s", show(v.cited()))
		return
	case skips && v.call.began >= v.dueAfter(cited.lastStart, v.longestAfter(cited)):
		v.fail(ruleSkip, "it has been due since %s", show(v.dueAfter(cited.lastStart, v.longestAfter(cited))))
	}
	if v.Code == "paused" || v.unthrottled() {
		return // Neither reads history.
	}
	streak, ordered := v.streak()
	exact := ordered && v.call.sound() && !slices.ContainsFunc(streak, func(d *deed) bool { return !v.findable(d) || skips && !v.announced(d) })
	v.count(exact)
	if exact && len(streak) > 0 {
		earliest, latest := v.dueBetween(streak)
		if skips && v.call.began >= latest {
			v.fail(ruleSkip, "after %v it has been due since %s", streak[0].attempt, show(latest))
		}
		if !skips && v.now < earliest {
			v.fail(ruleTwice, "after %v it is not due until %s", streak[0].attempt, show(earliest))
		}
	}
	if skips || !v.call.sound() {
		return
	}
	shortest := v.interval
	if v.retry != 0 {
		shortest = v.retry
	}
	for _, d := range slices.Backward(v.deeds) {
		if v.now+time.Second >= v.dueAfter(d.start, shortest) {
			break
		}
		if d.run != v.asker.run && v.findable(d) {
			v.fail(ruleTwice, "%v has just done the work", d.attempt)
		}
	}
}

func (v verdict) count(exact bool) {
	calm := v.call.began >= v.calmAt
	if exact {
		v.tally[judgedExactly]++
	}
	if calm {
		v.tally[calmDecisions]++
	}
	if calm && exact {
		v.tally[calmExactly]++
	}
}

func (v verdict) citedDeed() *deed {
	if v.LastRunID == nil || *v.LastRunID == v.asker.run.id {
		return nil
	}
	for _, d := range slices.Backward(v.deeds) {
		if d.run.id == *v.LastRunID && d.spentAt <= v.now && d.start-time.Second < v.cited() && v.cited() <= d.lastStart {
			return d
		}
	}
	return nil
}

// longestAfter is the longest that a deed can hold the clock.
func (v verdict) longestAfter(d *deed) time.Duration {
	if d.failed || !v.unchanged(d, v.asker.run, v.Scope) {
		return v.interval
	}
	return v.idleInterval(v.now - v.asker.run.changed[v.Scope] + time.Second)
}

// streak has the real runs that settle the cadence, newest first. It is not ordered if two of their anchors could lie
// either way round.
func (v verdict) streak() (streak []*deed, ordered bool) {
	complete := false
	for _, d := range slices.Backward(v.deeds) {
		if d.run == v.asker.run || d.spentAt > v.now {
			continue
		}
		if len(streak) > 0 && d.lastStart+time.Second >= streak[len(streak)-1].start {
			return streak, false
		}
		if complete && d.start < streak[len(streak)-1].start-day {
			break
		}
		if !complete {
			streak = append(streak, d)
			complete = v.retry == 0 || !d.failed || len(streak) > v.maxRetries
		}
	}
	return streak, true
}

// dueBetween bounds when the clock falls due, since an anchor and the first sight of a change are each a span.
func (v verdict) dueBetween(streak []*deed) (earliest, latest instant) {
	last, change := streak[0], v.asker.run.changed[v.Scope]
	shortest, longest := v.interval, v.longestAfter(last)
	failures := len(streak)
	if !streak[failures-1].failed {
		failures--
	}
	switch {
	case v.retry != 0 && last.failed && failures <= v.maxRetries:
		shortest, longest = v.retry, v.retry
	case last.failed || !v.unchanged(last, v.asker.run, v.Scope):
	case v.signal == byTime:
		shortest = v.idleInterval(max(v.call.began-change, 0))
	case v.signal == byFingerprint && last.unrecorded: // Only a grant says which fingerprint a run had.
	case v.change == change:
		shortest = v.idleInterval(max(v.call.began-v.seenBy, 0))
	default:
		shortest = v.idleInterval(0)
	}
	return v.dueAfter(last.start-time.Second, shortest), v.dueAfter(last.lastStart, longest)
}

// findable tells whether a deed counts by the contract, and is either stored or there for a look to find.
func (v verdict) findable(d *deed) bool {
	switch {
	case d.phantom || d.end >= v.call.began:
		return false
	case d.unrecorded:
		return !d.run.known && !v.blind() && v.listed(d)
	}
	return v.remembers(d.attempt) && (d.recorded < v.call.began || d.run.lastAsk <= d.number && v.listed(d))
}

// announced tells whether the stored state has a deed, or a grant that calls for a look at it.
func (v verdict) announced(d *deed) bool {
	if d.unrecorded || d.recorded < v.call.began {
		return !d.unrecorded
	}
	p := v.promiseTo(d.attempt)
	return p != nil && (v.retry != 0 || v.call.began-p.to > grantLife)
}

// listed tells whether a look must come upon the deed: on the first page, within the interval, or by its grant.
func (v verdict) listed(d *deed) bool {
	firstPage := d.run.id >= v.runs[max(len(v.runs)-pageSize, 0)].id
	lastGranted := len(v.promises) > 0 && v.promises[len(v.promises)-1].attempt == d.attempt
	return v.readable(d.attempt) && (firstPage || v.now-d.run.created < v.interval || lastGranted && !d.unrecorded)
}
