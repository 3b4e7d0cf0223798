package core

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	shortestLife = 90 * Day
	mostGates    = 32
	// keptHistory is how many grants and outcomes a clock keeps, and leanHistory how many when space is short.
	keptHistory = 20
	leanHistory = 2
	// mostGrants bounds the grants of a clock whose runs are never examined.
	mostGrants = 100
	// pageOfNotes covers the first page of a listing, which a look always considers whole.
	pageOfNotes = 128
	mostNotes   = 5000
	// mostClocks is a select's largest request.
	mostClocks = 1000
)

func (c *clock) reach() time.Duration { return max(c.Reach, c.Policy.longestInterval()) }

func (c *clock) expiry() time.Time { return c.LastAsked.time().Add(max(shortestLife, 2*c.reach())) }

func (g *gateState) expiry() time.Time {
	expiry := g.LastAsked.time().Add(shortestLife)
	for _, c := range g.Clocks {
		expiry = latest(expiry, c.expiry())
	}
	return expiry
}

// ExpiresAt is when the last of the workflow's clocks expires.
func (w *Workflow) ExpiresAt() time.Time {
	var expiry time.Time
	for _, g := range w.Gates {
		expiry = latest(expiry, g.expiry())
	}
	return expiry
}

// expire drops what has expired. A store may keep a document for days past its time.
func (w *Workflow) expire(now time.Time) {
	w.Gates = slices.DeleteFunc(w.Gates, func(g *gateState) bool {
		for scope, c := range g.Clocks {
			if now.After(c.expiry()) {
				g.drop(scope)
			}
		}
		return now.After(g.expiry())
	})
}

// drop removes a clock, so that a successor can learn again from the runs that it had.
func (g *gateState) drop(scope string) {
	for _, o := range g.Clocks[scope].Outcomes {
		if i, found := g.findNote(o.Run); found && !g.Runs[i].has(asked) {
			g.Runs[i].Flags |= unusedFlag(scope)
		}
	}
	delete(g.Clocks, scope)
}

// Forget removes the clocks that match, and returns how many there were.
func (w *Workflow) Forget(matches func(gate Gate, scope string) bool) (forgotten int) {
	w.Gates = slices.DeleteFunc(w.Gates, func(g *gateState) bool {
		for scope := range g.Clocks {
			if matches(g.Gate, scope) {
				g.drop(scope)
				forgotten++
			}
		}
		return len(g.Clocks) == 0
	})
	return forgotten
}

func (g *gateState) scheduled() bool {
	for _, c := range g.Clocks {
		if c.LastScheduled != 0 {
			return true
		}
	}
	return false
}

// trim keeps the workflow to its standing bounds.
func (w *Workflow) trim(history int, now time.Time) {
	for len(w.Gates) > mostGates {
		w.dropStalestGate()
	}
	for _, g := range w.Gates {
		reach := time.Duration(0)
		for _, c := range g.Clocks {
			c.trim(history, now)
			reach = max(reach, c.reach())
		}
		g.trimNotes(stampOf(now.Add(-reach-Day)), history*mostNotes/keptHistory)
	}
}

// dropStalestGate spares the gate that was asked last, and scheduled ones while it can.
func (w *Workflow) dropStalestGate() {
	victim := len(w.Gates) - 1
	for i := victim; i > 0; i-- {
		if !w.Gates[i].scheduled() {
			victim = i
			break
		}
	}
	w.Gates = slices.Delete(w.Gates, victim, victim+1)
}

func (c *clock) trim(history int, now time.Time) {
	if old := len(c.Grants) - history; old > 0 {
		awaited := only(c.Grants[:old], func(g grant) bool { return !g.settled() && g.live(true, c.reach(), now) })
		room := history * (mostGrants - keptHistory) / keptHistory
		c.Grants = append(awaited[max(len(awaited)-room, 0):], c.Grants[old:]...)
	}
	if old := len(c.Outcomes) - history; old > 0 {
		pinned := c.pinned()
		kept := only(c.Outcomes[:old], func(o outcome) bool { return slices.Contains(pinned, o) })
		c.Outcomes = append(kept, c.Outcomes[old:]...)
	}
}

// pinned has the outcomes that any number of later ones must not push out. A second of each kind stands in when the
// first is of the asking run, and a row of failures is kept for as long as it decides a retry.
func (c *clock) pinned() []outcome {
	last, succeeded := c.newest(0, realRun), c.newest(0, outcome.succeeded)
	pinned := []outcome{
		last, c.newest(last.Run, realRun), succeeded, c.newest(succeeded.Run, outcome.succeeded), c.newest(0, outcome.failed),
	}
	if c.Policy.Retry != nil {
		spent := only(c.Outcomes, realRun)
		pinned = append(pinned, spent[len(spent)-min(c.failuresInARow(0), c.Policy.Retry.Max+1):]...)
	}
	return pinned
}

// trimNotes forgets the runs that no look will list again. A forgotten run is only read again, unless it holds a grant.
func (g *gateState) trimNotes(since stamp, most int) {
	old := len(g.Runs) - pageOfNotes
	if old <= 0 {
		return
	}
	granted := map[int64]bool{}
	for _, c := range g.Clocks {
		for _, grant := range c.Grants {
			granted[grant.Run] = true
		}
	}
	firstPage, overflow := g.Runs[old].ID, g.Runs[max(len(g.Runs)-most, 0)].ID
	g.Runs = slices.DeleteFunc(g.Runs, func(n runNote) bool {
		return n.ID < firstPage && (n.At < since || n.ID < overflow) && !granted[n.ID]
	})
}

// shed makes a workflow that is too large smaller, by the least harmful step that is left. It returns false if there
// is none.
func (w *Workflow) shed(step int, now time.Time) bool {
	type place struct {
		gate  *gateState
		scope string
		clock *clock
	}
	var places []place
	for _, g := range w.Gates {
		for _, scope := range slices.Sorted(maps.Keys(g.Clocks)) {
			places = append(places, place{g, scope, g.Clocks[scope]})
		}
	}
	if step == 0 {
		w.trim(leanHistory, now)
		return true
	}
	// The ask being stored goes last of all, and scheduled clocks before it.
	worth := func(p place) int {
		switch {
		case p.gate == w.Gates[0] && p.clock.LastAsked >= p.gate.LastAsked:
			return 2
		case p.clock.LastScheduled != 0:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(worth(a), worth(b)), cmp.Compare(a.clock.LastAsked, b.clock.LastAsked))
	})
	count := (len(places) + 9) / 10
	if beyond := len(places) - mostClocks; beyond > 0 {
		count = min(count, beyond)
	}
	for _, p := range places[:count] {
		p.gate.drop(p.scope)
	}
	asking := w.Gates[0]
	w.Gates = slices.DeleteFunc(w.Gates, func(g *gateState) bool { return g != asking && len(g.Clocks) == 0 })
	return count > 0
}
