package core

import (
	"fmt"
	"maps"
	"slices"
	"time"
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
	HealthOverdue  Health = "overdue"
	HealthOK       Health = "ok"
)

// Healths lists every health, worst first.
func Healths() []Health {
	return []Health{HealthSilent, HealthMiswired, HealthOverdue, HealthFailing, HealthPaused, HealthRetired, HealthOK}
}

// Unhealthy tells whether somebody should look at the clock.
func (h Health) Unhealthy() bool { return h != HealthOK && h != HealthPaused && h != HealthRetired }

// Status describes one clock. A nil field is unknown.
type Status struct {
	Repository            string     `json:"repository,omitempty"`
	Workflow              string     `json:"workflow"`
	Job                   string     `json:"job"`
	Step                  *string    `json:"step"`
	Branch                string     `json:"branch"`
	Scope                 string     `json:"scope"`
	Health                Health     `json:"health"`
	Hint                  *string    `json:"hint"`
	IntervalDays          float64    `json:"interval_days"`
	LastAskedAt           *time.Time `json:"last_asked_at"`
	LastRunAt             *time.Time `json:"last_run_at"`
	LastSuccessAt         *time.Time `json:"last_success_at"`
	LastFailedAt          *time.Time `json:"last_failed_at"`
	LastFailure           *string    `json:"last_failure"`
	Failures              int        `json:"failures"`
	LastCode              Code       `json:"last_code"`
	EffectiveIntervalDays float64    `json:"effective_interval_days"`
	NextDueAt             *time.Time `json:"next_due_at"`
	// Recent has the newest outcomes, oldest first.
	Recent []Attempt `json:"-"`
}

// Attempt is a run attempt in which the work was spent, or failed, or both.
type Attempt struct {
	RunID int64
	At    time.Time
	Spent bool
	// Failure is the conclusion of a job that failed, or empty.
	Failure string
}

// Statuses describes every clock of the workflow.
func (w *Workflow) Statuses(pauses Pauses, now time.Time) []Status {
	var statuses []Status
	for _, g := range w.Gates {
		for _, scope := range slices.Sorted(maps.Keys(g.Clocks)) {
			statuses = append(statuses, w.status(g, scope, pauses, now))
		}
	}
	return statuses
}

func (w *Workflow) status(g *gateState, scope string, pauses Pauses, now time.Time) Status {
	c := g.Clocks[scope]
	at := c.cadence(c.Policy, c.Change, 0, now)
	if later, on := c.brake(at.last.At); on {
		at.dueAt = latest(at.dueAt, c.Policy.dueAfter(later.when().time(), c.Policy.Interval))
	}
	failure := c.newest(0, outcome.failed)
	s := Status{
		Repository: w.Repository, Workflow: w.File, Job: g.JobPattern(), Step: unlessZero(g.StepName()), Branch: g.Branch, Scope: scope,
		IntervalDays: days(c.Policy.Interval), EffectiveIntervalDays: days(at.interval), NextDueAt: orNull(at.dueAt),
		LastAskedAt: orNull(c.LastAsked.time()), LastCode: c.LastCode,
		LastRunAt: orNull(at.last.At.time()), LastSuccessAt: orNull(c.newest(0, outcome.succeeded).At.time()),
		LastFailedAt: orNull(failure.At.time()), LastFailure: unlessZero(failure.Failure),
	}
	for _, o := range c.Outcomes[max(len(c.Outcomes)-keptHistory, 0):] {
		s.Recent = append(s.Recent, Attempt{RunID: o.Run, At: o.At.time(), Spent: o.Spent, Failure: o.Failure})
		if o.FailedAnew {
			s.Failures++
		}
	}
	var hint string
	if pause, paused := pauses.Covering(w.Repository, now); paused {
		s.Health, hint = HealthPaused, fmt.Sprintf("Paused until %s: %s. `duegate resume` ends it sooner.", moment(pause.Until), pause.Reason)
	} else {
		s.Health, hint = w.health(g, scope, at.dueAt, now)
	}
	s.Hint = unlessZero(hint)
	return s
}

