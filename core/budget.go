package core

import (
	"fmt"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/internal/times"
	"duegate/core/money"
	"duegate/core/start"
)

// outlay is what the candidates that one ask has chosen so far take from its pool.
type outlay struct {
	runs    int
	dollars money.Amount
}

func (o *outlay) add(reservation money.Amount) { o.runs, o.dollars = o.runs+1, o.dollars+reservation }

func (q *Inquiry) reservation(e *entry) money.Amount { return q.ask.Cost + e.clock.LastRunner.Dollars }

// affords tells whether the pool has room for one more candidate. A budget that is used up has none, even for work that
// is not known to cost anything.
func (q *Inquiry) affords(e *entry) bool {
	switch {
	case q.poolContended || q.poolShut:
		return false
	case q.pool.Budget == 0:
		return q.pool.Used+q.outlay.runs < q.pool.Limit
	}
	return q.budgetLeft() > 0 && q.reservation(e) <= q.budgetLeft()
}

func (q *Inquiry) budgetLeft() money.Amount {
	return max(q.pool.Budget-q.pool.Dollars-q.outlay.dollars, 0)
}

func (q *Inquiry) poolRefusal(e *entry) string {
	if q.poolShut {
		return fmt.Sprintf("Due, but the pool %q is strict, and could not be charged.", q.ask.Pool)
	}
	window := "in " + Span(q.pool.Window)
	if q.pool.Monthly {
		window = "a month"
	}
	if q.pool.Budget == 0 {
		return fmt.Sprintf("Due, but the pool %q (%d %s) has no run left until %s.", q.ask.Pool, q.pool.Limit, window, Moment(q.pool.Ends))
	}
	return fmt.Sprintf("Due, but the pool %q (%s %s) has %s left until it refills at %s, and this run would reserve %s.",
		q.ask.Pool, q.pool.Budget, window, q.budgetLeft(), Moment(q.pool.Ends), q.reservation(e))
}

// poolWarnings are for refusals that waiting will not end.
func (q *Inquiry) poolWarnings(e *entry) []string {
	switch {
	case e.code != PoolSpent:
	case q.poolShut:
		return []string{fmt.Sprintf("The pool %q is strict, so work that is due waits until duegate's store can charge it.", q.ask.Pool)}
	case q.pool.Budget > 0 && q.reservation(e) > q.pool.Budget:
		return []string{fmt.Sprintf("A run would reserve %s, its cost and its last runner cost, which is more than all of the pool %q. "+
			"It will not be granted until the budget is raised, the cost is lowered, or a forced run proves cheaper.", q.reservation(e), q.ask.Pool)}
	}
	return nil
}

func (q *Inquiry) terms() money.Terms {
	if q.ask.PoolRules.Budget == 0 {
		return money.Terms{Estimate: q.ask.Cost}
	}
	return money.Terms{Estimate: q.ask.Cost, Pool: q.ask.Pool}
}

// enterAsk writes the tick and its new grants in the journal, before the workflow notes them.
func (q *Inquiry) enterAsk() {
	q.countTick()
	if q.terms() == (money.Terms{}) {
		return
	}
	entry := money.Entry{
		Attempt: money.Attempt{Run: q.ask.RunID, Number: q.ask.RunAttempt},
		Began:   q.now.Unix(), Gated: true, ReservedUntil: q.now.Add(money.LongestReservation).Unix(),
	}
	gate := q.gate.digest()
	for _, e := range q.selected {
		if !e.hasGrant {
			entry.Claims = append(entry.Claims, money.Claim{Gate: gate, Scope: money.DigestOf(e.Scope), Terms: q.terms(), Runner: e.clock.LastRunner.Dollars})
		}
	}
	if len(entry.Claims) > 0 {
		q.workflow.Journal.Add(entry)
	}
}

// countTick counts a run once, however many gates it asks and however often.
func (q *Inquiry) countTick() {
	var before given
	for _, g := range q.workflow.Gates {
		before = max(before, g.note(q.ask.RunID).Given)
	}
	tick := money.Tally{Batch: -q.ask.RunID, First: q.now.Unix(), Last: q.now.Unix()}
	if before == neverAsked {
		tick.Batch, tick.Ticks, tick.Dollars = q.ask.RunID, 1, q.workflow.tariff.Job([]string{money.SlimLabel}, time.Minute).Dollars
	}
	if before < grantedScopes && len(q.selected) > 0 {
		tick.Granted = 1
	}
	// A push or a dispatch knows nothing of the workflow's cron.
	if q.ask.scheduled() || q.workflow.LastScheduled == 0 {
		tick.Tick, tick.LongestGap = int64(q.ask.Policy.Tick.Seconds()), int64(max(q.ask.Policy.LongestGap, q.ask.Policy.Tick).Seconds())
	}
	// Starts leave out the ticks that would be refused, so the gate has been at work between the asks too.
	if last := q.workflow.LastScheduled.time(); q.workflow.Starts.Kept() && q.ask.scheduled() {
		tick.Quiet = int64(start.LongestQuiet.Seconds())
		if q.now.Sub(last) <= start.LongestQuiet+Day {
			tick.First = min(tick.First, times.Latest(last, money.MonthOf(q.now).Start()).Unix())
		}
	}
	if tick.Ticks+tick.Granted > 0 {
		q.workflow.Journal.Count(tick)
	}
}

// reservedEarlier tells whether an earlier attempt of the asking run still reserves money, which could refuse this one.
func (q *Inquiry) reservedEarlier() bool {
	return q.ask.PoolRules.Budget > 0 && slices.ContainsFunc(q.workflow.Journal.Entries, func(e money.Entry) bool {
		return e.Attempt.Run == q.ask.RunID && e.Attempt.Number < q.ask.RunAttempt && e.ReservedUntil != 0
	})
}

// enterEarlierAttempts enters the costs of the asking run's earlier attempts, from their jobs.
func (q *Inquiry) enterEarlierAttempts(jobs []evidence.Job) {
	run := evidence.Run{ID: q.ask.RunID, Attempt: q.ask.RunAttempt, Branch: q.ask.Branch, CreatedAt: q.look.runs[q.ask.RunID].CreatedAt}
	o := q.workflow.Observe(run, jobs)
	for _, g := range q.workflow.Gates {
		if matching, _ := o.jobsOf(g.Gate); g.MayCount(run) {
			q.workflow.examination(g, o, matching, q.now).enterCosts()
		}
	}
}

// releaseDeleted ends the reservations of the runs that the look found gone.
func (q *Inquiry) releaseDeleted() {
	q.workflow.Journal.Release(func(a money.Attempt) bool { return slices.Contains(q.look.deleted, a.Run) })
}

// drawsOnPool tells whether the jobs of a granted run that nobody has examined could change what a pool has left.
func (g grant) drawsOnPool(now time.Time) bool { return g.Charge.Ends.After(now) || g.Terms.Pool != "" }
