package simulation

import (
	"slices"
	"strings"
	"time"

	"duegate/core"
)

const overrideReason = "tight quarter"

// overrides are those that a workflow has had. The oracle's interval is the one in force, and own is the workflow's meanwhile.
type overrides struct {
	spells []*overrideSpell
	own    time.Duration
}

type overrideSpell struct {
	interval    time.Duration
	from, until instant
}

func (s *setup) askedInterval() time.Duration {
	if len(s.overrides.spells) == 0 {
		return s.interval
	}
	return s.overrides.own
}

func (s *setup) overrideAt(at instant) (interval time.Duration, stands bool) {
	for _, o := range s.overrides.spells {
		if o.from <= at && at < o.until {
			return o.interval, true
		}
	}
	return s.askedInterval(), false
}

// longestEver is the longest interval that the workflow has had.
func (s *setup) longestEver() time.Duration {
	longest := max(s.longestInterval(), s.askedInterval())
	for _, o := range s.overrides.spells {
		longest = max(longest, o.interval)
	}
	return longest
}

// reachOf is the longest interval that a clock is kept for: its workflow's own, or one that it has had since its last ask.
func (s *setup) reachOf(l *ledger) time.Duration {
	own := s.policy
	own.interval = s.askedInterval()
	return max(own.longestInterval(), l.reach)
}

func (r *repo) noteOverride(o *core.Override) {
	r.overrides.own = r.askedInterval()
	for _, l := range r.ledgers {
		if r.lapse(l); !l.exists {
			continue
		}
		// A clock that a shorter interval makes due has not been waiting.
		k := dossier{repo: r, ledger: l, since: r.now + 1}
		r.surely(func() {
			if l.idled.to = r.now; r.now < k.earliestWait() {
				l.idled.from = r.now
			}
		})
		if o != nil {
			l.reach = max(l.reach, o.Interval)
		}
	}
	r.endOverride()
	if o == nil {
		r.tally[overrideCleared]++
		return
	}
	spell := &overrideSpell{o.Interval, r.now, never}
	r.overrides.spells, r.interval = append(r.overrides.spells, spell), o.Interval
	if r.tally[overridden]++; !o.Until.IsZero() {
		spell.until = instant(o.Until.UnixNano())
		r.after(spell.until-r.now, func() {
			if r.interval, _ = r.overrideAt(r.now); spell.until == r.now {
				r.tally[overrideEnded]++
			}
		})
	}
}

// noteRequest comes before a request. A clock that an override was holding back has not been waiting until then.
func (r *repo) noteRequest(l *ledger) {
	k := dossier{repo: r, ledger: l, since: r.now + 1}
	r.surely(func() {
		if _, stands := r.overrideAt(r.now); stands && !k.mayBeRequested() && r.now < k.latestDue() {
			l.idled.to = r.now
		}
	})
}

func (r *repo) endOverride() {
	for _, o := range r.overrides.spells {
		o.until = min(o.until, r.now)
	}
	r.interval = r.askedInterval()
}

// asRead puts in force the interval that held when a call read the record, until restore. One that could not has the workflow's own.
func (h *hearing) asRead() (restore func()) {
	current := h.interval
	if h.interval, _ = h.overrideAt(h.call.lastRead); h.excused(faultMet, h.asker.mistyped && h.call.lastRead == 0) {
		h.interval = fallbackInterval
	}
	return func() { h.interval = current }
}

// noteSteered enters what a stored answer does to a clock under an override.
func (h *hearing) noteSteered(l *ledger, code core.Code) {
	l.reach = h.longestInterval()
	if _, stands := h.overrideAt(h.call.lastRead); stands && code == "not_due" {
		l.idled = l.idled.or(span{h.call.began, h.now})
	}
}

// checkControls holds an answer to the override and the request that stood when it was made.
func (v verdict) checkControls() {
	if _, stands := v.overrideAt(v.call.lastRead); v.Code == "not_due" {
		v.require(stands == strings.Contains(v.Reason, overrideReason), ruleReason, "its reason is wrong about an override")
	}
	switch {
	case v.Code == "requested":
		v.require(!v.stateless && v.mayBeRequested(), ruleTwice, "no request is open")
		v.require(!v.requestMet(v.lookFinds), ruleTwice, "a run that was granted since has done the work")
	case v.requested < v.call.lastRead && v.mustBeRequested():
		v.require(!slices.Contains([]core.Code{"not_due", "idle", "backing_off"}, v.Code), ruleSkip, "a run has been requested")
		v.require(v.Code != "due" && v.Code != "first_run" || v.promiseTo(v.asker) != nil, ruleReason, "a run has been requested")
	}
}

func (v verdict) lookFinds(d *deed) bool { return d.run != v.asker.run && v.sound() && v.findable(d) }

// mayHeedRequest tells whether an answer may be one that sets the cadence aside.
func (v verdict) mayHeedRequest() bool {
	return !slices.Contains([]core.Code{"not_due", "idle", "due", "first_run"}, v.Code) && !v.stateless && v.mayBeRequested()
}

// requestMet tells whether a run that was surely granted since the request has done the whole work, in sight of the service.
func (k dossier) requestMet(inSight func(*deed) bool) bool {
	for i, p := range slices.Backward(k.promises) {
		if p.from <= k.requested {
			break
		}
		regranted := slices.ContainsFunc(k.promises[i+1:], func(later *promise) bool { return later.run == p.run })
		if d := k.deedOf(p.attempt); d != nil && !regranted && d.spentAt < k.since && !d.illusion && k.granted(p.attempt) &&
			!k.mayBePartial(d) && inSight(d) {
			return true
		}
	}
	return false
}

// noteRequestMet keeps a request met, after the grant that shows it has gone.
func (l *ledger) noteRequestMet() {
	if k := (dossier{repo: l.owner, ledger: l, since: l.owner.now + 1}); l.requested != l.requestDone {
		k.surely(func() {
			if k.requestMet(k.known) {
				l.requestDone, l.requestDoneAt = l.requested, k.now
			}
		})
	}
}

func (k dossier) mayBeRequested() bool {
	done := k.requested == k.requestDone && k.requestDoneAt < k.since
	return k.requested != 0 && !done && !k.requestMet(k.known)
}

// mustBeRequested tells whether no run that may have been granted since the request can pass for the whole work.
func (k dossier) mustBeRequested() bool {
	return k.requested != 0 && k.exists && !k.excused(nearExpiry, k.vague) && !k.excused(faultMet, k.stateless) && !slices.ContainsFunc(k.promises, func(p *promise) bool {
		return p.to >= k.requested && slices.ContainsFunc(p.run.attempts[p.number-1:], func(a *attempt) bool {
			d := k.deedOf(a)
			if d == nil || d.spentAt > k.now || !k.mayCount(d) {
				return false
			}
			then := dossier{repo: k.repo, ledger: k.ledger, since: d.spentAt}
			return !then.knownPartial(d) || k.excused(legsInDoubt, len(k.overrides.spells) > 0)
		})
	})
}

// earliestWait is the soonest that the service may think the work began to wait, which a request brings forward.
func (k dossier) earliestWait() instant {
	if k.mayBeRequested() {
		return min(k.earliestDue(), k.requested-blur)
	}
	return k.earliestDue()
}
