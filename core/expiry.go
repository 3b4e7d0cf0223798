package core

import (
	"cmp"
	"slices"
	"time"

	"duegate/core/internal/times"
)

const shortestLife = 90 * Day

func (c *clock) reach() time.Duration { return max(c.Reach, c.Policy.longestInterval()) }

func (c *clock) expiry() time.Time {
	return times.Latest(c.LastAsked.time().Add(max(shortestLife, 2*c.reach())), c.KeptUntil.time())
}

func (g *gateState) expiry() time.Time {
	expiry := g.LastAsked.time().Add(shortestLife)
	for _, c := range g.Clocks {
		expiry = times.Latest(expiry, c.expiry())
	}
	return expiry
}

// ExpiresAt is when the last of the workflow's clocks expires, and any override has ended. Zero is never.
func (w *Workflow) ExpiresAt() time.Time {
	var expiry time.Time
	if w.Override != nil {
		if expiry = w.Override.Until; expiry.IsZero() {
			return expiry
		}
	}
	for _, g := range w.Gates {
		expiry = times.Latest(expiry, g.expiry())
	}
	return expiry
}

// Empty tells whether there is nothing to store. An override outlives the clocks, since a silent workflow may come back.
func (w *Workflow) Empty(now time.Time) bool {
	return !w.Gated() && w.Journal.IsZero() && w.OverrideAt(now) == nil
}

// expire drops what has expired. A store may keep a document for days past its time.
func (w *Workflow) expire(now time.Time) {
	w.Gates = slices.DeleteFunc(w.Gates, func(g *gateState) bool {
		for scope, c := range g.Clocks {
			if now.After(c.expiry()) {
				w.evict(g, scope) // It may have learnt of runs since its last ask.
			}
		}
		return now.After(g.expiry())
	})
}

// drop removes a clock whose history a successor would not need.
func (w *Workflow) drop(g *gateState, scope string) {
	if w.started(g, g.Clocks[scope]) {
		w.Starts.Blind = true
	}
	firstAsked := g.Clocks[scope].FirstAsked
	w.DroppedSince = min(cmp.Or(w.DroppedSince, firstAsked), firstAsked)
	delete(g.Clocks, scope)
}

// evict removes a clock, so that a successor reads again the runs that it had.
func (w *Workflow) evict(g *gateState, scope string) {
	for _, o := range g.Clocks[scope].Outcomes {
		if i, found := g.findNote(o.Run); found {
			g.Runs[i].Untaken.add(scope)
		}
	}
	w.drop(g, scope)
}

// Forget removes the clocks that match, and returns how many there were. The override goes with the last of them.
func (w *Workflow) Forget(matches func(ClockID) bool) (forgotten int) {
	w.Gates = slices.DeleteFunc(w.Gates, func(g *gateState) bool {
		for scope := range g.Clocks {
			if matches(g.clockID(scope)) {
				w.evict(g, scope)
				forgotten++
			}
		}
		return len(g.Clocks) == 0
	})
	if !w.Gated() {
		w.Override = nil
	}
	return forgotten
}
