package core

import (
	"maps"
	"slices"
	"time"

	"duegate/core/internal/list"
	"duegate/core/internal/times"
	"duegate/core/money"
)

// Status describes one clock. A nil field is unknown.
type Status struct {
	Repository string `json:"repository,omitempty"`
	Workflow   string `json:"workflow"`
	ClockID
	Health           Health `json:"health"`
	UnderlyingHealth Health `json:"underlying_health"`
	// Hint names commands, so it is filled in outside core.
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
	NextStartAt           *time.Time `json:"next_start_at"`
	// PoolPlace and PoolNeeds are those of its newest refusal, while it waits in its pool's line.
	PoolPlace *int          `json:"pool_place"`
	PoolNeeds *money.Amount `json:"pool_needs_dollars"`
	Detail    `json:"detail,omitzero"`
}

// Detail is the part of a status that duegate's own views need, and that is not [Published].
type Detail struct {
	RepositoryID int64 `json:"repository_id,omitzero"`
	// Started is true if duegate keeps its cron, even while no start is planned.
	Started bool `json:"started,omitzero"`
	// Recent has the newest outcomes, oldest first.
	Recent []Attempt `json:"recent,omitzero"`
	// RecentSince is the time from which Recent has every run. Of the time before, nothing is known or kept.
	RecentSince time.Time `json:"recent_since,omitzero"`
	// UnderWay is the run that was told to do the work and has shown none of it yet, dated by its grant.
	UnderWay Attempt `json:"under_way,omitzero"`
	// RefusedAt is when its pool refused it, if that is why it waits.
	RefusedAt time.Time `json:"refused_at,omitzero"`
	// HeldStarts are the newest stretches of starts that a pause held back, newest first. They name no run.
	HeldStarts []Stretch `json:"held_starts,omitzero"`
	// Answers has the newest stretches of answers, newest first.
	Answers []Stretch `json:"answers,omitzero"`
	// HeldByPause is true if the newest answer is that of the pause which is still in force.
	HeldByPause bool `json:"held_by_pause,omitzero"`
	// RedLately is true until a success has been followed by another, or has stood for three days.
	RedLately bool `json:"red_lately,omitzero"`
	// Unmissed is true of a select's candidate that has retired. They come and go, so only the select's own end is news.
	Unmissed bool `json:"unmissed,omitzero"`
	// Pause and Override are those in force, or nil.
	Pause    *Pause    `json:"pause,omitzero"`
	Override *Override `json:"override,omitzero"`
	// Pool is the one that pays for its scheduled runs, or empty.
	Pool string `json:"pool,omitzero"`
	// Notes are sentences about its money, which apply whatever its health.
	Notes []string `json:"notes,omitzero"`
	// Advice is about UnderlyingHealth.
	Advice  Advice  `json:"advice,omitzero"`
	Outlook Outlook `json:"outlook,omitzero"`
}

// Published is a status as programs get it: with no detail, and with null for no step.
type Published struct {
	Status
	Step *string `json:"step"`
	// Answers is nil unless they were asked for.
	Answers []Stretch `json:"answers,omitzero"`
}

// Publish leaves out the detail, but for the answers if they are wanted.
func (s Status) Publish(withAnswers bool) Published {
	published := Published{Status: s, Step: unlessZero(s.Step)}
	if published.Detail = (Detail{}); withAnswers {
		published.Answers = append([]Stretch{}, s.Answers...)
	}
	return published
}

// Place is what a pause must cover to hold the clock.
func (s Status) Place() Pause {
	return Pause{Repository: s.Repository, RepositoryID: s.RepositoryID, Workflow: s.Workflow, Pool: s.Pool}
}

// Attempt is a run attempt in which the work was spent, or failed, or both.
type Attempt struct {
	RunID int64
	At    time.Time
	Spent bool `json:",omitzero"`
	// Failure is the conclusion of a job that failed, or empty.
	Failure string `json:",omitzero"`
	// Open is true while other legs are still going, and Partial if it ran fewer than the cron does.
	Open, Partial bool `json:",omitzero"`
}

