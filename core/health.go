package core

import (
	"fmt"
	"slices"
	"time"

	"duegate/core/internal/list"
	"duegate/core/internal/times"
)

// Health is the one word that says whether a clock needs a person.
type Health string

// The healths, in the order in which they are tried.
const (
	HealthPaused   Health = "paused"
	HealthRetired  Health = "retired"
	HealthSilent   Health = "silent"
	HealthMiswired Health = "miswired"
	HealthFailing  Health = "failing"
	HealthDeclined Health = "declined"
	HealthOverdue  Health = "overdue"
	HealthOK       Health = "ok"
)

// Healths lists every health, worst first.
func Healths() []Health {
	return []Health{HealthSilent, HealthMiswired, HealthOverdue, HealthDeclined, HealthFailing, HealthPaused, HealthRetired, HealthOK}
}

// Unhealthy tells whether somebody should look at the clock.
func (h Health) Unhealthy() bool { return h != HealthOK && h != HealthPaused && h != HealthRetired }

// checkup is one clock as its stored policy has it.
type checkup struct {
	cadence
	workflow *Workflow
	siblings []*Workflow
	gate     *gateState
	line     line
	// crowded is true of the one clock that speaks for those which the record had no room for.
	crowded bool
	scope   string
	clock   *clock
	now     time.Time
}

// health returns the first that applies, a pause aside, with advice on what to do.
func (k checkup) health() (Health, Advice) {
	for _, rule := range []struct {
		health Health
		advice func() Advice
	}{
		{HealthMiswired, k.crowding}, {HealthRetired, k.retired}, {HealthMiswired, k.startsFail}, {HealthSilent, k.silent},
		{HealthMiswired, k.miswired}, {HealthFailing, k.failing}, {HealthDeclined, k.declined}, {HealthOverdue, k.overdue},
	} {
		if advice := rule.advice(); advice.Text != "" {
			return rule.health, advice
		}
	}
	return HealthOK, Advice{}
}

// crowding comes first, since the clock that speaks for the dropped ones may itself have been dropped and be behind.
func (k checkup) crowding() Advice {
	if !k.crowded {
		return Advice{}
	}
	return Advice{Text: "This workflow has more clocks than its record holds, so some are dropped, and may run early or wait for ever. " +
		"Use fewer or shorter scopes, or split them among several workflows."}
}

func (k checkup) silent() Advice {
	if k.started() {
		return k.silentSinceStart()
	}
	lastAsk := k.clock.LastScheduled.time()
	if lastAsk.IsZero() || !k.now.After(k.clock.Policy.silentAfter(lastAsk)) {
		return Advice{}
	}
	return k.orForget(fmt.Sprintf("No scheduled tick has asked for %s. Check that the workflow is enabled, has its cron, and reaches "+
		"the service. If it was removed on purpose, run:", Span(k.now.Sub(lastAsk))))
}

func (k checkup) retired() Advice {
	const fate = " This clock expires by itself. To remove it now, run:"
	c := k.clock
	if k.silent().Text == "" {
		return Advice{}
	}
	if k.stillAsksAboutOthers() {
		return k.orForget("Its workflow now asks about other jobs or scopes." + fate)
	}
	for _, sibling := range k.siblings {
		// A gate that was there beside this one is other work with the same names, and must not hide the silence.
		if slices.ContainsFunc(sibling.Gates, func(g *gateState) bool {
			return g.Same(k.gate.Gate) && !g.anyClock(func(other *clock) bool { return other.FirstAsked <= c.LastScheduled })
		}) {
			return k.orForget(fmt.Sprintf("The same job is now gated in %s.", sibling.File) + fate)
		}
	}
	return Advice{}
}

func (k checkup) miswired() Advice {
	const deniedTooOften = 3
	c := k.clock
	// A grant that is still out would otherwise clear the alarm on every tick.
	last := list.Newest(list.Only(c.countedGrants(), grant.judged), 2)
	fruitless := func(g grant) bool {
		return !g.Spent && !g.Failed && (!g.Skipped || !slices.ContainsFunc(c.Outcomes, k.counts)) && g.when() > k.last.At
	}
	switch {
	case c.DeniedLooks >= deniedTooOften:
		return Advice{Text: fmt.Sprintf("GitHub refused the last %d looks at its history: %s. Check that duegate may read this repository's Actions.",
			c.DeniedLooks, c.Denial)}
	case len(last) == 2 && list.Every(last, fruitless):
		return about(last[1].Run, "The last two granted runs did no work that duegate could see. In run %d, %s.", k.gate.remedy(last[1], k.scope))
	case c.ignored():
		return Advice{Text: c.ignoredHint(), RunID: c.ignoredBy()}
	}
	return Advice{}
}