func (p Policy) longestGap() time.Duration { return max(p.LongestGap, p.Tick) }

// silentAfter allows for one dropped tick and for a late one.
func (p Policy) silentAfter(asked time.Time) time.Time { return asked.Add(2*p.longestGap() + Day) }

func (w *Workflow) health(g *gateState, scope string, dueAt, now time.Time) (Health, string) {
	c := g.Clocks[scope]
	scheduled := c.LastScheduled != 0
	if lastAsk := c.LastScheduled.time(); scheduled && now.After(c.Policy.silentAfter(lastAsk)) {
		if !now.After(w.SilentAt.time()) && w.LastScheduled.time().After(lastAsk.Add(c.Policy.Tick/2)) {
			return HealthRetired, "Its workflow now asks about other jobs or scopes. It expires by itself, or `duegate forget` removes it."
		}
		return HealthSilent, fmt.Sprintf("No scheduled tick has asked for %s. Check that the workflow is enabled, has its cron, and reaches "+
			"the service; if it was removed on purpose, `duegate forget` it.", Span(now.Sub(lastAsk)))
	}
	if shown, miswired := c.miswired(); miswired {
		return HealthMiswired, "The last two granted runs did no work that duegate could see. In the later one, " + g.remedy(shown, scope) + "."
	}
	if n := len(c.Outcomes); n > 0 && c.Outcomes[n-1].failed() {
		return HealthFailing, fmt.Sprintf("Run %d ended in %s. Read its log.", c.Outcomes[n-1].Run, c.Outcomes[n-1].Failure)
	}
	// Until a tick has come since it fell due, the cron explains the wait; if none comes, the clock turns silent.
	since := c.dueSince(dueAt)
	if scheduled && now.Sub(since) > 2*c.Policy.Tick+Day && !c.LastScheduled.time().Before(since) {
		return HealthOverdue, fmt.Sprintf("Due for %s. %s", Span(now.Sub(since)), overdueRemedy(c.LastCode))
	}
	return HealthOK, ""
}

// miswired tells whether the last two grants that have ended brought neither a real run nor a failure.
func (c *clock) miswired() (proof, bool) {
	// A grant that is still out would otherwise clear the alarm on every tick.
	ended := only(c.Grants, func(g grant) bool { return g.Proof != "" })
	if len(ended) < 2 {
		return "", false
	}
	hasWorked, anchor := len(c.Outcomes) > 0, c.newest(0, realRun).At
	last := ended[len(ended)-2:]
	return last[1].Proof, every(last, func(g grant) bool {
		return g.Proof != proofSpent && !g.Failed && (!hasWorked || g.Proof != proofSkipped) && g.when() > anchor
	})
}

// dueSince is how long the work has been waiting. It was not waiting while it was idle, nor when it was
// offered a run and its own condition skipped it.
func (c *clock) dueSince(dueAt time.Time) time.Time {
	if dueAt.IsZero() {
		dueAt = c.FirstAsked.time()
	}
	dueAt = latest(dueAt, c.LastIdle.time())
	for _, g := range c.Grants {
		if g.Proof == proofSkipped {
			dueAt = latest(dueAt, g.when().time())
		}
	}
	return dueAt
}

func overdueRemedy(last Code) string {
	switch last {
	case PoolSpent:
		return "Its pool is spent before it asks: raise the pool, or move its cron earlier in the window."
	case Deferred:
		return "It waits in the line: raise `limit`, or tick more often."
	case InFlight:
		return "Another run holds the gate: look for one that is stuck or awaits approval."
	case Paused:
		return "It was paused, and should run on its next tick."
	}
	return "No real run has been recorded since: check the latest run, and the webhook with `duegate doctor`."
}
