package simulation

import (
	"slices"
	"time"
)

// The contract's figures, restated so that a change to core's cannot pass unseen.
const (
	grantLife   = 6 * time.Hour
	clockLife   = 90 * day
	grantsKept  = 20
	longestTick = day
)

// ledger is what the oracle knows of one clock.
type ledger struct {
	// deeds are in the order of their attempts' starts, and promises in the order in which they were made.
	deeds    []*deed
	promises []*promise

	// lastStored is when the newest stored ask began. The clock may have expired just before reborn.
	lastStored, reborn instant
	// anchor and anchorRun are what the newest stored answer said of the last run, at anchorSaid.
	anchor, anchorSaid instant
	anchorRun          int64
	// The gate had seen the change by seenBy at the latest.
	change, seenBy instant
}

// deed is an attempt that really spends a scope's work.
type deed struct {
	*attempt
	// Its anchor lies between the attempt's start and lastStart, and it is a real run from spentAt.
	lastStart, spentAt instant
	failed             bool
	// phantom marks a green job that did not do this scope's work, after an answer that a dead store did not keep.
	// Nothing can tell it from the work that an earlier grant to its run was for.
	phantom bool
}

// promise is a grant. It is sure unless it rests on a write whose answer nobody heard.
type promise struct {
	*attempt
	scope string
	// It was made between from and to.
	from, to      instant
	sure, charged bool
}

type pauseSpan struct {
	repository  string
	from, until instant
}

func (w *world) notePause(repository string, until instant) {
	for _, p := range w.pauses {
		if p.repository == repository {
			p.until = min(p.until, w.now)
		}
	}
	w.pauses = append(w.pauses, &pauseSpan{repository, w.now, until})
}

// blind is true where a green job looks the same whichever scopes it worked on.
func (s setup) blind() bool { return s.shape == loop || s.shape == oneJob && !s.step }

// noteWork enters the deeds of an attempt whose jobs are laid out.
func (r *repo) noteWork(a *attempt) {
	if !a.run.counts() || r.miswired {
		return
	}
	for _, scope := range r.scopes {
		l, told := r.ledgers[scope], slices.Contains(a.told, scope)
		d := &deed{attempt: a, spentAt: never, phantom: !told}
		if d.phantom && (!r.blind() || !a.unrecorded || !slices.ContainsFunc(l.promises, func(p *promise) bool { return p.run == a.run })) {
			continue
		}
		var lastEnd instant
		for _, j := range a.jobs {
			if !j.isWork || told && !slices.Contains(j.serves, scope) {
				continue
			}
			d.failed, lastEnd = d.failed || j.failed(), max(lastEnd, j.end)
			if !j.carried && (j.conclusion == success || r.step && j.stepAt != never) {
				d.lastStart, d.spentAt = max(d.lastStart, j.start), min(d.spentAt, j.end)
			}
		}
		if d.spentAt == never || r.shape == loop && d.failed {
			continue
		}
		if r.shape == loop {
			d.spentAt = lastEnd
		}
		i := len(l.deeds)
		for i > 0 && l.deeds[i-1].start > a.start {
			i--
		}
		l.deeds = slices.Insert(l.deeds, i, d)
	}
}

// noteRecorded marks an attempt whose delivery had everything that it needed.
func (r *repo) noteRecorded(a *attempt) {
	if r.readable(a) && a.run.lastAsk <= a.number {
		a.recorded = min(a.recorded, r.now)
	}
}

// readable tells whether GitHub still shows all of an attempt.
func (r *repo) readable(a *attempt) bool {
	return r.now < a.run.gone && r.now-a.run.created < r.stepsKept
}

func (l *ledger) promiseTo(a *attempt) *promise {
	for _, p := range slices.Backward(l.promises) {
		if p.attempt == a {
			return p
		}
		if p.to < a.start {
			break
		}
	}
	return nil
}

// remembers tells whether the clock still has the grant of an attempt's run.
func (l *ledger) remembers(a *attempt) bool {
	for _, p := range slices.Backward(l.promises[max(len(l.promises)-grantsKept, 0):]) {
		if p.run == a.run && p.number <= a.number {
			return p.sure && p.from >= l.reborn
		}
	}
	return false
}

// dueAfter is the contract's formula.
func (s setup) dueAfter(anchor instant, interval time.Duration) instant {
	return anchor + interval - min(s.tick, longestTick, interval)/2
}

func (s setup) idleInterval(quiet time.Duration) time.Duration {
	interval := s.interval
	for _, r := range s.ladder {
		if quiet >= r.after {
			interval = max(interval, r.interval)
		}
	}
	return interval
}

// unchanged tells whether the deed had seen all that the asking run brings.
func (s setup) unchanged(d *deed, asker *run, scope string) bool {
	switch {
	case s.signal == byTime:
		return wall(asker.changed[scope]).Before(wall(d.run.created))
	case s.signal == byCommit && s.selects():
		return false
	}
	return asker.changed[scope] == d.run.changed[scope]
}
