package simulation

import (
	"slices"
	"time"
)

// checkNothingHolds judges an answer of "run" that a live store gave.
func (v verdict) checkNothingHolds() {
	v.require(!v.paused(v.since, v.now) || v.excused(faultMet, v.call.timedOut), ruleHeld, "it is paused")
	holder, mayHoldUnheard := v.promiseTo(v.asker) != nil, v.call.timedOut && v.shape == oneJob && !v.step
	if v.pooled && !v.call.stored && !holder && v.stores(v.asker.run, v.peek) && !v.excused(faultMet, mayHoldUnheard) {
		v.fail(rulePool, "the store answers and the pool was not charged")
	}
	if v.unthrottled() || holder {
		return
	}
	v.require(!v.call.conflicted, ruleExclusive, "that answer is from before a conflict")
	for _, p := range slices.Backward(v.promises) {
		age := v.now - p.from + blur
		if age > v.holdLife() {
			break
		}
		live := age < grantLife || p.to < v.since && v.sound()
		if live && p.done > v.now && v.faces(p) {
			v.fail(ruleExclusive, "%v still holds its grant of %s", p.attempt, show(p.from))
		}
	}
	if rival := v.evidentRival(); rival != nil {
		v.fail(ruleExclusive, "%v is at work", rival)
	}
	if n := len(v.promises); n >= 2 {
		a, b := v.promises[n-2], v.promises[n-1]
		braked := a.run != b.run && v.faces(a) && v.faces(b) && v.mistaken(a) && v.mistaken(b) && !v.mayBeMended(v.asker.run, v.lookFinds)
		v.require(!braked || v.now+blur >= v.dueAfter(b.start, v.interval), ruleHeld, "its last two grants can have shown no work")
	}
}

// faces tells whether the answer must reckon with another run's grant.
func (v verdict) faces(p *promise) bool {
	return p.run != v.asker.run && !p.run.fork && v.keeps(p.span) && !v.excused(faultMet, p.to >= v.call.lastRead)
}

// mistaken tells whether a mistake in the gate leaves a grant unproven, however well its run is read.
func (r *repo) mistaken(p *promise) bool {
	if r.mistake != wrongStep {
		return r.mistake != ""
	}
	return len(p.run.attempts) == 1 && r.readable(p.attempt) && p.ledger.worked(p.attempt, 0)
}

// lately yields the attempts of other runs that count for the clock, and whose jobs had not all ended by an instant.
func (v verdict) lately(since instant) func(func(*attempt) bool) {
	return func(yield func(*attempt) bool) {
		for _, run := range slices.Backward(v.runs) {
			if run == v.asker.run || run.fork || run.otherWork || run.branch != v.branch || v.mistake == wrongJob {
				continue
			}
			for _, a := range run.attempts {
				if a.done >= since && !yield(a) {
					return
				}
			}
		}
	}
}

// evidentRival is an attempt whose job a look must have seen at work, or waiting for it.
func (v verdict) evidentRival() *attempt {
	for a := range v.lately(v.now) {
		working := v.now-a.start+blur < v.holdLife() && slices.ContainsFunc(a.jobs, func(j *job) bool {
			return !j.idle && j.queued < v.since && j.end > v.now && slices.Contains(j.serves, v.Scope)
		})
		if working && v.sound() && !v.excused(outOfSight, !v.onFirstPage(a.run)) && !v.excused(unvouched, v.shape == loop || v.shape == oneJob) &&
			!v.excused(onlyRefusals, v.everRefused(a.run) || v.refusedEverything(a) && v.newerThan(a)) && !v.forgot(a.run) {
			return a
		}
	}
	return nil
}

// rivalPromised tells whether another run's grant could be live, as far as the call could see.
func (v verdict) rivalPromised() bool {
	return slices.ContainsFunc(v.promises, func(p *promise) bool {
		age := v.since - p.to
		if p.run == v.asker.run || age >= v.holdLife() {
			return false
		}
		going := !p.run.fork && !v.seenOver(p.run.latest(v.now)) || !v.sound()
		return going || age < grantLife && (p.to >= v.since || v.excused(outOfSight, p.run.gone <= v.now))
	})
}

// seenOver tells whether a look must see that an attempt has ended, though it may never close.
func (v verdict) seenOver(a *attempt) bool {
	hasOwnJob := v.shape != loop && v.mistake != wrongJob && v.mistake != wrongBranch && slices.ContainsFunc(a.jobs, func(j *job) bool {
		return slices.Contains(j.serves, v.Scope)
	})
	return a.end < v.since || a.done < v.since && !v.excused(stillGoing, !hasOwnJob)
}

func (v verdict) rivalWorking() bool {
	since := v.since
	if v.excused(faultMet, v.call.stale) {
		since -= time.Hour
	}
	for a := range v.lately(since) {
		if slices.ContainsFunc(a.jobs, func(j *job) bool {
			return j.queued <= v.now && j.end >= since && since-j.start < v.holdLife() &&
				(v.shape == loop && j.serves != nil || slices.Contains(j.serves, v.Scope))
		}) {
			return true
		}
	}
	return false
}

// mayBrake tells whether the last two granted runs, both since the last real one, could have shown nothing, the later of them lately.
func (v verdict) mayBrake() bool {
	murky, lately := map[*run]bool{}, false
	for _, p := range slices.Backward(v.promises) {
		last := p.run.latest(v.now)
		when := max(p.to, last.start)
		hidden := !v.sound() || v.excused(outOfSight, !v.readable(last)) || !v.seenOver(last) || p.run == v.asker.run
		switch {
		case v.LastRunAt != nil && !wall(when).After(*v.LastRunAt):
		case hidden || v.mayShowNothing(p):
			murky[p.run] = true
			lately = lately || v.since < v.dueAfter(when, v.interval)
		case len(murky) < 2 && !murky[p.run] && v.faces(p):
			return false
		}
	}
	return len(murky) >= 2 && lately
}

// mayShowNothing tells whether a granted run, read whole, may leave it open whether the work was spent.
func (k dossier) mayShowNothing(p *promise) bool {
	failedBlind := (!k.step || k.shape == loop) && slices.ContainsFunc(p.run.attempts, func(a *attempt) bool {
		return slices.ContainsFunc(a.jobs, func(j *job) bool { return j.failed() && (!j.noRunner && !k.looksSpent(j) || k.shape == loop) })
	})
	unheeded := slices.ContainsFunc(p.run.attempts, func(a *attempt) bool {
		return a.number >= p.number && (!slices.Contains(a.told, k.scope) || !k.granted(a))
	})
	return k.mistake != "" || failedBlind || k.excused(unheardGrant, unheeded) || k.skipsUnknownCall(p.run)
}

// skipsUnknownCall tells whether a run skipped the call of a workflow that the clock need not know for the work's.
func (k dossier) skipsUnknownCall(run *run) bool {
	return k.manner == skipsCall && k.naming != callerLegs && slices.ContainsFunc(run.attempts, func(a *attempt) bool {
		return a.declined && !slices.ContainsFunc(k.deeds, func(d *deed) bool { return d.spentAt != never && k.known(d) && d.stored < a.start })
	})
}
