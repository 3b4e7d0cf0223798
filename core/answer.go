package core

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// Code names the rule that decided.
type Code string

// The codes, in the order in which their rules are tried.
const (
	Bypassed          Code = "bypassed"
	NotDue            Code = "not_due"
	Idle              Code = "idle"
	Paused            Code = "paused"
	InFlight          Code = "in_flight"
	Unproven          Code = "unproven"
	PoolSpent         Code = "pool_spent"
	ThrottleDisabled  Code = "throttle_disabled"
	HistoryUnreadable Code = "history_unreadable"
	HistoryIncomplete Code = "history_incomplete"
	FirstRun          Code = "first_run"
	Due               Code = "due"
	// Deferred is for a select's candidate that would run but for the limit.
	Deferred Code = "deferred"
	// BadInput is how the command line fails open on a value that the service would refuse.
	BadInput Code = "bad_input"
)

func (c Code) runs() bool {
	switch c {
	case Bypassed, ThrottleDisabled, HistoryUnreadable, HistoryIncomplete, FirstRun, Due, BadInput:
		return true
	}
	return false
}

// Source says what an answer rests on.
type Source string

// The sources.
const (
	FromCache   Source = "cache"
	FromGitHub  Source = "github"
	FromNothing Source = "none"
)

// Decision is the answer about one scope. A nil field is unknown.
type Decision struct {
	ShouldRun             bool       `json:"should_run"`
	Reason                string     `json:"reason"`
	IntervalDays          float64    `json:"interval_days"`
	DaysSince             *float64   `json:"days_since"`
	LastRunAt             *time.Time `json:"last_run_at"`
	Code                  Code       `json:"code"`
	Scope                 string     `json:"scope"`
	NextDueAt             *time.Time `json:"next_due_at"`
	LastRunID             *int64     `json:"last_run_id"`
	LastSuccessSHA        *string    `json:"last_success_sha"`
	EffectiveIntervalDays float64    `json:"effective_interval_days"`
	CadenceDays           int        `json:"cadence_days"`
	Source                Source     `json:"source"`
	Degraded              bool       `json:"degraded"`
	Warnings              []string   `json:"warnings"`
}

// Selection is the answer about every candidate of an ask.
type Selection struct {
	ShouldRun bool `json:"should_run"`
	// Selected is in line order, and Decisions in the order of the ask.
	Selected  []string   `json:"selected"`
	Decisions []Decision `json:"decisions"`
	Degraded  bool       `json:"degraded"`
	Warnings  []string   `json:"warnings"`
}

// Only is the answer to an ask about one scope.
func (s Selection) Only() Decision {
	d := s.Decisions[0]
	d.Warnings = s.Warnings
	return d
}

// Degrade marks the whole answer as made without something that it should have had.
func (s *Selection) Degrade(warning string) {
	s.Degraded = true
	s.warn(warning)
	for i := range s.Decisions {
		s.Decisions[i].Degraded = true
	}
}

func (s *Selection) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
}

// CadenceDays is an interval in whole days, at least one, for a caller that sizes a window by it.
func CadenceDays(interval time.Duration) int { return max(1, int(interval/Day)) }

func newDecision(code Code, interval time.Duration) Decision {
	return Decision{
		ShouldRun: code.runs(), Code: code, Source: FromNothing, Warnings: []string{},
		IntervalDays: days(interval), EffectiveIntervalDays: days(interval), CadenceDays: CadenceDays(interval),
	}
}

// FailOpen is the answer to an ask that could not be understood.
func FailOpen(interval time.Duration, cause error) Decision {
	d := newDecision(BadInput, interval)
	d.Reason = fmt.Sprintf("Running, because the input is bad: %v.", cause)
	d.Warnings = []string{cause.Error()}
	return d
}

func (q *Inquiry) answer(selected []*entry) Selection {
	s := Selection{
		ShouldRun: len(selected) > 0, Selected: []string{},
		Decisions: make([]Decision, len(q.entries)), Warnings: []string{},
	}
	for _, e := range selected {
		s.Selected = append(s.Selected, e.Scope)
	}
	s.warn(q.ask.Warnings...)
	if q.ask.scheduled() && !q.ask.Gate.covers(q.ask.Branch) {
		s.warn(fmt.Sprintf("This run is on %q but the gate counts only %q, so its work will not move the clock: check `branch`.",
			q.ask.Branch, q.ask.Gate.Branch))
	}
	for i, e := range q.entries {
		s.Decisions[i] = q.decision(e)
		s.warn(s.Decisions[i].Warnings...)
	}
	if q.look != nil && q.look.gap != "" {
		s.Degrade("Part of the run history was not read: " + q.look.gapCause + ".")
	}
	return s
}

