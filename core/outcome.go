package core

import (
	"cmp"
	"slices"
)

// outcome is an attempt in which the work was spent, or failed, or both.
type outcome struct {
	Run     int64 `cbor:"1,keyasint,omitzero"`
	Attempt int   `cbor:"2,keyasint,omitzero"`
	At      stamp `cbor:"3,keyasint,omitzero"`
	Created stamp `cbor:"4,keyasint,omitzero"`
	Spent   bool  `cbor:"5,keyasint,omitzero"`
	// Failure is the conclusion of a job that failed.
	Failure string `cbor:"6,keyasint,omitzero"`
	// FailedAnew is false if the only failures were carried over from an earlier attempt.
	FailedAnew bool `cbor:"7,keyasint,omitzero"`
	// Open is true while some of the jobs are still going, and might yet fail.
	Open        bool   `cbor:"8,keyasint,omitzero"`
	SHA         string `cbor:"9,keyasint,omitzero"`
	Fingerprint string `cbor:"10,keyasint,omitzero"`
	// Legs counts the jobs that were spent. It is zero, though Spent, in an outcome from format 1.
	Legs      int  `cbor:"11,keyasint,omitzero"`
	Scheduled bool `cbor:"12,keyasint,omitzero"`
	// Doubtful is true if only doubtful jobs show that it was spent.
	Doubtful bool `cbor:"13,keyasint,omitzero"`
	// Callers are those of the reusable workflows in which it was spent, one a line.
	Callers string `cbor:"14,keyasint,omitzero"`
	// Red is set with Failure, for a release that is judged after the run has been deleted.
	Red red `cbor:"15,keyasint,omitzero"`
	// Event is what started a run that is not Scheduled. Formats before 3 did not keep it.
	Event string `cbor:"16,keyasint,omitzero"`
	// MaybeSpent is true if a green leg was left out as doubtful, so that a failure beside it is not known to have been early.
	MaybeSpent bool `cbor:"17,keyasint,omitzero"`

	// partial is worked out as a track yields the outcome, since it changes with what else is known.
	partial bool
}

// red says where a failure was.
type red struct {
	Job    string `cbor:"1,keyasint,omitzero"`
	Event  string `cbor:"2,keyasint,omitzero"`
	Branch string `cbor:"3,keyasint,omitzero"`
}

func (o outcome) failed() bool      { return o.Failure != "" }
func (o outcome) legsUnknown() bool { return o.Spent && o.Legs == 0 }
func (o outcome) anchors() bool     { return o.Spent && !o.partial }
func (o outcome) succeeded() bool   { return o.anchors() && !o.failed() && !o.Open }

// decisive is false of a partial run that did not fail, which says nothing of how the work stands.
func (o outcome) decisive() bool { return !o.partial || o.failed() }

// isResult is also false of a run that is seen half done, which is not green yet.
func (o outcome) isResult() bool { return o.failed() || o.succeeded() }

// merged joins two views of one attempt. Every field merges the same way in either order.
func (o outcome) merged(other outcome) outcome {
	switch {
	case other.Spent == o.Spent:
		o.At, o.Doubtful = max(o.At, other.At), o.Doubtful && other.Doubtful
	case other.Spent:
		o.At, o.Doubtful = other.At, other.Doubtful
	}
	o.Spent, o.FailedAnew, o.Open = o.Spent || other.Spent, o.FailedAnew || other.FailedAnew, o.Open && other.Open
	o.Created, o.Failure = max(o.Created, other.Created), max(o.Failure, other.Failure)
	o.SHA, o.Fingerprint = max(o.SHA, other.SHA), max(o.Fingerprint, other.Fingerprint)
	o.Legs, o.Scheduled, o.Callers = max(o.Legs, other.Legs), o.Scheduled || other.Scheduled, max(o.Callers, other.Callers)
	o.Red = red{max(o.Red.Job, other.Red.Job), max(o.Red.Event, other.Red.Event), max(o.Red.Branch, other.Red.Branch)}
	o.MaybeSpent = o.MaybeSpent || other.MaybeSpent
	if o.Event = max(o.Event, other.Event); o.Scheduled {
		o.Event = ""
	}
	return o
}

func (o outcome) sameAttempt(other outcome) bool {
	return o.Run == other.Run && o.Attempt == other.Attempt
}

func (o outcome) compare(other outcome) int {
	return cmp.Or(cmp.Compare(o.At, other.At), cmp.Compare(o.Run, other.Run), cmp.Compare(o.Attempt, other.Attempt))
}

func (c *clock) add(o outcome) {
	if i := slices.IndexFunc(c.Outcomes, o.sameAttempt); i >= 0 {
		o = o.merged(c.Outcomes[i])
		c.Outcomes = slices.Delete(c.Outcomes, i, i+1)
	}
	i, _ := slices.BinarySearchFunc(c.Outcomes, o, outcome.compare)
	c.Outcomes = slices.Insert(c.Outcomes, i, o)
}
