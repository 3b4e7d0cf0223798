package core

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"
)

// Bounds limit what a workflow's record holds. A zero field is the product's own bound; tests give smaller ones.
type Bounds struct {
	// Gates bounds a workflow's gates, and Notes the runs that each of them remembers.
	Gates, Notes int
	// Past TidyBytes, before compression, the clocks of candidates that are gone are dropped.
	TidyBytes int
	// RecordBytes bounds the record as it is stored.
	RecordBytes int
}

func (b Bounds) orProducts() Bounds {
	// A record leaves room for keys and attributes in DynamoDB's item of 400 KB.
	return Bounds{cmp.Or(b.Gates, 256), cmp.Or(b.Notes, 5000), cmp.Or(b.TidyBytes, 64<<10), cmp.Or(b.RecordBytes, 380_000)}
}

const (
	// mostClocks is a select's largest request.
	mostClocks = 1000
	// Past roomyFields, histories are cut short even if they would fit: every ask pays to write them.
	roomyFields = 2 << 20
)

// ErrTooLarge says that a workflow's record would not fit its bound even with no clocks.
var ErrTooLarge = errors.New("the workflow's state is too large to store")

// Encode trims the workflow to the product's bounds and returns it as a record.
func (w *Workflow) Encode(now time.Time) ([]byte, error) {
	record, _, err := w.EncodeWithin(Bounds{}, now)
	return record, err
}

// EncodeWithin trims the workflow to the bounds and returns it as a record, with how many clocks went for lack of room.
func (w *Workflow) EncodeWithin(bounds Bounds, now time.Time) (record []byte, evicted int, err error) {
	bounds = bounds.orProducts()
	for len(w.Gates) > bounds.Gates {
		evicted += w.evictGate(now)
	}
	w.trim(fullDepth(bounds.Notes), now)
	fields, err := encoding.Marshal(w)
	if err == nil && len(fields) > bounds.TidyBytes && w.tidy(now) {
		fields, err = encoding.Marshal(w)
	}
	for lean := false; err == nil; lean = true {
		if len(fields) <= roomyFields || lean && len(fields) <= largestFields {
			if record, err = pack(fields); err != nil || len(record) <= bounds.RecordBytes {
				return record, evicted, err
			}
		}
		if lean {
			shed := w.shed(now)
			if evicted += shed; shed == 0 {
				return nil, evicted, ErrTooLarge
			}
		}
		w.trim(leanDepth(bounds.Notes), now)
		fields, err = encoding.Marshal(w)
	}
	return nil, evicted, err
}

// evictGate takes the least recently asked, sparing the one that was asked last, and scheduled ones while it can.
func (w *Workflow) evictGate(now time.Time) (clocks int) {
	victim := len(w.Gates) - 1
	for i := victim; i > 0; i-- {
		if !w.Gates[i].anyClock(func(c *clock) bool { return c.LastScheduled != 0 }) {
			victim = i
			break
		}
	}
	g := w.Gates[victim]
	for scope, c := range g.Clocks {
		w.noteCrowding(c, now)
		w.drop(g, scope)
		clocks++
	}
	w.Gates = slices.Delete(w.Gates, victim, victim+1)
	return clocks
}

// noteCrowding is for a clock that goes for lack of room. That is a fault only if a cron still asks about it.
func (w *Workflow) noteCrowding(c *clock, now time.Time) {
	if c.LastScheduled != 0 && !now.After(c.Policy.silentAfter(c.LastScheduled.time())) {
		w.CrowdedUntil = max(w.CrowdedUntil, stampOf(c.Policy.silentAfter(now)))
	}
}

func (w *Workflow) largestGate() *gateState {
	return slices.MaxFunc(w.Gates, func(a, b *gateState) int {
		return cmp.Or(cmp.Compare(len(a.Clocks), len(b.Clocks)), cmp.Compare(a.digest(), b.digest()))
	})
}

// tidy drops the clocks that are due anyway and that no recent tick asked about, so that the record follows the live
// candidates and not all that ever were.
func (w *Workflow) tidy(now time.Time) (changed bool) {
	for _, g := range w.Gates {
		for scope, c := range g.Clocks {
			askedBy := func(run int64) bool { return g.askedAbout(c, run) }
			passedOver := c.LastScheduled == 0 || len(w.Ticks) == keptTicks
			if passedOver && !slices.ContainsFunc(w.Ticks, askedBy) && !askedBy(w.LastRun) && w.dueAnyway(c, now) {
				w.drop(g, scope)
				changed = true
			}
		}
	}
	w.dropEmptyGates()
	return changed
}

func (g *gateState) askedAbout(c *clock, run int64) bool {
	return c.askedBy(run) && g.note(run).asked()
}

// dueAnyway tells whether the clock holds nothing back, so that a new one would give the same answer.
func (w *Workflow) dueAnyway(c *clock, now time.Time) bool {
	at, brake := w.storedCadence(c, now)
	awaited := func(g grant) bool {
		mayProveSkip := g.counts() && g.State == ended && g.when() > at.last.At && now.Sub(g.when().time()) < c.reach()
		return mayProveSkip || g.live(true, c.reach(), now)
	}
	return at.skip == "" && !at.requested && !now.Before(brake.until) && !slices.ContainsFunc(c.Grants, awaited)
}

// dropEmptyGates spares the gate that was asked last, which a select with no candidates leaves empty.
func (w *Workflow) dropEmptyGates() {
	if len(w.Gates) > 0 {
		asking := w.Gates[0]
		w.Gates = slices.DeleteFunc(w.Gates, func(g *gateState) bool { return g != asking && len(g.Clocks) == 0 })
	}
}

// shed evicts up to a tenth of the clocks, those of the lowest rank first, and returns how many.
func (w *Workflow) shed(now time.Time) int {
	type place struct {
		gate  *gateState
		scope string
		rank  int
	}
	var places []place
	for _, g := range w.Gates {
		for _, scope := range slices.Sorted(maps.Keys(g.Clocks)) {
			places = append(places, place{g, scope, w.keepRank(g, g.Clocks[scope], now)})
		}
	}
	slices.SortStableFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.gate.Clocks[a.scope].LastAsked, b.gate.Clocks[b.scope].LastAsked))
	})
	count := (len(places) + 9) / 10
	if beyond := len(places) - mostClocks; beyond > 0 {
		count = min(count, beyond)
	}
	for _, p := range places[:count] {
		w.noteCrowding(p.gate.Clocks[p.scope], now)
		w.evict(p.gate, p.scope)
	}
	w.dropEmptyGates()
	return count
}

// keepRank ranks a clock by whether the last run asked about it, then whether it is scheduled, then whether it holds work back.
func (w *Workflow) keepRank(g *gateState, c *clock, now time.Time) (keepRank int) {
	for _, merit := range []bool{g.askedAbout(c, w.LastRun), c.LastScheduled != 0, !w.dueAnyway(c, now)} {
		if keepRank *= 2; merit {
			keepRank++
		}
	}
	return keepRank
}
