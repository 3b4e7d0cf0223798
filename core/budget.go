package core

import (
	"fmt"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

// reservation is what a grant sets aside of a budget: its cost, or what the last run reported if that was more, and the last
// run's runners. A job of which nothing is known is not free, so it takes a tenth.
func (c *clock) reservation(cost, budget money.Amount) money.Amount {
	if c.costUnknown(cost) {
		return max(budget/10, c.LastRunner.Dollars)
	}
	return max(cost, c.lastOutside()) + c.LastRunner.Dollars
}

func (c *clock) costUnknown(cost money.Amount) bool {
	return cost == 0 && c.lastOutside() == 0 && (c.LastRunner.At == 0 || c.LastRunner.Unpriced != "")
}

// lastOutside is zero once a later run has ended with no report.
func (c *clock) lastOutside() money.Amount {
	if c.LastOutside.Run < c.LastRunner.Run {
		return 0
	}
	return c.LastOutside.Dollars
}

func (q *Inquiry) reservation(e *entry) money.Amount {
	if q.ask.PoolRules.Budget == 0 {
		return 0
	}
	return e.clock.reservation(q.ask.Cost, q.ask.PoolRules.Budget)
}

func (q *Inquiry) journalFull() bool { return q.ask.PoolRules.Budget > 0 && q.journalRoom <= 0 }

// affords tells whether the pool has room for one more candidate, beside what is set aside for those who wait.
func (q *Inquiry) affords(e *entry) bool {
	return !q.poolContended && !q.poolShut && !q.journalFull() && q.pool.Admits(q.workflow.waiterID(q.gate, e.Scope), q.reservation(e))
}

func (q *Inquiry) poolRefusal(e *entry) string {
	switch {
	case q.poolShut:
		return fmt.Sprintf("Due, but the pool %q could not be charged, and lets nothing run uncharged.", q.ask.Pool)
	case q.journalFull():
		return fmt.Sprintf("Due, but this workflow has too many reservations open in the pool %q. It waits for some of those runs to end.", q.ask.Pool)
	}
	pool, window := q.pool, "in "+Span(q.pool.Window)
	if pool.Monthly {
		window = "a month"
	}
	text := fmt.Sprintf("Due, but the pool %q (%d %s) has no run left until %s", q.ask.Pool, pool.Limit, window, Moment(pool.Ends))
	if pool.Budget > 0 {
		text = fmt.Sprintf("Due, but the pool %q (%s %s) has %s left until it refills at %s, and this run would reserve %s",
			q.ask.Pool, pool.Budget, window, max(pool.Budget-pool.Dollars, 0), Moment(pool.Ends), q.reservation(e))
	}
	if ahead := len(pool.SetAside(q.workflow.waiterID(q.gate, e.Scope))); ahead > 0 {
		text += fmt.Sprintf("; room is set aside for %d that waited longer", ahead)
	}
	if e.waits.Place > 0 {
		text += fmt.Sprintf(". It is number %d in the line", e.waits.Place)
	}
	return text + "."
}

// poolWarnings are for what waiting will not mend.
func (q *Inquiry) poolWarnings(e *entry) (warnings []string) {
	name, budget, c := q.ask.Pool, q.ask.PoolRules.Budget, e.clock
	switch {
	case e.code == PoolSpent && q.poolShut:
		warnings = append(warnings, fmt.Sprintf("Work that is due waits until duegate's store can charge the pool %q, which is strict. "+
			"Its operator can make it :lenient.", name))
	case e.code == PoolSpent && budget > 0 && q.reservation(e) > budget:
		warnings = append(warnings, fmt.Sprintf("A run would reserve %s, by its cost and its last run, which is more than all of the pool %q. "+
			"It will not be granted until the budget is raised, the cost is lowered, or a forced tick proves cheaper.", q.reservation(e), name))
	case budget > 0 && c.costUnknown(q.ask.Cost) && (e.code.runs() || e.code == PoolSpent):
		warnings = append(warnings, fmt.Sprintf("Nothing says what this job costs, so a run reserves a tenth of the pool %q, %s: give a `cost`.", name, budget/10))
	}
	if labels := c.LastRunner.Unpriced; budget > 0 && labels != "" && !q.workflow.tariff.Knows(labels) {
		warnings = append(warnings, fmt.Sprintf("The runner %q has no price, so the pool %q cannot count its minutes: price it in DUEGATE_PRICES.", labels, name))
	}
	return warnings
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
			entry.Claims = append(entry.Claims, money.Claim{Gate: gate, Scope: money.DigestOf(e.Scope), Terms: q.terms(), Margin: max(q.reservation(e)-q.ask.Cost, 0)})
		}
	}
	if len(entry.Claims) > 0 {
		q.workflow.Journal.Add(entry)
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
