package core

import (
	"fmt"
	"slices"
)

// askWarnings are about the ask as a whole.
func (q *Inquiry) askWarnings() []string {
	ask, warnings := q.ask, slices.Clone(q.ask.Warnings)
	if ask.scheduled() && !ask.Gate.Covers(ask.Branch) {
		warnings = append(warnings, fmt.Sprintf(
			"This run is on %q but the gate counts only %q, so its work will not move the clock: check `branch`.", ask.Branch, ask.Gate.Branch))
	}
	if ask.EventsDefaulted && !ask.Bypasses() && !ask.scheduled() && len(q.selected) < len(q.entries) {
		warnings = append(warnings, fmt.Sprintf("This %s run was told to skip, and a skipped check reads as passed. "+
			"To gate only the cron, give `gated_events` (the action's `gated-events`) the value schedule.", ask.Event))
	}
	warnings = append(warnings, q.startWarnings()...)
	if q.look != nil {
		warnings = append(warnings, q.look.names.Warnings(ask.Gate)...)
	}
	return warnings
}

// clockWarnings are about one candidate. Each says what to mend.
func (q *Inquiry) clockWarnings(e *entry) (warnings []string) {
	warn := func(applies bool, text func() string) {
		if applies {
			warnings = append(warnings, text())
		}
	}
	c, at := e.clock, e.cadence
	warn(e.brake.on(), func() string {
		return fmt.Sprintf("The last two granted runs showed no work, so the job runs only once an interval. In run %d, %s.",
			e.brake.later.Run, q.gate.remedy(e.brake.later, e.Scope))
	})
	warn(c.Asker == askerSame, func() string {
		return "The job that asks is also the gated job, so history cannot tell its work from its skips: name the costly `step`."
	})
	warn(q.turnsOnDoubt(e), func() string {
		return "This answer turns on a green job that skipped some of its steps, and may not have done the work: name the costly `step`."
	})
	warn(c.ignored(), c.ignoredHint)
	warn(at.failures != nil, func() string {
		return fmt.Sprintf("The job runs only once in %s until it succeeds, because %s. Read the log of run %d.",
			Span(q.ask.Policy.backoffInterval()), failedInARow(at.failures), at.failures[0].Run)
	})
	warn(e.flight.abandoned != 0 && e.code.runs(), func() string {
		return fmt.Sprintf("Run %d has not finished, but is no longer waited for. If it is stuck, cancel it.", e.flight.abandoned)
	})
	return warnings
}

// turnsOnDoubt tells whether the answer would be the other one, had a doubtful job been judged the other way.
func (q *Inquiry) turnsOnDoubt(e *entry) bool {
	switch p := q.ask.Policy; e.code {
	case NotDue, Idle:
		return e.cadence.last.Doubtful
	case FirstRun, Due:
		return e.clock.Doubted > e.cadence.last.At && q.now.Before(p.dueAfter(e.clock.Doubted.time(), p.Interval))
	}
	return false
}

func (c *clock) ignoredHint() string {
	return fmt.Sprintf("Run %d was told to skip and did the work anyway, so every tick may be paid for: "+
		"make the job's `if:` follow the gate's answer.", c.ignoredBy())
}
