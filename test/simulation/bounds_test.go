package simulation

import (
	"slices"

	"duegate/core"
)

// largeRecord is a compressed size that a record passes well before the product's own bound has it tidied.
const largeRecord = 5000

// watchRecord follows a write that landed. Where a bound is within reach it sees which clocks went, and judges that.
// The answer is nil unless an ask made the write and was answered.
func (r *repo) watchRecord(answer *core.Selection) {
	if r.chance(.02) {
		r.auditStored()
	}
	defer func() { r.large = len(r.record().Body) > largeRecord }()
	if r.bounds == (core.Bounds{}) && !r.large {
		return
	}
	statuses := r.statuses()
	for _, l := range r.ledgers {
		if r.lapse(l); !l.exists {
			continue
		}
		k := dossier{repo: r, ledger: l, since: r.now + 1}
		l.noteRequestMet()
		if _, kept := statuses[l.clockName]; kept {
			r.hold(func() { k.judgeKept(answer) })
			continue
		}
		var how event
		r.hold(func() { how = k.judgeDropped(answer) })
		if r.tally[how]++; r.hardBound() {
			r.crowded = r.now
		}
		if how == clockTidied {
			l.tidied = r.now
		}
		if _, live := k.live(); live && !k.mayBeSilent() {
			r.liveDropped = r.now
		}
		r.logf("%s: %q is dropped", r.name, l.clockName)
		l.retained, l.vague = retained{}, false
	}
}

// live tells whether one of the last three scheduled runs asked about the clock. Overlapping runs leave that open.
func (k dossier) live() (may, must bool) {
	if len(k.lastTicks) == 0 {
		return false, false
	}
	oldest := slices.MinFunc(k.lastTicks, func(a, b *run) int { return int(a.id - b.id) })
	for run, replies := range k.replies {
		last := replies[len(replies)-1]
		if k.keeps(last.span) {
			may = may || run.id >= oldest.id || last.to >= oldest.created
			must = must || slices.Contains(k.lastTicks, run) && k.ticksSince(run) < 3
		}
	}
	return may || len(k.lastTicks) < 3, must
}

// ticksSince counts the scheduled runs that have asked, and were created after one.
func (r *repo) ticksSince(tick *run) (ticks int) {
	for _, run := range slices.Backward(r.runs) {
		if run == tick {
			break
		}
		if run.scheduled {
			ticks++
		}
	}
	return ticks
}

func (w *world) hardBound() bool { return w.bounds.Gates != 0 || w.bounds.RecordBytes != 0 }

// judgeCrowding wants somebody told of a record that has lately dropped a live clock, whose job then repeats or starves.
func (r *repo) judgeCrowding(statuses map[clockName]core.Status) {
	if r.liveDropped == 0 || r.now-r.liveDropped+timeAllowed > r.silence() || r.lastForgetting() >= r.liveDropped || len(statuses) == 0 {
		return
	}
	r.tally[crowdingJudged]++
	for _, s := range statuses {
		if s.UnderlyingHealth == "miswired" || s.UnderlyingHealth == "silent" {
			return
		}
	}
	r.violate(ruleMissedAlarm, "%s dropped a live clock at %s, and none of its clocks says so", r.name, show(r.liveDropped))
}

func (k dossier) judgeDropped(answer *core.Selection) event {
	_, live := k.live()
	due := k.now >= k.earliestDueAsStored() && !k.mustBeRequested()
	switch {
	case (k.bounds.TidyBytes != 0 || k.large) && !live && due:
		return clockTidied
	case !k.hardBound():
		k.violate(ruleForgot, "%s dropped %q, which is live (%t) or not due (%t)", k.name, k.clockName, live, !due)
	case answer != nil && len(answer.Warnings) == 0:
		k.violate(ruleLoud, "%s dropped %q with no warning", k.name, k.clockName)
	case k.lastTickAsk.to != 0 && k.keepsUnscheduled():
		k.violate(ruleForgot, "%s dropped %q before a clock that is not scheduled", k.name, k.clockName)
	}
	return clockEvicted
}

// earliestDueAsStored is when the last real run that the store must hold stops proving a skip.
func (k dossier) earliestDueAsStored() instant {
	for _, d := range slices.Backward(k.deeds) {
		if d.spentAt != never && k.known(d) && !k.mayBePartial(d) {
			return k.dueAfter(d.start, k.shortestInterval()) - blur
		}
	}
	return 0
}

// keepsUnscheduled tells whether the record still has a clock that no tick has asked about, those of the latest run aside.
func (k dossier) keepsUnscheduled() bool {
	statuses := k.statuses()
	return slices.ContainsFunc(k.ledgers, func(l *ledger) bool {
		_, kept := statuses[l.clockName]
		return kept && l.exists && !l.vague && l.lastTickAsk.to == 0 && l.branch != k.branch &&
			l.lastAsk.to < k.newestAsk.from && len(l.replies[k.newestAsker]) == 0
	})
}

// judgeKept holds a record that has passed its size to the live candidates.
func (k dossier) judgeKept(answer *core.Selection) {
	if answer == nil || k.bounds.TidyBytes == 0 || k.now-k.lastAsk.to < max(k.longestInterval(), k.reachOf(k.ledger))+grantLife || k.mayBeRequested() {
		return
	}
	rerun := slices.ContainsFunc(k.promises, func(p *promise) bool { return k.now-p.run.latest(k.now).start < k.reachOf(k.ledger)+blur })
	if live, _ := k.live(); !live && !rerun && k.since-timeAllowed > k.latestDue() && len(k.record().Body) > k.bounds.TidyBytes {
		k.violate(ruleBounded, "%s keeps %q, which is due and has not been asked about lately", k.name, k.clockName)
	}
}
