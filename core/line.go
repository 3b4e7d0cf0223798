package core

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"duegate/core/internal/list"
)

// line is what a select's candidates show together.
type line struct {
	// moved is when one was last granted its turn at a run that counts.
	moved stamp
	// lastAsked is the first of the scopes that were asked about last.
	lastAsked string
}

func (g *gateState) line() (l line) {
	asked := stamp(-1) // A gate that no tick has asked about has a first scope too.
	for _, scope := range slices.Sorted(maps.Keys(g.Clocks)) {
		c := g.Clocks[scope]
		if c.LastScheduled > asked {
			l.lastAsked, asked = scope, c.LastScheduled
		}
		for _, grant := range c.countedGrants() {
			if !grant.Forced {
				l.moved = max(l.moved, grant.At)
			}
		}
	}
	return l
}

// pick lines up the candidates that would run, and returns those that may. The rest wait, and keep their places, so the
// k-th in line is selected within ⌈2k / limit⌉ ticks whatever fails or arrives meanwhile.
func (q *Inquiry) pick() []*entry {
	line := list.Only(q.entries, func(e *entry) bool { return e.code.runs() })
	slices.SortStableFunc(line, func(a, b *entry) int { return cmp.Or(cmp.Compare(q.rank(a), q.rank(b)), lineOrder(a, b)) })

	chosen := map[*entry]bool{}
	idle := 0
	q.journalRoom = q.workflow.Journal.Room(q.now)
	admit := func(mostIdle int) {
		for _, e := range line {
			isIdle := e.cadence.idle && !q.bypassed(e)
			switch {
			case chosen[e] || len(chosen) >= q.ask.Limit:
			case isIdle && idle >= mostIdle && !e.hasGrant:
			case q.pays(e) && !q.affords(e):
			default:
				chosen[e] = true
				if q.pays(e) {
					q.admit(e)
				}
				if isIdle {
					idle++
				}
			}
		}
	}
	// Idle candidates get half of the limit, and then whatever the others leave.
	admit((q.ask.Limit + 1) / 2)
	admit(q.ask.Limit)

	places := q.ask.Limit - len(chosen)
	for _, e := range line {
		if chosen[e] {
			continue
		}
		switch {
		case len(chosen) >= q.ask.Limit:
			e.code = Deferred
		case q.poolContended:
			e.code = Contended
		default:
			if e.code = PoolSpent; places > 0 {
				q.queue(e)
				places--
			}
		}
		if e.clock.Ticket == 0 && q.ask.Select {
			q.gate.LastTicket++
			e.clock.Ticket = q.gate.LastTicket
		}
	}
	return list.Only(line, func(e *entry) bool { return chosen[e] })
}

// pays tells whether granting the candidate would draw on the pool.
func (q *Inquiry) pays(e *entry) bool {
	return (q.pool != nil || q.poolContended || q.poolShut) && !q.bypassed(e) && !e.hasGrant
}

// rank puts first what this run holds, in the order that it was given, so that a repeated request gets the same selection.
// What is forced comes next.
func (q *Inquiry) rank(e *entry) int {
	switch {
	case e.hasGrant:
		return e.clock.Place
	case e.Force:
		return math.MaxInt - 1
	}
	return math.MaxInt
}

// lineOrder is: deferred before, in the order of joining; never run, latest change first; earliest due.
func lineOrder(a, b *entry) int {
	const waiting, neverRun, due = 0, 1, 2
	place := func(e *entry) (int, int64) {
		switch {
		case e.clock.Ticket != 0:
			return waiting, e.clock.Ticket
		case !e.cadence.last.Spent:
			return neverRun, -int64(e.change.At)
		}
		return due, e.cadence.dueAt.Unix()
	}
	groupA, keyA := place(a)
	groupB, keyB := place(b)
	return cmp.Or(cmp.Compare(groupA, groupB), cmp.Compare(keyA, keyB))
}
