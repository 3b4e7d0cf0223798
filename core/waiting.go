package core

import (
	"fmt"
	"time"

	"duegate/core/money"
)

// poolPlace is where a clock stood in its pool's line, from 1, and what it needed of a budget.
type poolPlace struct {
	Place int          `cbor:"1,keyasint,omitzero"`
	Needs money.Amount `cbor:"2,keyasint,omitzero"`
}

func (w *Workflow) waiterID(g *gateState, scope string) money.WaiterID {
	return money.WaiterID{RepositoryID: w.RepositoryID, Workflow: w.File, Gate: g.digest(), Scope: scope}
}

// admit takes a grant from the inquiry's copy of the pool, so that the next candidate sees what is left.
func (q *Inquiry) admit(e *entry) {
	id := q.workflow.waiterID(q.gate, e.Scope)
	if e.clock.Turn = (time.Time{}); q.pool.PlaceOf(id) > 0 {
		e.clock.Turn = q.pool.Waiting[q.pool.PlaceOf(id)-1].Turn
	}
	q.workflow.admitTo(q.pool, Admission{Pool: q.ask.Pool, Job: money.Waiter{WaiterID: id}, Granted: true})
	if q.journalRoom--; q.pool.Budget > 0 {
		q.pool.Dollars += q.reservation(e)
	} else {
		q.pool.Used++
	}
}

func (w *Workflow) admitTo(pool *money.PoolUse, admission Admission) {
	*pool, w.pending.Admissions = admission.ApplyTo(*pool), append(w.pending.Admissions, admission)
}

func (q *Inquiry) queue(e *entry) {
	if q.pool != nil && !q.journalFull() {
		job := q.workflow.waiter(q.gate, e.Scope, q.ask.Policy, q.now)
		job.Repository, job.Needs = q.ask.Repository, q.reservation(e)
		e.waits = q.workflow.join(q.pool, q.ask.Pool, e.clock, job)
	}
}

// join gives a refused clock a place. If it has one, and needs the same, the pool is not written.
func (w *Workflow) join(pool *money.PoolUse, name string, c *clock, job money.Waiter) poolPlace {
	if place := pool.PlaceOf(job.WaiterID); place == 0 || pool.Waiting[place-1].Needs != job.Needs {
		w.admitTo(pool, Admission{Pool: name, Job: job})
	}
	c.Turn = time.Time{}
	return poolPlace{pool.PlaceOf(job.WaiterID), job.Needs}
}

// waiter dates the wait from now; or, for a job that a refill served and that has just fallen due again, by its turn.
func (w *Workflow) waiter(g *gateState, scope string, p Policy, now time.Time) money.Waiter {
	since := g.Clocks[scope].Turn.Add(max(p.Interval, p.Tick))
	if since.After(now) || !now.Before(p.placeKeptUntil(since)) {
		since = now
	}
	return money.Waiter{
		WaiterID: w.waiterID(g, scope), Repository: w.Repository, Job: fmt.Sprintf("%.40s", g.JobPattern()),
		Since: since.UTC(), SureUntil: p.placeKeptUntil(now).UTC().Truncate(time.Second),
	}
}

// placeKeptUntil allows for two ticks, and for the second to be a little late.
func (p Policy) placeKeptUntil(refused time.Time) time.Time {
	gap := max(p.Tick, p.LongestGap)
	return refused.Add(2*gap + gap/24)
}

// WaitsUntil is how long one of the workflow's jobs keeps its place in a pool's line. It is zero if it no longer waits.
func (w *Workflow) WaitsUntil(pool string, id money.WaiterID) time.Time {
	for _, g := range w.Gates {
		if c := g.Clocks[id.Scope]; c != nil && g.digest() == id.Gate && c.Pool == pool && c.lastRefusedRoom() != 0 {
			return c.Policy.placeKeptUntil(c.lastRefusedRoom().time())
		}
	}
	return time.Time{}
}

// lastRefusedRoom is when its tick or its start was last held back for want of room, or zero if it has had another answer since.
func (c *clock) lastRefusedRoom() stamp {
	switch cause := c.cause(); {
	case c.Starved > cause.At:
		return c.Starved
	case cause.Code == PoolSpent, cause.Code == Contended, cause.Code == Deferred:
		return cause.At
	}
	return 0
}

// placeAt is zero once the clock has lost its place by not asking.
func (c *clock) placeAt(now time.Time) poolPlace {
	if now.Before(c.Policy.placeKeptUntil(c.lastRefusedRoom().time())) {
		return c.Waits
	}
	return poolPlace{}
}

// poolNotes are what a status says of a clock's pool, whatever its health.
func (c *clock) poolNotes(now time.Time) (notes []string) {
	if waits := c.placeAt(now); waits.Place > 0 && waits.Needs > 0 {
		notes = append(notes, fmt.Sprintf("It waits for %s of the pool %q, and was number %d in the line.", waits.Needs, c.Pool, waits.Place))
	} else if waits.Place > 0 {
		notes = append(notes, fmt.Sprintf("It waits for the pool %q, and was number %d in the line.", c.Pool, waits.Place))
	}
	if last := c.LastOutside; last.Run != 0 && last.Run == c.LastRunner.Run && last.Dollars == 0 && c.Terms.Estimate > 0 {
		notes = append(notes, fmt.Sprintf("Run %d did the work and reported $0, which replaced its `cost` of %s: check the figure that it reports.", last.Run, c.Terms.Estimate))
	}
	return notes
}
