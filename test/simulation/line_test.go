package simulation

import (
	"slices"
	"testing"
	"time"

	"duegate/core"
)

const (
	ruleUnfair = "unfair pool"

	placeTaken   event = "place taken in a pool's line"
	servedInTurn event = "job served from a pool's line"
	passedOnce   event = "waiting job passed by a later one"
)

var lineEvents = []event{placeTaken, servedInTurn, passedOnce}

// wait is a clock's stay in its pool's line.
type wait struct {
	// It may have had a place from earliest, and has surely had one from surely. Each is zero if not.
	earliest, surely instant
	// refused is its last refusal.
	refused span
	// passes are the grants since then to jobs that came later and need no less.
	passes []*promise
}

// placeLife is how long a job keeps its place without asking: two ticks, and a little for one that is late.
func (p *policy) placeLife() (least, most time.Duration) {
	_, longest := p.gaps()
	return 2 * longest, 2*longest + longest/24
}

// noteWait enters what a stored answer does to the clock's place.
func (h *hearing) noteWait(l *ledger, code core.Code, when span) {
	w := &l.wait
	switch {
	case !h.pooled:
	case code == "pool_spent":
		if !l.surelyWaits() {
			w.surely, w.passes = 0, nil
		}
		if w.refused = w.refused.or(when); w.earliest == 0 {
			w.earliest = when.from
		}
	case slices.Contains(runningCodes, code) && code != "bypassed" && h.call.sound() && !h.asker.run.otherWork:
		if w.surely != 0 {
			h.tally[servedInTurn]++
		}
		*w = wait{}
	case code == "contended" || code == "deferred":
		w.surely, w.passes, w.refused = 0, nil, w.refused.or(when) // It still asks for the room.
	default:
		w.surely, w.passes = 0, nil
	}
}

// notePlace follows a refusal that was heard. A select has places for only as many scopes as it may run.
func (v verdict) notePlace() {
	if v.Code != "pool_spent" {
		return
	}
	switch placed := v.PoolPlace != nil && v.call.sound(); {
	case !placed:
		v.wait.surely, v.wait.passes = 0, nil
	case v.wait.surely == 0:
		v.wait.surely = v.now
		v.tally[placeTaken]++
	}
}

func (l *ledger) surelyWaits() bool {
	life, _ := l.owner.placeLife()
	return l.wait.surely != 0 && l.keeps(span{l.wait.surely, l.wait.surely}) && l.owner.now+blur < l.wait.refused.from+life
}

func (l *ledger) mayWait(at instant) bool {
	_, life := l.owner.placeLife()
	return l.wait.earliest != 0 && at-blur <= l.wait.refused.to+life
}

// others yields every other clock of the fleet that may have a place.
func (l *ledger) others(yield func(*ledger) bool) {
	for _, r := range l.owner.repos {
		for _, other := range r.ledgers {
			if other != l && other.wait.earliest != 0 && !yield(other) {
				return
			}
		}
	}
}

// ahead lists the clocks for which room may be set aside before this one is served.
func (v verdict) ahead() (waiting []*ledger) {
	for other := range v.others {
		if other.mayWait(v.since) || v.excused(faultMet, !v.call.sound()) {
			waiting = append(waiting, other)
		}
	}
	return waiting
}

// notePasses enters a charged grant against everybody who has waited longer for no more. A select has a line of its own.
func (h *hearing) notePasses(p *promise) {
	l := p.ledger
	for other := range l.others {
		later := other.wait.surely < h.call.began && (l.wait.earliest == 0 || other.wait.surely < l.wait.earliest)
		noSmaller := !h.budgeted() || other.owner.mostReserved() <= l.leastReservation(h.asker, h.call.began)
		if other.surelyWaits() && later && noSmaller && (other.owner != h.repo || !h.selects()) {
			other.wait.passes = append(other.wait.passes, p)
			h.tally[passedOnce]++
		}
	}
}

// checkTurn judges a refusal. Others may be served from what a waiting job leaves, so it is wronged only if it then finds no room.
func (v verdict) checkTurn() {
	if !v.sound() {
		return
	}
	v.require(v.PoolPlace != nil || v.selects() || !v.call.stored, ruleUnfair, "it has no place in the line")
	if !v.surelyWaits() {
		return
	}
	served := map[*ledger]int{}
	for _, p := range v.wait.passes {
		if served[p.ledger]++; served[p.ledger] == 2 && !v.excused(roomOverrun, v.overrunSince(v.wait.passes[0].from)) {
			v.fail(ruleUnfair, "it has waited since %s, and %s came later and has been served twice, last as %v",
				show(v.wait.surely), p.ledger.owner.name, p.attempt)
		}
	}
}

// contest makes three repositories that are often due share one run a tick, which few seeds do by themselves.
func (w *world) contest() bool {
	if len(w.repos) < 3 || w.economy != nil || slices.ContainsFunc(w.repos, func(r *repo) bool { return r.interval > 3*w.tick }) {
		return false
	}
	w.pool.Limit, w.pool.Window = 1, w.tick
	for _, r := range w.repos {
		r.pooled = true
	}
	return true
}

func TestAContestedPoolIsFair(t *testing.T) {
	const worlds = 8
	served := 0
	for seed, played := uint64(1), 0; played < worlds; seed++ {
		if w := newWorld(seed); w.contest() {
			if w.play(); w.violation != "" {
				t.Fatalf("seed %d: %s", seed, w.violation)
			}
			played, served = played+1, served+w.tally[servedInTurn]
		}
	}
	if served == 0 {
		t.Error("no job was served from a line")
	}
}
