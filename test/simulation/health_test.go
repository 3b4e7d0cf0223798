package simulation

import (
	"slices"

	"duegate/core"
)

// judgeHealth holds each clock's health between what the truth allows and what the store must know.
func (r *repo) judgeHealth() {
	statuses := r.statuses()
	r.judgeCrowding(statuses)
	for _, l := range r.ledgers {
		s, listed := statuses[l.clockName]
		switch r.lapse(l); {
		case !l.exists || r.excused(nearExpiry, l.vague):
		case !listed:
			r.violate(ruleForgot, "%s has lost the clock %q", r.name, l.clockName)
		default:
			r.tally[healthsJudged]++
			r.tally[event("health "+s.Health)]++
			r.logf("%s: %q is %s", r.name, l.clockName, s.UnderlyingHealth)
			l.noteRequestMet()
			if r.hold(func() { dossier{repo: r, ledger: l, since: r.now + 1}.judgeHealth(s) }) {
				r.tally[healthsTrue]++
			}
		}
	}
}

// alarm is a health, with whether it may apply and whether it must.
type alarm struct {
	health    core.Health
	may, must func() bool
}

func (k dossier) judgeHealth(s core.Status) {
	if paused := k.paused(k.now, k.now); paused != (s.Health == "paused") || !paused && s.Health != s.UnderlyingHealth {
		k.violate(ruleFalseAlarm, "%s: %q is %s over %s, and paused is %t", k.name, k.clockName, s.Health, s.UnderlyingHealth, paused)
	}
	if s.UnderlyingHealth == "miswired" && k.mayBeCrowded() {
		return // It speaks for the clocks that were dropped, whatever its own state.
	}
	// The first that applies is the answer, so each is either the answer or must not be certain.
	for _, a := range []alarm{
		{"retired", k.mayBeRetired, k.mustBeRetired},
		{"silent", k.mayBeSilent, k.mustBeSilent},
		{"miswired", k.mayBeMiswired, k.mustBeMiswired},
		{"failing", k.mayBeFailing, k.mustBeFailing},
		{"declined", k.mayBeDeclined, k.mustBeDeclined},
		{"overdue", k.mayBeOverdue, k.mustBeOverdue},
	} {
		switch {
		case a.health == s.UnderlyingHealth && !a.may():
			k.violate(ruleFalseAlarm, "%s: %q is %s", k.name, k.clockName, a.health)
		case a.health == s.UnderlyingHealth:
		case a.must() || a.may() && !k.excused(alarmInDoubt, true):
			k.violate(ruleMissedAlarm, "%s: %q is %s, and not %s", k.name, k.clockName, s.UnderlyingHealth, a.health)
		default:
			continue
		}
		if s.Unmissed != (a.health == "retired" && k.selects()) {
			k.violate(ruleUntold, "%s: %q is %s, and taken for a candidate that nobody misses (%t)", k.name, k.clockName, a.health, s.Unmissed)
		}
		return
	}
	if s.UnderlyingHealth != "ok" {
		k.violate(ruleFalseAlarm, "%s: %q is %q, which is no health", k.name, k.clockName, s.UnderlyingHealth)
	}
	if lately, sure := k.redLately(); sure && lately != s.RedLately {
		k.violate(ruleUntold, "%s: %q is ok, and its recovery is taken to be in doubt (%t)", k.name, k.clockName, s.RedLately)
	}
	if since, stalled := k.stalled(); stalled {
		k.violate(ruleMissedAlarm, "%s: %q is ok, and the cron's work has been waiting since %s", k.name, k.clockName, show(since))
	}
}

func (k dossier) mayBeSilent() bool {
	return k.lastTickAsk.to != 0 && k.now-k.lastTickAsk.from+blur > k.silence()
}

func (k dossier) mustBeSilent() bool {
	return k.lastTickAsk.to != 0 && k.now-k.lastTickAsk.to > k.silence()
}

func (k dossier) mayBeRetired() bool {
	return k.mayBeSilent() && k.newestAsk.to > k.lastTickAsk.to && k.now-k.newestAsk.to <= k.silence()
}

func (k dossier) mustBeRetired() bool {
	return k.mustBeSilent() && k.newestTick.from > k.lastTickAsk.to+k.policy.tick && k.now-k.newestTick.from+blur < k.silence()
}

func (k dossier) mayBeCrowded() bool { return k.crowded != 0 && k.now-k.crowded-blur <= k.silence() }

func (k dossier) mayBeMiswired() bool {
	ignores := k.ignoredUntil != 0 && (k.obeyed < k.ignoredUntil || k.forgot(k.obeyedBy))
	if ignores || k.mayBeCrowded() || k.refusals-k.refusalsBefore >= 3 {
		return true
	}
	fruitless, seen := 0, map[*run]bool{}
	for _, p := range slices.Backward(k.promises) {
		switch {
		case seen[p.run]: // A run's attempts count as one grant.
		case k.mayBeFruitless(p):
			fruitless++
		case p.settled:
			return false
		}
		if seen[p.run] = true; fruitless == 2 {
			return true
		}
	}
	return false
}

// mayBeFruitless tells whether the service may think that a grant ended with neither a real run nor a failure.
func (k dossier) mayBeFruitless(p *promise) bool {
	last := p.run.latest(k.now)
	unread := max(k.lastUnread, k.lastStale) > p.from || !k.readable(last) || min(last.end, k.now)-p.from > grantLife-blur
	if k.excused(unrecorded, !p.settled && unread) || k.excused(unheardGrant, !slices.Contains(p.told, k.scope)) ||
		!k.granted(p.attempt) || p.run.fork {
		return true
	}
	if p.declined {
		return k.mistake != "" || k.skipsUnknownCall(p.run) || !slices.ContainsFunc(k.deeds, k.known)
	}
	return p.done <= k.now && k.deedOf(p.attempt) == nil
}

func (k dossier) mustBeMiswired() bool {
	if a := k.lastRefused; a != nil && a.run.id == k.newestRefused && len(a.run.attempts) == 1 && a.recorded <= k.now &&
		k.step && k.mistake == "" && !a.run.fork && k.shape != loop && !k.everGranted(a.run) && k.worked(a, longJob) && !k.forgot(a.run) {
		return true
	}
	last := k.promises[max(len(k.promises)-2, 0):]
	fruitless := len(last) == 2 && last[0].run != last[1].run
	for _, p := range last {
		fruitless = fruitless && p.settled && k.keeps(p.span) && !p.run.fork && len(p.run.attempts) == 1
	}
	return k.refusedLooks >= 3 || fruitless && !slices.ContainsFunc(k.deeds, k.mayCount)
}

func (k dossier) mayBeFailing() bool {
	var cleared *deed
	for _, d := range slices.Backward(k.deeds) {
		switch {
		case !k.mayCount(d) || cleared != nil && k.inOrder(d, cleared):
		case d.failedAt <= k.now:
			return true
		case cleared == nil && !d.failed() && d.endedAt <= k.now && k.known(d) && !k.mayBePartial(d):
			cleared = d
		}
	}
	return false
}

func (k dossier) mustBeFailing() bool {
	var failure *deed
	for _, d := range slices.Backward(k.deeds) {
		switch {
		case !k.mayCount(d) || failure != nil && k.inOrder(d, failure):
		case d.failedAt <= k.now && k.known(d):
			if failure == nil {
				failure = d
			}
		case !d.failed() && d.endedAt <= k.now && !k.knownPartial(d):
			return false
		}
	}
	return failure != nil
}