func (q *Inquiry) decision(e *entry) Decision {
	d := newDecision(e.code, q.ask.Policy.Interval)
	d.Scope, d.Reason = e.Scope, q.reason(e)
	d.LastSuccessSHA = unlessZero(e.clock.newest(q.ask.RunID, outcome.succeeded).SHA)
	if later, on := e.clock.brake(e.cadence.last.At); on {
		d.Warnings = append(d.Warnings, "The last two granted runs showed no work, so the job runs only once an interval. In the later one, "+
			q.gate.remedy(later.Proof, e.Scope)+".")
	}
	if e.clock.Asker == askerSame {
		d.Warnings = append(d.Warnings, "The job that asks is also the gated job, so history cannot tell its work from its skips: name the costly `step`.")
	}
	if e.code == Bypassed {
		return d
	}

	switch {
	case e.open && q.look != nil:
		d.Source = FromGitHub
	case e.code != ThrottleDisabled:
		d.Source = FromCache
	}
	d.EffectiveIntervalDays, d.NextDueAt = days(e.cadence.interval), orNull(e.cadence.dueAt)
	if last := e.cadence.last; last.Spent {
		since := math.Round(days(max(q.now.Sub(last.At.time()), 0))*100) / 100
		d.DaysSince, d.LastRunAt, d.LastRunID = &since, orNull(last.At.time()), &last.Run
	} else if e.code == Deferred {
		d.NextDueAt = orNull(e.clock.FirstAsked.time())
	}
	if e.code == Unproven {
		d.NextDueAt = orNull(q.brakeEnd(e))
	}
	return d
}

func (q *Inquiry) reason(e *entry) string {
	switch e.code {
	case Bypassed:
		if q.ask.Force || e.Force {
			return "Running, because it was forced."
		}
		return fmt.Sprintf("Running, because a %s event bypasses the gate.", q.ask.Event)
	case NotDue, Idle:
		return fmt.Sprintf("Not due until %s: %s.", moment(e.cadence.dueAt), q.standing(e.cadence))
	case Paused:
		pause, _ := q.pauses.Covering(q.ask.Repository, q.now)
		return fmt.Sprintf("Paused until %s: %s.", moment(pause.Until), pause.Reason)
	case InFlight:
		return fmt.Sprintf("Not running, because run %d is already doing the work.", e.blocker)
	case Unproven:
		return fmt.Sprintf("Held until %s, because the last two granted runs showed no work.", moment(q.brakeEnd(e)))
	case PoolSpent:
		return fmt.Sprintf("Due, but the pool %q (%d in %s) has no run left until %s.",
			q.ask.Pool, q.pool.Limit, Span(q.pool.Window), moment(q.pool.Ends))
	case Deferred:
		return fmt.Sprintf("Due, but the limit of %d is reached; it keeps its place in the line.", q.ask.Limit)
	case ThrottleDisabled:
		return "Running, because an interval of 0 turns the throttle off."
	case HistoryUnreadable, HistoryIncomplete:
		return fmt.Sprintf("Running, because nothing proves a recent run: %s.", q.look.gapCause)
	case FirstRun:
		return fmt.Sprintf("Running, because no earlier real run of the job %q was found.", q.gate.JobPattern())
	}
	return fmt.Sprintf("Due: %s.", q.standing(e.cadence))
}

func (q *Inquiry) standing(at cadence) string {
	age, interval := Span(q.now.Sub(at.last.At.time())), Span(at.interval)
	switch {
	case at.retrying:
		return fmt.Sprintf("the last real run failed %s ago, and the retry interval is %s", age, interval)
	case at.idle:
		return fmt.Sprintf("nothing has changed since the last real run %s ago, and the idle interval is %s", age, interval)
	}
	return fmt.Sprintf("the last real run began %s ago, and the interval is %s", age, interval)
}
