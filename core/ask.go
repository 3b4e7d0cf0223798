package core

import (
	"slices"
	"strings"
	"time"

	"duegate/internal/rules/money"
)

// Ask is one tick's question, about one scope or many.
type Ask struct {
	Caller
	Gate       Gate
	Policy     Policy
	Candidates []Candidate
	// Limit is how many candidates may be selected.
	Limit int
	// Select is true for a select, whose candidates do not take the commit as their fingerprint.
	Select bool
	// An event bypasses the gate if it is in BypassEvents, or outside GatedEvents. A nil GatedEvents gates every event.
	BypassEvents []string
	GatedEvents  []string
	// EventsDefaulted is true if the request gave neither list, so that it may be throttling an event by accident.
	EventsDefaulted bool
	Force, Peek     bool
	// Pool names the pool that pays for the grants, if any.
	Pool string
	// PoolRules are that pool's settings, which the service fills in.
	PoolRules Pool
	// Cost is the estimate of each scope's outside cost.
	Cost money.Amount
	// StartCron is the cron that duegate should keep for the workflow, if any. It replaces the policy's tick.
	StartCron string
	// Warnings are about the request itself. The answer repeats them.
	Warnings []string
}

// Caller is the run that asks.
type Caller struct {
	Repository string
	RunID      int64
	RunAttempt int
	Event      string
	Branch     string
	SHA        string
	// Ref is the run's whole ref, such as refs/tags/v1, if it is known.
	Ref string
	// Attested is true in the service, where a token vouches that the run exists and its grants are kept.
	Attested bool
	// Actor is the login behind the run's first attempt. Started is true if this is that attempt, and duegate dispatched it.
	Actor   string
	Started bool
}

// Candidate is one scope of an ask, with what is known of its last change.
type Candidate struct {
	Scope       string
	ChangedAt   time.Time
	Fingerprint string
	Force       bool
}

// Stores tells whether the ask leaves a trace.
func (a Ask) Stores() bool {
	switch {
	case a.Peek:
		return false
	case a.Bypasses() && (a.fromPullRequest() || a.OnPassingRef()):
		return false // Each would leave a clock that nothing asks about again.
	}
	// A run outside the gate's branch can never count. A cron's is stored all the same, so that the brake bounds its cost.
	return a.Gate.covers(a.Branch) || a.trigger() == schedule
}

// Bypasses tells whether every candidate runs, whatever the history says.
func (a Ask) Bypasses() bool { return a.Force || a.bypassingEvent() }

func (a Ask) bypassingEvent() bool {
	ungated := a.GatedEvents != nil && !slices.Contains(a.GatedEvents, a.trigger())
	return !a.Peek && (ungated || slices.Contains(a.BypassEvents, a.trigger()))
}

func (a Ask) scheduled() bool {
	dispatch := a.Event == "workflow_dispatch" || a.Event == "repository_dispatch"
	return a.trigger() == schedule || dispatch && !a.Bypasses()
}

// trigger is the event that the rules go by. A start stands in for the cron.
func (c Caller) trigger() string {
	if c.Started {
		return schedule
	}
	return c.Event
}

func (c Caller) fromPullRequest() bool { return strings.HasPrefix(c.Event, "pull_request") }

// OnPassingRef tells whether the run is on a tag or in a merge queue, where no later run will be.
func (c Caller) OnPassingRef() bool {
	return c.Event == mergeGroup || strings.HasPrefix(c.Ref, "refs/tags/")
}
