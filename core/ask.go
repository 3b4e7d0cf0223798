package core

import (
	"strings"
	"time"

	"duegate/core/evidence"
	"duegate/core/money"
)

// Ask is one tick's question, about one scope or many.
type Ask struct {
	Caller
	Gate       evidence.Gate
	Policy     Policy
	Candidates []Candidate
	// Limit is how many candidates may be selected.
	Limit int
	// Select is true for a select, whose candidates do not take the commit as their fingerprint.
	Select bool
	// Bypassing has the events that the gate does not hold back.
	Bypassing Events
	// EventsDefaulted is true if the request named no events, so that the reference's gate may be throttling one by accident.
	EventsDefaulted bool
	// IntervalFault says why the interval could not be read, if it could not. One of the Warnings then begins with it.
	IntervalFault string
	Force, Peek   bool
	// Pool names the pool that pays for the grants, if any.
	Pool string
	// PoolRules are that pool's settings, which the service fills in.
	PoolRules money.Pool
	// Cost is the estimate of each scope's outside cost.
	Cost money.Amount
	// Baseline is the period of the cron that the workflow had before its gate, or zero.
	Baseline time.Duration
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
	return a.Gate.Covers(a.Branch) || a.trigger() == evidence.Schedule
}

// Bypasses tells whether every candidate runs, whatever the history says.
func (a Ask) Bypasses() bool { return a.Force || !a.Peek && a.Bypassing.Has(a.trigger()) }

func (a Ask) scheduled() bool {
	return a.trigger() == evidence.Schedule || (a.Event == evidence.ByHand || a.Event == evidence.Outside) && !a.Bypasses()
}

// trigger is the event that the rules go by. A start stands in for the cron.
func (c Caller) trigger() string {
	if c.Started {
		return evidence.Schedule
	}
	return c.Event
}

func (c Caller) fromPullRequest() bool { return strings.HasPrefix(c.Event, "pull_request") }

// OnPassingRef tells whether the run is on a tag or in a merge queue, where no later run will be.
func (c Caller) OnPassingRef() bool {
	return c.Event == evidence.MergeGroup || strings.HasPrefix(c.Ref, "refs/tags/")
}