func (k checkup) failing() Advice {
	switch o := k.result(); {
	case !o.failed():
		return Advice{}
	case k.mended.Spent:
		return about(o.Run, "Run %d ended in %s. Run %d has since succeeded by hand, so the job is due, and its next run will tell.", o.Failure, k.mended.Run)
	default:
		return about(o.Run, "Run %d ended in %s. Read its log.", o.Failure)
	}
}

func (k checkup) redLately() bool {
	const settledAfter = 3 * Day
	results := slices.Collect(k.all(outcome.isResult))
	if len(results) > 0 && results[0].failed() {
		return true
	}
	return len(results) > 1 && results[1].failed() && k.now.Sub(results[0].At.time()) < settledAfter
}

// unmissed is false of one candidate of a select that has stopped altogether, so that its end is told once.
func (k checkup) unmissed() bool {
	stopped := k.now.After(k.clock.Policy.silentAfter(k.gate.LastAsked.time()))
	return k.gate.SelectedBy != 0 && (!stopped || k.scope != k.line.lastAsked)
}

func (k checkup) declined() Advice {
	// A later grant that showed nothing must not clear it, since the skipped ones keep the clock from being overdue.
	skipped := func(g grant) bool { return g.Skipped }
	last, since := list.Newest(list.Only(k.clock.countedGrants(), skipped), 1), k.clock.dueSince(k.dueAt)
	if len(last) == 0 || !k.late(since, k.interval) || k.overdue().Text != "" {
		return Advice{}
	}
	return about(last[0].Run, "It is told to run, but its job is skipped, as in run %d: check the job's `if:` and `needs:`.").dueFor(k.now.Sub(since))
}

func (k checkup) overdue() Advice {
	since := k.unofferedSince()
	lineMoves := !k.pastGrace(k.line.moved.time(), 0)
	if !k.late(since, 0) || k.awaitsFirstTurn() && lineMoves && !k.late(since, k.interval) {
		return Advice{}
	}
	return k.overdueRemedy().dueFor(k.now.Sub(since))
}

// awaitsFirstTurn is true of a select's candidate that has had to wait, and has never run. A new select finds all of them due at once.
func (k checkup) awaitsFirstTurn() bool {
	waited := func(s stretch) bool { return s.Code == Deferred || s.Code == PoolSpent }
	return k.gate.SelectedBy != 0 && !k.last.Spent && (k.clock.Ticket != 0 || slices.ContainsFunc(k.clock.Answers, waited))
}

// unofferedSince is when the work began to wait for a run that it would take.
func (k checkup) unofferedSince() time.Time {
	since := k.clock.dueSince(k.dueAt)
	for _, g := range k.clock.countedGrants() {
		if g.Skipped {
			since = times.Latest(since, g.when().time()) // It was offered a run, and its own condition turned that down.
		}
	}
	return since
}

// late tells whether the work has waited for longer than its cron explains, and by a further time. Until a tick has come
// since it fell due, the cron explains any wait; if none comes, the clock turns silent.
func (k checkup) late(since time.Time, further time.Duration) bool {
	return !max(k.clock.LastScheduled, k.clock.Starved).time().Before(since) && k.pastGrace(since, further)
}

// pastGrace allows two ticks, a day and a further time. Time under a pause does not count.
func (k checkup) pastGrace(since time.Time, further time.Duration) bool {
	return k.now.Sub(since)-k.clock.pausedSince(since) > 2*k.clock.Policy.Tick+Day+further
}

// dueSince is when the work began to wait. It was not waiting while it was idle.
func (c *clock) dueSince(dueAt time.Time) time.Time {
	if dueAt.IsZero() {
		dueAt = c.FirstAsked.time()
	}
	return times.Latest(dueAt, c.LastIdle.time())
}

func (c *clock) pausedSince(since time.Time) time.Duration {
	return min(c.PausedFor, max(c.LastPaused.time().Sub(since), 0))
}

// notePause takes the time since the tick before to have been paused. A bypass in between says nothing of the pause.
func (c *clock) notePause(dueAt, now time.Time) {
	since := c.dueSince(dueAt)
	c.PausedFor = c.pausedSince(since) + max(now.Sub(times.Latest(since, max(c.LastScheduled, c.LastPaused).time())), 0).Truncate(time.Second)
	c.LastPaused = max(c.LastPaused, stampOf(now))
}
