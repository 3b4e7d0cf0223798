package core

import (
	"fmt"
	"math"
	"slices"

	"duegate/core/evidence"
)

func (q *Inquiry) answer() Selection {
	s := Selection{
		ShouldRun: len(q.selected) > 0, Selected: []string{},
		Decisions: make([]Decision, len(q.entries)), Warnings: []string{},
	}
	for _, e := range q.selected {
		s.Selected = append(s.Selected, e.Scope)
	}
	s.Warn(q.askWarnings()...)
	for i, e := range q.entries {
		s.Decisions[i] = q.decision(e)
		s.Warn(s.Decisions[i].Warnings...)
	}
	if q.look != nil && q.look.gap != nil {
		s.Degrade("Part of the run history was not read: " + q.look.gap.Cause + ".")
	}
	if slices.ContainsFunc(q.entries, func(e *entry) bool { return e.code == Contended }) {
		s.Degrade("duegate's store was too busy to take a grant in time, so work that is due waits for the next tick.")
	}
	return s
}

func (q *Inquiry) decision(e *entry) Decision {
	d := newDecision(e.code, q.askedPolicy.Interval)
	d.Scope, d.Reason, d.Warnings = e.Scope, q.reason(e), append(d.Warnings, q.clockWarnings(e)...)
	d.Warnings = append(d.Warnings, q.poolWarnings(e)...)
	good, result := e.cadence.newest(outcome.succeeded), e.cadence.result()
	d.LastSuccessSHA, d.LastSuccessRunID = unlessZero(good.SHA), unlessZero(good.Run)
	switch d.LastResultRunID = unlessZero(result.Run); {
	case result.failed():
		d.LastResult = new(evidence.Failure)
		d.Reason += fmt.Sprintf(" The work is red: run %d ended in %s.", result.Run, result.Failure)
	case result.succeeded():
		d.LastResult = new(evidence.Success)
	}
	if d.EffectiveIntervalDays = days(q.ask.Policy.Interval); e.code == Bypassed {
		return d
	}
	d.Reason += q.override.Sentence()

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
	d.PoolPlace, d.PoolNeeds = unlessZero(e.waits.Place), unlessZero(e.waits.Needs)
	if e.code == Unproven {
		d.NextDueAt = orNull(e.brake.until)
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
		return fmt.Sprintf("Not due until %s: %s.", Moment(e.cadence.dueAt), q.describeAge(e.cadence))
	case BackingOff:
		return fmt.Sprintf("Backing off until %s, because %s.", Moment(e.cadence.dueAt), failedInARow(e.cadence.failures))
	case Paused:
		return q.pause.Sentence()
	case InFlight:
		return fmt.Sprintf("Not running, because run %d is already doing the work.", e.flight.blocker)
	case Unproven:
		return fmt.Sprintf("Held until %s, because the last two granted runs showed no work.", Moment(e.brake.until))
	case PoolSpent:
		return q.poolRefusal(e)
	case Contended:
		if q.ask.Pool == "" {
			return "Due, but the store was too busy to show whether another run holds the grant."
		}
		return fmt.Sprintf("Due, but the pool %q could not be charged in time.", q.ask.Pool)
	case Deferred:
		return fmt.Sprintf("Due, but the limit of %d is reached; it keeps its place in the line.", q.ask.Limit)
	case ThrottleDisabled:
		return "Running, because an interval of 0 turns the throttle off."
	case HistoryUnreadable, HistoryIncomplete:
		return fmt.Sprintf("Running, because nothing proves a recent run: %s.", q.look.gap.Cause)
	case Requested:
		return fmt.Sprintf("Running, because an operator asked for a run at %s.", Moment(e.clock.Requested.time()))
	}
	switch {
	case e.cadence.mended.Spent && q.pause == nil:
		return fmt.Sprintf("Running, to confirm that the work is mended: run %d succeeded by hand.", e.cadence.mended.Run)
	case e.code == FirstRun:
		return fmt.Sprintf("Running, because no earlier real run of the job %s was found.", evidence.QuotePatterns(q.gate.JobPattern()))
	case e.cadence.skip != "" || q.pause != nil || !e.cadence.last.Spent:
		return "Running, because this attempt holds a grant, and withdrawing it could not be stored."
	}
	return fmt.Sprintf("Due: %s.", q.describeAge(e.cadence))
}

func (q *Inquiry) describeAge(at cadence) string {
	age, interval := Span(q.now.Sub(at.last.At.time())), Span(at.interval)
	switch {
	case at.retrying:
		return fmt.Sprintf("the last real run failed %s ago, and the retry interval is %s", age, interval)
	case at.idle:
		return fmt.Sprintf("nothing has changed since the last real run %s ago, and the idle interval is %s", age, interval)
	}
	return fmt.Sprintf("the last real run began %s ago, and the interval is %s", age, interval)
}

func failedInARow(failures []outcome) string {
	if len(failures) == 1 {
		return "the last run failed"
	}
	return fmt.Sprintf("the last %d runs failed", len(failures))
}
