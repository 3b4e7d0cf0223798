package core

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"
)

// Policy says how often the work should run.
type Policy struct {
	// Interval is the time between real runs. Zero turns the throttle off, unless there is an idle ladder.
	Interval time.Duration
	// Tick is the shortest gap between the workflow's ticks, and LongestGap the longest if it differs.
	Tick       time.Duration
	LongestGap time.Duration
	// Retry, if set, replaces Interval after a failure.
	Retry *Retry
	// Idle lengthens Interval while nothing changes. Its rungs are in the order of After.
	Idle []Rung
}

// Retry applies while the failures in a row number at most Max.
type Retry struct {
	Interval time.Duration
	Max      int
}

// Rung is the interval that applies once nothing has changed for After.
type Rung struct {
	Interval time.Duration
	After    time.Duration
}

func (p Policy) throttleDisabled() bool { return p.Interval == 0 && len(p.Idle) == 0 }

func (p Policy) longestInterval() time.Duration {
	longest := p.Interval
	if p.Retry != nil {
		longest = max(longest, p.Retry.Interval)
	}
	for _, rung := range p.Idle {
		longest = max(longest, rung.Interval)
	}
	return longest
}

// dueAfter takes the slack off an interval. Without it, a tick a minute early would wait for the next one.
func (p Policy) dueAfter(start time.Time, interval time.Duration) time.Time {
	return start.Add(interval - min(p.Tick, Day, interval)/2)
}

func (p Policy) idleInterval(quiet time.Duration) time.Duration {
	interval := p.Interval
	for _, rung := range p.Idle {
		if quiet >= rung.After {
			interval = max(p.Interval, rung.Interval)
		}
	}
	return interval
}

// Ask is one tick's question, about one scope or many.
type Ask struct {
	Caller
	Gate       Gate
	Policy     Policy
	Candidates []Candidate
	// Limit is how many candidates may be selected.
	Limit int
	// Select is true for a select, whose candidates do not take the commit as their fingerprint.
	Select       bool
	BypassEvents []string
	Force, Peek  bool
	// Pool names the pool that pays for the grants, if any.
	Pool string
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
}

// Candidate is one scope of an ask, with what is known of its last change.
type Candidate struct {
	Scope       string
	ChangedAt   time.Time
	Fingerprint string
	Force       bool
}

// Stores tells whether the ask leaves a trace. One from outside the gate's branch could never count, so it holds nothing.
func (a Ask) Stores() bool { return !a.Peek && a.Gate.covers(a.Branch) }

func (a Ask) bypassingEvent() bool { return !a.Peek && slices.Contains(a.BypassEvents, a.Event) }

func (a Ask) scheduled() bool {
	dispatch := a.Event == "workflow_dispatch" || a.Event == "repository_dispatch"
	return a.Event == "schedule" || dispatch && !a.Force && !a.bypassingEvent()
}

// change is what an ask said of the input to its work.
type change struct {
	At stamp
	// Fingerprint is a digest of the ask's, so that its length does not matter.
	Fingerprint string
	// Commit stands in when the ask gave neither a time nor a fingerprint.
	Commit string
	// Seen is when the gate first saw this fingerprint or commit.
	Seen stamp
}

func (a Ask) changeOf(c Candidate, before change, now time.Time) change {
	next := change{At: stampOf(c.ChangedAt), Seen: stampOf(now)}
	switch {
	case c.Fingerprint != "":
		sum := sha256.Sum256([]byte(c.Fingerprint))
		next.Fingerprint = hex.EncodeToString(sum[:8])
	case next.At == 0 && !a.Select && a.SHA != "":
		next.Commit = a.SHA
	default:
		return change{At: next.At}
	}
	if next.Fingerprint == before.Fingerprint && next.Commit == before.Commit {
		next.Seen = before.Seen
	}
	return next
}

// absentSince tells whether the run had already seen everything. Unknown is not idle.
func (c change) absentSince(last outcome) bool {
	known := c.At != 0 || c.Fingerprint != "" || c.Commit != ""
	return known && (c.At == 0 || c.At < last.Created) &&
		(c.Fingerprint == "" || c.Fingerprint == last.Fingerprint) &&
		(c.Commit == "" || c.Commit == last.SHA)
}

func (c change) quietFor(now time.Time) time.Duration {
	since := c.At
	if since == 0 {
		since = c.Seen
	}
	return max(now.Sub(since.time()), 0)
}
