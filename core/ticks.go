package core

import (
	"cmp"
	"slices"
	"time"

	"duegate/core/money"
	"duegate/core/start"
)

// coveredTick is a tick's share of the time in the books. A later ask of the same run may change what became of it.
type coveredTick struct {
	Run   int64       `cbor:"1,keyasint,omitzero"`
	At    stamp       `cbor:"2,keyasint,omitzero"`
	Fate  tickFate    `cbor:"3,keyasint,omitzero"`
	Cover money.Cover `cbor:"4,keyasint,omitzero"`
	// Baseline is the ask's, in seconds, for the starts that are left out after it.
	Baseline int64 `cbor:"5,keyasint,omitzero"`
	// First is true if no tick came before it.
	First bool `cbor:"6,keyasint,omitzero"`
}

// timeOfFirst is what a tick stands for that has none before it. If it ran, the baseline's cron would have made that run too.
func (t coveredTick) timeOfFirst(fate tickFate, p Policy) time.Duration {
	if fate != tickGranted {
		return p.Tick
	}
	return max(p.Tick, cmp.Or(time.Duration(t.Baseline)*time.Second, Day))
}

// tickFate is what became of a tick. Of the fates of its several clocks, the one later in this list is the tick's.
type tickFate uint8

const (
	// tickSkipped: nothing was due. It is the only fate that saves money.
	tickSkipped tickFate = iota
	// tickYielded: another run was doing the work.
	tickYielded
	tickWithheld
	tickGranted
)

func fateOf(code Code) tickFate {
	switch {
	case code.runs():
		return tickGranted
	case code == NotDue, code == Idle, code == BackingOff:
		return tickSkipped
	case code == InFlight:
		return tickYielded
	}
	return tickWithheld
}

func (f tickFate) cover(seconds int64) money.Cover {
	switch f {
	case tickSkipped:
		return money.Cover{Seconds: seconds, Skipped: seconds, Skips: 1}
	case tickWithheld:
		return money.Cover{Seconds: seconds, Withheld: seconds, Holds: 1}
	case tickGranted:
		return money.Cover{Seconds: seconds, Grants: 1}
	}
	return money.Cover{Seconds: seconds}
}

// countTick counts a run once, however many gates it asks and however often.
func (q *Inquiry) countTick() {
	w, p := q.workflow, q.ask.Policy
	var before given
	for _, g := range w.Gates {
		before = max(before, g.note(q.ask.RunID).Given)
	}
	tick := money.Tally{Batch: -q.ask.RunID, First: q.now.Unix(), Last: q.now.Unix(), Covers: true}
	if before == neverAsked {
		tick.Batch, tick.Ticks, tick.Dollars = q.ask.RunID, 1, w.tariff.Job([]string{money.SlimLabel}, time.Minute).Dollars
	}
	if before < grantedScopes && len(q.selected) > 0 {
		tick.Granted = 1
	}
	// A push or a dispatch knows nothing of the workflow's cron.
	if q.ask.scheduled() || w.LastScheduled == 0 {
		tick.Tick, tick.LongestGap, tick.Baseline = int64(p.Tick.Seconds()), int64(max(p.LongestGap, p.Tick).Seconds()), int64(q.ask.Baseline.Seconds())
	}
	if q.ask.Pool != "" {
		tick.Pools = []string{q.ask.Pool}
	}
	if q.ask.scheduled() && q.ask.RunAttempt == 1 {
		w.LastTick.Baseline = tick.Baseline
		tick.Cover = q.coverTime(before == neverAsked)
		for _, e := range q.entries {
			tick.Typical += e.clock.typicalCost(q.ask.Cost)
		}
		if candidates := len(q.entries); candidates > q.ask.Limit { // A run of a select pays for no more than its limit.
			tick.Typical = tick.Typical / money.Amount(candidates) * money.Amount(q.ask.Limit)
		}
	}
	if tick.Ticks+tick.Granted > 0 || tick.Cover != (money.Cover{}) {
		w.Journal.Count(tick)
	}
}

// typicalCost prices the time of a month in which the job did not run.
func (c *clock) typicalCost(cost money.Amount) money.Amount {
	return cmp.Or(c.lastOutside(), cost) + c.LastRunner.Dollars
}

func (q *Inquiry) coverTime(firstAsk bool) money.Cover {
	fate, dueAt := tickSkipped, q.now
	for _, e := range q.entries {
		if fate = max(fate, fateOf(e.code)); e.cadence.dueAt.Before(dueAt) {
			dueAt = e.cadence.dueAt
		}
	}
	last := &q.workflow.LastTick
	switch before := last.Cover; {
	case firstAsk:
		return q.workflow.cover(q.ask.RunID, fate, q.ask.Policy, dueAt, q.now)
	case last.Run == q.ask.RunID && fate > last.Fate && money.MonthOf(last.At.time()) == money.MonthOf(q.now):
		seconds := before.Seconds
		if last.First {
			seconds = int64(last.timeOfFirst(fate, q.ask.Policy).Seconds())
		}
		last.Fate, last.Cover = fate, fate.cover(seconds)
		return last.Cover.Minus(before)
	}
	return money.Cover{}
}

// cover accounts for the time since the last tick. A cron that was silent for longer than two gaps saved nothing by that.
// But where duegate starts the workflow, the times that it left out before the work fell due were skipped.
func (w *Workflow) cover(run int64, fate tickFate, p Policy, dueAt, now time.Time) (cover money.Cover) {
	gap, previous := max(p.Tick, p.LongestGap), cmp.Or(w.LastTick.At, w.LastScheduled).time()
	own := min(max(now.Sub(previous), 0), 2*gap)
	switch {
	case previous.IsZero():
		own = w.LastTick.timeOfFirst(fate, p)
	case w.Starts.Kept() && gap > 0:
		own = min(own, gap)
		leftOut := max(min(now.Sub(previous)-own, dueAt.Sub(previous), start.LongestQuiet+gap), 0)
		cover = money.Cover{Seconds: int64(leftOut.Seconds()), Skipped: int64(leftOut.Seconds()), Skips: int64(leftOut.Round(gap) / gap)}
	}
	w.LastTick = coveredTick{run, stampOf(now), fate, fate.cover(int64(own.Seconds())), w.LastTick.Baseline, previous.IsZero()}
	return cover.Plus(w.LastTick.Cover)
}

// countWithheldStart stands in for the tick of a start that was left out, though its work was due.
func (w *Workflow) countWithheldStart(due []dueStart, now time.Time) {
	if len(due) == 0 {
		return
	}
	first := slices.MinFunc(due, func(a, b dueStart) int { return a.dueAt.Compare(b.dueAt) })
	tally := money.Tally{Batch: -now.Unix(), First: now.Unix(), Last: now.Unix(), Covers: true, Tick: int64(first.policy.Tick.Seconds())}
	for _, d := range due {
		tally.Typical += d.typicalCost(d.Terms.Estimate)
	}
	tally.Baseline, tally.Cover = w.LastTick.Baseline, w.cover(0, tickWithheld, first.policy, first.dueAt, now)
	w.Journal.Count(tally)
}
