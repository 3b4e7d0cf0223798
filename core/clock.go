package core

import (
	"cmp"
	"slices"
	"time"
)

// clock is the state of one gate and scope.
type clock struct {
	Policy Policy
	Change change
	// Reach is the longest interval of the newest ask, whose policy may not be the stored one.
	Reach         time.Duration
	FirstAsked    stamp
	LastAsked     stamp
	LastScheduled stamp
	LastIdle      stamp
	LastCode      Code
	Asker         asker
	// Ticket is the clock's place in the line, or zero if it is not waiting.
	Ticket int64
	// Place is where it stood in the last selection that granted it.
	Place int
	// Grants and Outcomes are oldest first.
	Grants   []grant
	Outcomes []outcome
}

// asker says whether the job that asks is also the job that works. It matters only to a gate with no step, for which
// such a job's skips look just like its work.
type asker string

const (
	askerUnknown  asker = ""
	askerSeparate asker = "separate"
	askerSame     asker = "same"
)

// outcome is an attempt in which the work was spent, or failed, or both.
type outcome struct {
	Run     int64
	Attempt int
	At      stamp
	Created stamp
	Spent   bool
	// Failure is the conclusion of a job that failed.
	Failure string
	// FailedAnew is false if the only failures were carried over from an earlier attempt.
	FailedAnew bool
	// Open is true while some of the jobs are still going, and might yet fail.
	Open        bool
	SHA         string
	Fingerprint string
}

func (o outcome) failed() bool    { return o.Failure != "" }
func (o outcome) succeeded() bool { return o.Spent && !o.failed() && !o.Open }

// add merges an outcome into the clock's. Every field merges the same way in either order.
func (c *clock) add(o outcome) {
	i := slices.IndexFunc(c.Outcomes, func(old outcome) bool { return old.Run == o.Run && old.Attempt == o.Attempt })
	if i >= 0 {
		old := c.Outcomes[i]
		c.Outcomes = slices.Delete(c.Outcomes, i, i+1)
		switch {
		case old.Spent == o.Spent:
			o.At = max(o.At, old.At)
		case old.Spent:
			o.At = old.At
		}
		o.Spent, o.FailedAnew, o.Open = o.Spent || old.Spent, o.FailedAnew || old.FailedAnew, o.Open && old.Open
		o.Created, o.Failure = max(o.Created, old.Created), max(o.Failure, old.Failure)
		o.SHA, o.Fingerprint = max(o.SHA, old.SHA), max(o.Fingerprint, old.Fingerprint)
	}
	i, _ = slices.BinarySearchFunc(c.Outcomes, o, func(a, b outcome) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Run, b.Run), cmp.Compare(a.Attempt, b.Attempt))
	})
	c.Outcomes = slices.Insert(c.Outcomes, i, o)
}

// newest returns the newest outcome of a kind, or the zero outcome. The asking run is left out, so that re-running it
// runs the work again.
func (c *clock) newest(askingRun int64, kind func(outcome) bool) outcome {
	for _, o := range slices.Backward(c.Outcomes) {
		if o.Run != askingRun && kind(o) {
			return o
		}
	}
	return outcome{}
}

func realRun(o outcome) bool { return o.Spent }

func (c *clock) failuresInARow(askingRun int64) int {
	failures := 0
	for _, o := range slices.Backward(c.Outcomes) {
		if o.Run == askingRun || !o.Spent {
			continue
		}
		if !o.failed() {
			break
		}
		failures++
	}
	return failures
}

// retriesCountFrom is the time of the newest success, or of the failure that is one too many to retry.
func (c *clock) retriesCountFrom(askingRun int64, retries int) stamp {
	for _, o := range slices.Backward(c.Outcomes) {
		if o.Run == askingRun || !o.Spent {
			continue
		}
		if retries--; !o.failed() || retries < 0 {
			return o.At
		}
	}
	return 0
}

// cadence is where a clock stands under a policy.
type cadence struct {
	// last is the newest real run, whose At is the anchor.
	last outcome
	// since is how old a run can be and still change the cadence.
	since    stamp
	interval time.Duration
	retrying bool
	idle     bool
	// dueAt is zero if there has been no real run.
	dueAt time.Time
	// hold is NotDue or Idle if the last run is recent enough, and otherwise empty.
	hold Code
}

func (c *clock) cadence(p Policy, ch change, askingRun int64, now time.Time) cadence {
	at := cadence{last: c.newest(askingRun, realRun), interval: p.Interval}
	if !at.last.Spent {
		return at
	}
	if at.since = at.last.At; p.Retry != nil {
		at.since = c.retriesCountFrom(askingRun, p.Retry.Max)
	}
	switch {
	case p.Retry != nil && at.last.failed() && c.failuresInARow(askingRun) <= p.Retry.Max:
		at.retrying, at.interval = true, p.Retry.Interval
	case len(p.Idle) > 0 && at.last.succeeded() && ch.absentSince(at.last):
		at.idle, at.interval = true, p.idleInterval(ch.quietFor(now))
	}
	anchor := at.last.At.time()
	at.dueAt = p.dueAfter(anchor, at.interval)
	// An anchor may be slightly ahead of our clock; that must not make an interval of zero hold.
	switch now = latest(now, anchor); {
	case !now.Before(at.dueAt):
	case at.idle && !now.Before(p.dueAfter(anchor, p.Interval)):
		at.hold = Idle
	default:
		at.hold = NotDue
	}
	return at
}
