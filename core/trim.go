package core

import (
	"slices"
	"time"

	"duegate/core/internal/list"
)

// depth is how much of its past a gate keeps.
type depth struct {
	// history is the grants and the outcomes of a clock, and awaited the older grants that may still be live.
	history, awaited int
	// youngSpans is the most that are added to spans, one for each run that may still be going.
	spans, youngSpans int
	stretches, notes  int
}

const (
	keptHistory = 20
	// pageOfNotes covers the first page of a listing, which a look always considers whole.
	pageOfNotes = 128
)

func fullDepth(notes int) depth {
	return depth{history: keptHistory, awaited: 80, spans: 8, youngSpans: 80, stretches: 12, notes: notes}
}
func leanDepth(notes int) depth {
	return depth{history: 2, awaited: 8, spans: 2, stretches: 1, notes: max(notes/10, 1)}
}

func (w *Workflow) trim(d depth, now time.Time) {
	for _, g := range w.Gates {
		reach := time.Duration(0)
		young := len(list.Only(g.Runs, func(n runNote) bool { return now.Sub(n.At.time()) < longestJob }))
		for _, c := range g.Clocks {
			c.forgetGaps(d.spans + min(young, d.youngSpans))
			c.trim(d, now)
			reach = max(reach, c.reach())
		}
		g.trimNotes(stampOf(now.Add(-reach-Day)), d.notes)
	}
}

func (c *clock) trim(d depth, now time.Time) {
	c.Answers = list.Newest(c.Answers, d.stretches)
	if !c.requestOpen(c.Policy) {
		c.Requested = 0 // The grant that shows it done will not be kept for ever.
	}
	c.trimGrants(d, now)
	if len(c.Outcomes) > d.history {
		t := c.track(c.Policy, 0)
		pinned := c.pinned(slices.Concat(list.Newest(c.Outcomes, d.history), list.Newest(list.Only(c.Outcomes, t.counts), d.history)))
		c.Outcomes = list.Only(c.Outcomes, func(o outcome) bool { return slices.ContainsFunc(pinned, o.sameAttempt) })
	}
}

// trimGrants keeps the newest of those that count apart, so that a busy day of other work does not push them out.
func (c *clock) trimGrants(d depth, now time.Time) {
	old := len(c.Grants) - d.history
	if old <= 0 {
		return
	}
	counted := list.Newest(c.countedGrants(), d.history)
	awaited := list.Newest(list.Only(c.Grants[:old], func(g grant) bool { return g.live(true, c.reach(), now) }), d.awaited)
	kept := list.Only(c.Grants[:old], func(g grant) bool { return slices.Contains(counted, g) || slices.Contains(awaited, g) })
	for _, g := range c.Grants[:old] {
		c.forgetGrant(g.Run)
	}
	c.Grants = append(kept, c.Grants[old:]...)
}

// pinned has the outcomes that any number of later ones must not push out. A release is judged by the newest red of any event.
func (c *clock) pinned(kept []outcome) []outcome {
	t := c.track(c.Policy, 0)
	pinned := append([]outcome{t.newest(outcome.failed), t.mend(), c.track(Policy{}, 0).newest(outcome.failed)}, kept...)
	for _, kind := range []func(outcome) bool{outcome.anchors, outcome.succeeded, outcome.isResult, paidVerdict, scheduledWork} {
		// The second stands in when the first is of the asking run.
		first := t.newest(kind)
		pinned = append(pinned, first, c.track(c.Policy, first.Run).newest(kind))
	}
	pinned = append(pinned, c.track(c.Policy, t.result().Run).mend()) // A re-run of the run that confirmed a mend needs it again.
	results := slices.Collect(t.all(outcome.isResult))
	pinned = append(pinned, results[:min(len(results), 2)]...) // Two show whether a recovery has lasted.
	if c.Policy.Retry != nil {
		pinned = append(pinned, t.retried(*c.Policy.Retry).failures...)
	}
	if c.Policy.Backoff != nil {
		pinned = append(pinned, t.backedOff(*c.Policy.Backoff).failures...)
	}
	// Without its yardstick, a partial run would pass for a whole one.
	for _, o := range list.Only(pinned, outcome.mayBePartial) {
		pinned = append(pinned, t.yardstick(o))
	}
	return pinned
}

func scheduledWork(o outcome) bool { return o.Scheduled && o.Spent }

// trimNotes forgets the runs that no look will list again, and the oldest of any more than there is room for.
func (g *gateState) trimNotes(since stamp, most int) {
	old := len(g.Runs) - min(pageOfNotes, most)
	if old <= 0 {
		return
	}
	// A forgotten run is taken as refused, so one that was seen half done would never show the rest of its legs.
	needed := map[int64]bool{}
	for _, c := range g.Clocks {
		for _, grant := range c.Grants {
			needed[grant.Run] = true
		}
		for _, o := range c.Outcomes {
			needed[o.Run] = needed[o.Run] || o.Open
		}
	}
	firstPage, overflow := g.Runs[old].ID, list.Newest(g.Runs, most)[0].ID
	g.Runs = slices.DeleteFunc(g.Runs, func(n runNote) bool {
		goes := n.ID < firstPage && (n.At < since || n.ID < overflow) && !needed[n.ID]
		if goes {
			g.Forgotten = g.Forgotten.with(n.ID)
		}
		return goes
	})
}