// Statuses describes every clock of the workflow. Its siblings are the repository's workflows, one of which may be this one renamed.
func (w *Workflow) Statuses(pauses Pauses, now time.Time, siblings ...*Workflow) []Status {
	var statuses []Status
	nextStart := orNull(w.nextStart(w.pauseOver(w.Repository, "", pauses, now)))
	for _, g := range w.Gates {
		line := g.line()
		crowded := stampOf(now) < w.CrowdedUntil && g == w.largestGate()
		for _, scope := range slices.Sorted(maps.Keys(g.Clocks)) {
			c := g.Clocks[scope]
			check := checkup{workflow: w, siblings: siblings, gate: g, line: line, crowded: crowded && scope == line.lastAsked, scope: scope, clock: c, now: now}
			at, brake := w.storedCadence(c, now)
			check.cadence, check.dueAt = at, times.Latest(at.dueAt, brake.until)
			status := check.status(pauses)
			if status.Started = check.started(); status.Started || nextStart != nil && g.Covers(w.Starts.Branch) {
				status.NextStartAt, status.HeldStarts = nextStart, newestFirst(w.HeldStarts)
			}
			statuses = append(statuses, status)
		}
	}
	return statuses
}

func (k checkup) status(pauses Pauses) Status {
	w, g, c, failure := k.workflow, k.gate, k.clock, k.newest(outcome.failed)
	s := Status{
		Repository: w.Repository, Workflow: w.File, ClockID: g.clockID(k.scope),
		IntervalDays: days(c.Policy.Interval), EffectiveIntervalDays: days(k.interval), NextDueAt: orNull(k.dueAt),
		LastAskedAt: orNull(c.LastAsked.time()), LastCode: c.LastCode,
		LastRunAt: orNull(k.last.At.time()), LastSuccessAt: orNull(k.newest(outcome.succeeded).At.time()),
		LastFailedAt: orNull(failure.At.time()), LastFailure: unlessZero(failure.Failure),
		Detail:    Detail{Answers: newestFirst(c.Answers), Override: w.OverrideAt(k.now), RepositoryID: w.RepositoryID, Pool: c.Pool, Notes: c.poolNotes(k.now)},
		PoolPlace: unlessZero(c.placeAt(k.now).Place), PoolNeeds: unlessZero(c.placeAt(k.now).Needs),
	}
	outcomes := slices.Collect(k.all(func(outcome) bool { return true }))
	slices.Reverse(outcomes)
	for _, o := range list.Newest(outcomes, keptHistory) {
		s.Recent = append(s.Recent, Attempt{RunID: o.Run, At: o.At.time(), Spent: o.Spent, Failure: o.Failure, Open: o.Open, Partial: o.partial})
		if o.FailedAnew {
			s.Failures++
		}
	}
	s.RecentSince, s.UnderWay, s.RefusedAt = c.wholeSince(s.Recent), k.underWay(), k.refusedAt()
	s.UnderlyingHealth, s.Advice = k.health()
	s.Health, s.Pause = s.UnderlyingHealth, w.pauseOver(w.Repository, c.Pool, pauses, k.now)
	if s.Pause != nil {
		s.Health = HealthPaused
	}
	s.HeldByPause = s.Pause != nil && c.LastCode == Paused && (len(s.Answers) == 0 || s.Pause.gave(s.Answers[0].Reason))
	s.RedLately, s.Unmissed = k.redLately(), s.UnderlyingHealth == HealthRetired && k.unmissed()
	s.Outlook = k.outlook(s.UnderlyingHealth, s.Pause)
	return s
}

// wholeSince allows for the runs that trimming has dropped, which may be later than one that it has had to keep.
func (c *clock) wholeSince(recent []Attempt) time.Time {
	if len(recent) == 0 {
		return c.FirstAsked.time()
	}
	switch i := slices.IndexFunc(recent, func(a Attempt) bool { return a.RunID > c.TrimmedTo }); {
	case len(recent) == keptHistory:
		return recent[0].At
	case c.TrimmedTo == 0 && c.FirstAsked.time().Before(recent[0].At):
		return c.FirstAsked.time()
	case i < 0:
		return recent[len(recent)-1].At
	default:
		return recent[i].At
	}
}

func (k checkup) underWay() Attempt {
	for _, g := range list.Newest(k.clock.countedGrants(), 1) {
		if !g.Spent && g.live(k.clock.Blocker == g.Run, k.interval, k.now) {
			return Attempt{RunID: g.Run, At: g.when().time(), Open: true}
		}
	}
	return Attempt{}
}

func (k checkup) refusedAt() time.Time {
	cause, refused := k.clock.cause(), k.clock.Starved
	if cause.Code == PoolSpent {
		refused = max(refused, cause.At)
	}
	if refused < cause.At || refused <= k.last.At {
		return time.Time{}
	}
	return refused.time()
}
