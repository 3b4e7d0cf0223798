package simulation

import "slices"

// earliestDue is the soonest that the service may think the clock fell due, idle time aside.
func (k dossier) earliestDue() instant {
	if mend := k.earliestMend(nil, k.known); mend != nil {
		return min(k.earliestUnmendedDue(), mend.start-blur)
	}
	return k.earliestUnmendedDue()
}

func (k dossier) earliestUnmendedDue() instant {
	due, interval := k.firstAsk.from, k.interval
	for _, d := range slices.Backward(k.deeds) {
		if d.spentAt > k.now || !k.mayCount(d) {
			continue
		}
		if d.failed() || k.overtakenByFailure(d) {
			interval = k.shortestInterval()
		}
		after := k.dueAfter(d.start, interval)
		if (k.known(d) || d.run.id == k.anchorRun && k.anchor <= d.lastStart && d.start <= k.anchor+blur) && !k.mayBePartial(d) {
			return max(after, k.lastRest()) - blur
		}
		due = min(due, after)
	}
	return max(due, k.lastRest()) - blur
}

// overtakenByFailure tells whether a failure that began before a deed may be dated after it, and so bring on a retry.
func (k dossier) overtakenByFailure(d *deed) bool {
	for _, f := range slices.Backward(k.deeds) {
		if f.longBefore(d) {
			break
		}
		if f.failed() && f.start <= d.start && !k.inOrder(f, d) {
			return true
		}
	}
	return false
}

// lastRest is when the clock was last rightly told to wait past its interval. A hidden success makes a backoff wrong.
func (k dossier) lastRest() instant {
	row := k.deeds[max(len(k.deeds)-k.failureLimit, 0):]
	if slices.ContainsFunc(row, func(d *deed) bool { return !d.failed() || !k.known(d) || k.mayBePartial(d) }) {
		return k.idled.from
	}
	return max(k.idled.from, k.backedOff.from)
}

// latestDue is the latest that it may think so, idle time and pauses aside, and with the brake.
func (k dossier) latestDue() instant {
	due := max(k.firstAsk.to, k.idled.to)
	for _, d := range k.deeds {
		if k.mayCount(d) {
			due = max(due, k.dueAfter(d.lastStart, k.longestInterval()))
		}
	}
	for _, p := range k.promises {
		if !k.seenDeclined(p) {
			due = max(due, max(p.to, p.run.latest(k.now).start)+k.interval)
		}
	}
	for _, p := range k.pauses {
		due = max(due, min(p.until, k.now))
	}
	return due + blur
}

func (k dossier) seenDeclined(p *promise) bool {
	return p.declined && p.settled && len(p.run.attempts) == 1 && !p.run.fork && k.keeps(p.span) && k.granted(p.attempt) &&
		k.mistake == "" && !k.skipsUnknownCall(p.run)
}

func (k dossier) mayBeOverdue() bool {
	since := k.earliestWait()
	for _, p := range newest(k.promises, grantsKept) {
		if k.seenDeclined(p) {
			since = max(since, p.start-blur)
		}
	}
	paused := max(k.held.to-max(k.held.from, since), 0)
	if k.lastTickAsk.to < since {
		return false // No tick has come since it fell due.
	}
	if k.deferred && k.neverRan() && k.now-k.lineMoved.from+blur < k.patience() {
		since += k.interval
	}
	return k.now-since-paused > k.patience()
}

func (k dossier) mustBeOverdue() bool {
	if k.now-k.anchor < k.patience() {
		return false
	}
	since := k.latestDue()
	for _, p := range k.promises {
		since = max(since, p.to+blur)
	}
	if k.selects() && k.anchor == 0 && k.now-k.lineMoved.to <= k.patience()+blur {
		return k.lastTickAsk.from > since && k.now-since > k.patience()+k.interval
	}
	return k.lastTickAsk.from > since && k.now-since > k.patience()
}

func (k dossier) neverRan() bool { return len(k.promises) == 0 && len(k.deeds) == 0 }

// stalled tells whether the cron's work has gone undone for longer than any alarm may wait, whatever was granted meanwhile.
func (k dossier) stalled() (since instant, stalled bool) {
	since = max(k.firstAsk.to, k.idled.to, k.backedOff.to)
	for _, d := range slices.Backward(k.deeds) {
		if d.start+k.longestEver()+4*day < since {
			break
		}
		if d.spentAt <= k.now && k.mayCount(d) && !k.knownPartial(d) {
			since = max(since, d.lastStart+k.longestInterval())
		}
	}
	for _, p := range k.pauses {
		since = max(since, min(p.until, k.now))
	}
	return since, k.lastTickAsk.to != 0 && k.now-since > max(k.patience()+k.longestInterval(), k.silence())+blur
}

func (k dossier) mayBeDeclined() bool {
	since := k.earliestWait()
	return k.lastTickAsk.to != 0 && k.now-since > k.patience()+k.interval &&
		slices.ContainsFunc(k.promises, func(p *promise) bool {
			return slices.ContainsFunc(p.run.attempts, func(a *attempt) bool { return a.declined || !slices.Contains(a.told, k.scope) })
		})
}

func (k dossier) mustBeDeclined() bool {
	if len(k.promises) == 0 {
		return false
	}
	last := k.promises[len(k.promises)-1]
	if !k.seenDeclined(last) || k.now-last.start > k.patience() {
		return false
	}
	since := k.latestDue()
	return last.start > since && k.lastTickAsk.from > since && k.now-since > k.patience()+k.longestInterval()
}
