package core

import (
	"slices"
	"time"

	"duegate/core/internal/list"
	"duegate/core/internal/times"
)

// cronDelay is how late GitHub may fire a tick before its absence means anything.
const cronDelay = 12 * time.Hour

// Outlook says when a person should expect the work, which is later than it falls due: a daily job that ran at 06:00
// is due from 18:00, and expected at 06:00. At most one of its times is set, and neither if nothing is going to ask.
type Outlook struct {
	// ExpectedAt is the first tick that should be told to run. If it has passed, the next tick to come should be.
	ExpectedAt time.Time
	// Leeway is how much later than that an uneven cron may bring the tick.
	Leeway time.Duration
	// LateSince is when the work fell due, if it should have run by now.
	LateSince time.Time
}

func (k checkup) outlook(health Health, pause *Pause) Outlook {
	since := k.clock.dueSince(k.dueAt)
	switch {
	case health == HealthOverdue:
		return Outlook{LateSince: k.unofferedSince()}
	case health == HealthRetired, health == HealthSilent && since.After(k.now):
		return Outlook{}
	case health == HealthSilent, health == HealthDeclined, pause == nil && k.missedItsTurn(health, since):
		return Outlook{LateSince: since}
	}
	since = times.Latest(since, k.dueAfterAwaitedRun())
	if pause != nil {
		since = times.Latest(since, pause.Until)
	}
	if s := k.workflow.Starts; k.started() && s.Stopped() {
		return Outlook{}
	} else if k.started() {
		return Outlook{ExpectedAt: s.TimeFrom(times.Latest(since, s.Next))}
	}
	c := k.clock
	if c.LastScheduled == 0 || c.Policy.Tick <= 0 {
		return Outlook{ExpectedAt: since}
	}
	// Ticks are taken to go on from the last scheduled ask.
	ticks := max((since.Sub(c.LastScheduled.time())+c.Policy.Tick-1)/c.Policy.Tick, 1)
	expected := Outlook{ExpectedAt: c.LastScheduled.time().Add(ticks * c.Policy.Tick), Leeway: max(c.Policy.LongestGap-c.Policy.Tick, 0)}
	if k.now.After(expected.ExpectedAt.Add(expected.Leeway + cronDelay)) {
		return Outlook{LateSince: since}
	}
	return expected
}

// missedItsTurn tells whether a tick has come since the work fell due, and was refused for want of room or granted in vain.
func (k checkup) missedItsTurn(health Health, dueSince time.Time) bool {
	if k.clock.LastAsked.time().Before(dueSince) {
		return false
	}
	if slices.Contains([]Code{PoolSpent, Deferred, Contended}, k.clock.cause().Code) {
		return true
	}
	return slices.ContainsFunc(list.Newest(k.clock.countedGrants(), 1), func(g grant) bool {
		// A job whose own condition skips it now and then is not late, until its health says so.
		return g.judged() && !g.Spent && g.when() > k.last.At && (!g.Skipped || health == HealthMiswired)
	})
}

// dueAfterAwaitedRun takes a granted run that has not reported yet to be doing the work. It is zero if there is none.
func (k checkup) dueAfterAwaitedRun() time.Time {
	for _, g := range list.Newest(k.clock.countedGrants(), 1) {
		if !g.judged() && g.when() > k.last.At && (g.ForRequest || !k.requested) {
			policy := k.workflow.OverrideAt(k.now).applyTo(k.clock.Policy)
			return policy.dueAfter(g.when().time(), policy.Interval)
		}
	}
	return time.Time{}
}
