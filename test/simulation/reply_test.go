package simulation

import (
	"slices"

	"duegate/core"
)

// noteUnheard enters a write that landed although the service was told otherwise. The status says what it answered.
func (h *hearing) noteUnheard() {
	defer h.asRead()()
	statuses := h.statuses()
	for _, scope := range h.asked {
		l := h.ledgerFor(scope)
		if s, kept := statuses[l.clockName]; kept {
			h.noteReply(l, s.LastCode)
		} else if h.excused(smallRecord, true) {
			h.noteUnknownReply(l)
		}
	}
	h.noteAsk()
	h.watchRecord(nil)
}

// noteUnknownReply enters an answer that may have been a grant. Its own write dropped the clock that would say.
func (h *hearing) noteUnknownReply(l *ledger) {
	if h.asker.run.mayBeGranted, h.crowded = true, h.now; h.pooled {
		h.charges = append(h.charges, &promise{attempt: h.asker, span: span{h.call.began, h.now}, ledger: l})
	}
	h.noteWait(l, "pool_spent", span{h.call.began, h.now})
	if l.wait.surely = 0; h.economy != nil {
		b := h.billOf(h.asker)
		b.drawn, b.mostReserves, h.tickOf().unknownReply = max(b.drawn, mayHave), b.mostReserves+h.mostReserved(), true
	}
}

// noteReply enters an answer about one clock that the store has taken.
func (h *hearing) noteReply(l *ledger, code core.Code) {
	run, when := h.asker.run, span{h.call.began, h.now}
	if !l.exists {
		l.exists, l.firstAsk, l.refusalsBefore = true, when, 0
	}
	l.lastAsk = l.lastAsk.or(when)
	h.noteSteered(l, code)
	if run.scheduled {
		l.lastTickAsk = l.lastTickAsk.or(when)
	}
	if change := h.changeOf(run, l.scope); change != l.change {
		l.change, l.seenBy = change, h.now
	}
	l.deferred = l.deferred || code == "deferred"
	switch {
	case code == "idle":
		l.idled = l.idled.or(when)
	case code == "backing_off":
		l.backedOff = l.backedOff.or(when)
	case code == "paused" && h.paused(l.held.from, when.to):
		l.held.to = when.from
	case code == "paused":
		l.held = span{when.to, when.to}
	case h.call.storeFailed:
		l.held = span{} // It may have missed the pauses, and so takes the time since the last tick for a wait.
	}
	granted := slices.Contains(runningCodes, code)
	l.replies[run] = append(l.replies[run], reply{h.asker, when, granted})
	if granted {
		h.promise(l)
		h.noteGrant(l)
	} else {
		l.lastRefused, l.newestRefused = h.asker, max(l.newestRefused, run.id)
	}
	h.noteWait(l, code, when)
	t := h.tickOf()
	t.stored = append(t.stored, code)
}

// or bounds the later of two calls' times.
func (s span) or(other span) span { return span{max(s.from, other.from), max(s.to, other.to)} }

func (s *setup) changeOf(run *run, scope string) string {
	if s.signal == byCommit {
		return run.sha
	}
	return run.changed[scope].String()
}

func (h *hearing) promise(l *ledger) {
	pays := h.pooled && !h.bypasses(h.asker.run, false)
	p := l.promiseTo(h.asker)
	if p != nil && l.keeps(p.span) {
		p.to = h.now
		if pays && h.asker.run.fork { // The store may have let go of the first grant.
			h.charges = append(h.charges, &promise{attempt: h.asker, span: span{h.call.began, h.now}, ledger: l})
		}
		return
	}
	p = &promise{attempt: h.asker, span: span{h.call.began, h.now}, ledger: l, charged: pays && !h.call.poolUnread}
	if l.allPromises = append(l.allPromises, p); pays {
		h.charges = append(h.charges, p)
	}
	if p.charged {
		h.notePasses(p)
	}
	if !h.asker.run.otherWork {
		l.promises, l.deferred = append(l.promises, p), false
		if l.branch == h.gateBranch(&run{branch: mainBranch}) && !h.asker.run.forced {
			h.lineMoved = h.lineMoved.or(p.span)
		}
	}
}

// noteAsk enters what a stored ask says of the whole workflow.
func (h *hearing) noteAsk() {
	run, when := h.asker.run, span{h.call.began, h.now}
	h.newestAsk, h.newestAsker = h.newestAsk.or(when), run
	if run.scheduled {
		h.newestTick = h.newestTick.or(when)
		if !slices.Contains(h.lastTicks, run) {
			h.lastTicks = append(h.lastTicks[max(len(h.lastTicks)-2, 0):], run)
		}
	}
	if h.call.refused {
		h.refusals++
	}
	if h.call.listed || h.call.githubFailed && !h.call.refused {
		for _, l := range h.ledgers {
			l.refusedLooks = 0
		}
	}
}

// noteAnswer enters what only an answer that was heard can tell.
func (v verdict) noteAnswer() {
	v.notePlace()
	if v.cited() > v.anchor || v.LastRunID != nil && v.anchorRun != v.asker.run.id {
		v.anchor, v.anchorRun, v.anchorSaid = v.cited(), *v.LastRunID, v.now
	}
	switch {
	case v.Source != "github":
	case v.call.refused && !v.call.listed:
		v.refusedLooks++
	case v.call.sound():
		v.refusalsBefore = v.refusals
	}
}
