package core

import "time"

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
}

func (p Policy) throttleDisabled() bool {
	return p.Interval == 0 && len(p.Idle) == 0 && p.Backoff == nil
}

// plain tells whether the anchor alone decides, however the runs ended.
func (p Policy) plain() bool { return p.Retry == nil && len(p.Idle) == 0 && p.Backoff == nil }

func (p Policy) longestInterval() time.Duration {
	longest := p.Interval
	if p.Retry != nil {
		longest = max(longest, p.Retry.Interval)
	}
	if p.Backoff != nil {
		longest = max(longest, p.Backoff.Interval)
	}
	for _, rung := range p.Idle {
		longest = max(longest, rung.Interval)
	}
	return longest
}

// dueAfter takes the slack off an interval. Without it, a weekly cron that fired 13 hours late would lose the next week.
func (p Policy) dueAfter(start time.Time, interval time.Duration) time.Time {
	slack := min(p.Tick/2, interval/2, max(12*time.Hour, interval/4))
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

// silentAfter allows for one dropped tick and for a late one.
func (p Policy) silentAfter(asked time.Time) time.Time {
	return asked.Add(2*max(p.LongestGap, p.Tick) + Day)
}
