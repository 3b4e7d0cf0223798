package core

import (
	"iter"
	"slices"

	"duegate/core/evidence"
	"duegate/core/internal/list"
)

// track is a clock's outcomes as one ask sees them: those that count under its policy.
type track struct {
	outcomes []outcome
	policy   Policy
	// askingRun is left out, so that re-running it runs the work again.
	askingRun int64
}

func (c *clock) track(p Policy, askingRun int64) track {
	return track{c.Outcomes, p, askingRun}
}

// counts is true of the work in a record of format 1, which did not say what started a run, and keeps the meaning that it had.
func (t track) counts(o outcome) bool {
	return o.legsUnknown() || t.policy.counts(o.Event, o.Scheduled)
}

// result is the newest outcome that says how the work stands.
func (t track) result() outcome { return t.newest(outcome.isResult) }

// yardstick is the newest scheduled real run before an outcome, whose legs say what a whole run is. It is zero if there is none.
// If that run was seen only half done, it may have had more legs, so an older run with more legs is taken instead.
func (t track) yardstick(of outcome) (largest outcome) {
	for _, o := range slices.Backward(t.outcomes) {
		if !scheduledWork(o) || o.compare(of) >= 0 || of.At.time().Sub(o.At.time()) > t.policy.yardstickLife() {
			continue
		}
		if !largest.Spent || o.Legs > largest.Legs {
			largest = o
		}
		if !o.Open {
			break
		}
	}
	return largest
}

// finishedYardstick is the newest scheduled real run before an outcome that was seen to its end. Nothing older can matter.
func (t track) finishedYardstick(of outcome) outcome {
	t.outcomes = list.Only(t.outcomes, func(o outcome) bool { return !o.Open })
	return t.yardstick(of)
}

// mayBePartial is false of what a cron started, which may shrink its own matrix.
func (o outcome) mayBePartial() bool { return !o.Scheduled && !o.legsUnknown() }

// all yields the outcomes of a kind, newest first.
func (t track) all(kind func(outcome) bool) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		for _, o := range slices.Backward(t.outcomes) {
			if !t.counts(o) {
				continue
			}
			o.partial = o.mayBePartial() && o.Legs < t.yardstick(o).Legs
			if o.Run != t.askingRun && kind(o) && !yield(o) {
				return
			}
		}
	}
}

// newest returns the zero outcome if there is none of the kind.
func (t track) newest(kind func(outcome) bool) outcome {
	for o := range t.all(kind) {
		return o
	}
	return outcome{}
}

// streak is the failures in a row among the newest outcomes of a kind.
type streak struct {
	// failures are newest first.
	failures []outcome
	// since is the time of the outcome at which counting stopped: nothing older can change the streak.
	since stamp
}

func (t track) streak(kind, failed func(outcome) bool, enough int) (s streak) {
	for o := range t.all(kind) {
		if failed(o) {
			s.failures = append(s.failures, o)
		}
		if !failed(o) || len(s.failures) >= enough {
			s.since = o.At
			break
		}
	}
	return s
}

// retried are the failures that use up the retries, as far as the one that is too many.
func (t track) retried(r Retry) streak { return t.streak(paidVerdict, outcome.failed, r.Max+1) }

// backedOff are the failures that count towards a backoff.
func (t track) backedOff(b Backoff) streak {
	counted := func(o outcome) bool { return o.failed() && (!b.Default || !o.Spent && !o.MaybeSpent) }
	return t.streak(func(o outcome) bool { return !o.partial }, counted, b.Limit)
}

func paidVerdict(o outcome) bool { return o.Spent && o.decisive() }

// mayBeMendedBy tells whether the work is red, and a run that began then on this event would mend it by succeeding.
func (t track) mayBeMendedBy(event string, began stamp) bool {
	if event != evidence.ByHand || !t.policy.NamesJob {
		return false
	}
	red := t.result()
	return red.failed() && began > red.At
}

// mend is the first success by hand since the work turned red, or zero. It may have been a dry run, so it clears nothing.
func (t track) mend() outcome {
	for _, o := range t.outcomes {
		if o.Spent && !o.failed() && !o.Open && o.Run != t.askingRun && t.mayBeMendedBy(o.Event, o.At) {
			return o
		}
	}
	return outcome{}
}
