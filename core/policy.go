package core

import (
	"slices"
	"time"

	"duegate/core/cron"
)

// Policy says how often the work should run.
type Policy struct {
	// Interval is the time between real runs. Zero turns the throttle off, unless there is an idle ladder or a backoff.
	Interval time.Duration `cbor:"1,keyasint,omitzero"`
	// Tick is the shortest gap between the workflow's ticks, and LongestGap the longest if it differs.
	Tick       time.Duration `cbor:"2,keyasint,omitzero"`
	LongestGap time.Duration `cbor:"3,keyasint,omitzero"`
	// Retry, if set, replaces Interval after a failure.
	Retry *Retry `cbor:"4,keyasint,omitzero"`
	// Idle lengthens Interval while nothing changes. Its rungs are in the order of After.
	Idle []Rung `cbor:"5,keyasint,omitempty"`
	// Backoff, if set, holds back a job that keeps failing.
	Backoff *Backoff `cbor:"6,keyasint,omitzero"`
	// MiddleGaps are the cron's other gaps, as far as slack goes by them.
	MiddleGaps []time.Duration `cbor:"7,keyasint,omitempty"`
	// Uncounted has the events whose runs are not the work, unless they are scheduled.
	Uncounted Events `cbor:"8,keyasint,omitzero"`
	// NamesJob is false for the reference's gate, which keeps the reference's answers, and in a policy from before format 3.
	NamesJob bool `cbor:"9,keyasint,omitzero"`
}

// Retry applies while the failures in a row number at most Max.
type Retry struct {
	Interval time.Duration `cbor:"1,keyasint,omitzero"`
	Max      int           `cbor:"2,keyasint,omitzero"`
}

// Rung is the interval that applies once nothing has changed for After.
type Rung struct {
	Interval time.Duration `cbor:"1,keyasint,omitzero"`
	After    time.Duration `cbor:"2,keyasint,omitzero"`
}

// Backoff waits Interval after each failure, once the newest Limit outcomes have all failed.
type Backoff struct {
	Interval time.Duration `cbor:"1,keyasint,omitzero"`
	Limit    int           `cbor:"2,keyasint,omitzero"`
	// Default marks the backoff of an ask that gives none. It counts only the failures that spent nothing, since the
	// interval bounds the others, and it never waits longer than the interval.
	Default bool `cbor:"3,keyasint,omitzero"`
}

// SetTick takes the gaps between the workflow's ticks.
func (p *Policy) SetTick(gaps cron.Gaps) {
	if p.Tick, p.MiddleGaps, p.LongestGap = gaps.Shortest, gaps.Middle, 0; gaps.Longest != gaps.Shortest {
		p.LongestGap = gaps.Longest
	}
}

func (p Policy) givesBackoff() bool { return p.Backoff != nil && !p.Backoff.Default }

func (p Policy) backoffInterval() time.Duration {
	if p.Backoff.Default {
		return min(p.Backoff.Interval, p.Interval)
	}
	return p.Backoff.Interval
}

func (p Policy) throttleDisabled() bool {
	return p.Interval == 0 && len(p.Idle) == 0 && !p.givesBackoff()
}

// plain tells whether a recent anchor alone decides, however the runs ended.
func (p Policy) plain() bool { return p.Retry == nil && len(p.Idle) == 0 && !p.givesBackoff() }

func (p Policy) longestInterval() time.Duration {
	longest := p.Interval
	if p.Retry != nil {
		longest = max(longest, p.Retry.Interval)
	}
	if p.Backoff != nil {
		longest = max(longest, p.backoffInterval())
	}
	for _, rung := range p.Idle {
		longest = max(longest, rung.Interval)
	}
	return longest
}

// dueAfter takes the slack off an interval. Without it, a weekly cron that fired 13 hours late would lose the next week,
// and two crons an hour apart would lose each night on which they came sooner than the night before.
func (p Policy) dueAfter(start time.Time, interval time.Duration) time.Time {
	const halfDay = 12 * time.Hour
	slack := min(p.Tick/2, interval/2, max(halfDay, interval/4))
	for _, gap := range append(slices.Clip(p.MiddleGaps), p.LongestGap) {
		if gap <= interval {
			slack = max(slack, min(gap/2, halfDay))
		}
	}
	return start.Add(interval - slack)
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

// yardstickLife is how long a scheduled run's legs say what a whole run is.
func (p Policy) yardstickLife() time.Duration { return max(30*Day, 2*p.Interval) }

// silentAfter allows for one dropped tick and for a late one, but waits no more than two days for a tick that is missing.
func (p Policy) silentAfter(asked time.Time) time.Time {
	gap := max(p.LongestGap, p.Tick)
	return asked.Add(gap + min(gap+Day, 2*Day))
}
